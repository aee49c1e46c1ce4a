"""What replay and the search report. Each report is true if all is well, and prints what is not."""

from __future__ import annotations

import os
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from . import _native


@dataclass(frozen=True)
class Outcome:
    """How one fixture fared. The `report` of a failure shows the conversation, and what differs."""

    path: Path
    verdict: Literal["passed", "updated", "failed"]
    report: str


@dataclass(frozen=True)
class Replay:
    """How some fixtures fared. `coverage` is the percentage of their flows' edges that those that pass take."""

    outcomes: list[Outcome]
    coverage: float

    @property
    def failed(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.verdict == "failed"]

    def __bool__(self) -> bool:
        return not self.failed

    def __str__(self) -> str:
        failed = self.failed
        tally = f"{len(self.outcomes) - len(failed)} passed, {len(failed)} failed"
        return "\n".join([*(outcome.report for outcome in failed), tally])


def replay(path: str | os.PathLike[str], *paths: str | os.PathLike[str], update: bool = False) -> Replay:
    """Holds flows to their fixtures, as `gatherflow replay` does. A path that leads to none raises `FileError`."""
    outcomes, coverage = _native.replay([path, *paths], update)
    return Replay([Outcome(*outcome) for outcome in outcomes], coverage)


@dataclass(frozen=True)
class Finding:
    """A fault or a note. `inputs` is a shortest conversation that shows it, and `dialogue` is how that goes."""

    kind: str
    agent: str
    message: str
    file: str
    line: int
    step: str | None = None
    dialogue: str = field(default="", repr=False)
    # The first holds the variables that the search was given, which may be sensitive.
    inputs: list[dict[str, Any]] = field(default_factory=list, repr=False)

    def __str__(self) -> str:
        heading = f"{self.kind} in {self.step or self.agent} ({self.file}:{self.line}): {self.message}"
        return f"{heading}\n{textwrap.indent(self.dialogue, '  ')}".rstrip()


@dataclass(frozen=True)
class Gap:
    """Something that a search left open."""

    message: str
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"open: {self.file}:{self.line}: {self.message}" if self.file else f"open: {self.message}"


@dataclass(frozen=True)
class Verification:
    """What a search found. It is true only if it is a proof: complete, and with no findings."""

    complete: bool
    states: int
    findings: list[Finding]
    notes: list[Finding]
    open: list[Gap]

    @classmethod
    def _of(cls, complete: bool, states: int, findings: list[Any], notes: list[Any], gaps: list[Any]) -> Verification:
        def read(pairs: list[Any]) -> list[Finding]:
            return [Finding(**finding, dialogue=dialogue) for finding, dialogue in pairs]

        return cls(complete, states, read(findings), read(notes), [Gap(**gap) for gap in gaps])

    def __bool__(self) -> bool:
        return self.complete and not self.findings

    def __str__(self) -> str:
        extent = f"the search is {'complete' if self.complete else 'not complete'} (states: {self.states})"
        return "\n".join([*map(str, self.findings), *map(str, self.open), f"findings: {len(self.findings)}; {extent}"])
