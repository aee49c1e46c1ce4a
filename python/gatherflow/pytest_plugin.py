"""Has pytest collect each gatherflow fixture as a test. `-p no:gatherflow` turns it off."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from . import _native
from ._checks import Outcome, replay
from ._errors import FileError

# Enough to tell whose file it is.
_HEAD_BYTES = 1 << 16
_TURNS = re.compile(r"\bturns\s*:")
_START = re.compile(r"\bstart\s*:\s*\(")
_NAMES_A_FLOW = re.compile(r'\bflow\s*:\s*"')
_DOCUMENTS = (".abl", ".agent.yaml", ".agent.yml")

_OUTCOMES = pytest.StashKey[dict[Path, Outcome]]()
_STEMS = pytest.StashKey[dict[Path, set[str]]]()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() == ".ron" and _is_ours(file_path, parent.config):
        return FixtureFile.from_parent(parent, path=file_path)
    return None


def _is_ours(path: Path, config: pytest.Config) -> bool:
    """Other programs use RON too. A fixture with a slip in it must still be collected, so that it fails."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).decode(errors="replace")
        documents = _document_stems(path.parent, config)
        if _stem(path.name) in documents:
            return True
        if not (turns := _TURNS.search(head)):
            return False
        if _START.search(head, turns.end()) and (documents or _NAMES_A_FLOW.search(head)):
            return True
        return _native.is_fixture(path.read_text(encoding="utf-8", errors="replace"))
    except OSError:
        return False


def _document_stems(folder: Path, config: pytest.Config) -> set[str]:
    """A folder is listed once, since it may hold thousands of fixtures."""
    stems = config.stash.setdefault(_STEMS, {})
    if folder not in stems:
        stems[folder] = {_stem(file.name) for file in folder.iterdir() if file.name.lower().endswith(_DOCUMENTS)}
    return stems[folder]


def _stem(name: str) -> str:
    return name.partition(".")[0]


class FixtureFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield FixtureItem.from_parent(self, name="replay")


class FixtureItem(pytest.Item):
    def runtest(self) -> None:
        outcome = self._outcome()
        if outcome.verdict == "failed":
            pytest.fail(outcome.report, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name

    def _outcome(self) -> Outcome:
        """The selected fixtures of a folder are replayed together, so that their flow is compiled once."""
        outcomes = self.config.stash.setdefault(_OUTCOMES, {})
        # A worker of pytest-xdist has every item, and runs only some.
        if self.path not in outcomes and not hasattr(self.config, "workerinput"):
            selected = [item.path for item in self.session.items if isinstance(item, FixtureItem)]
            try:
                together = replay(self.path, *(path for path in selected if path.parent == self.path.parent))
                outcomes.update((outcome.path, outcome) for outcome in together.outcomes)
            except FileError:
                pass  # One of them has gone, and its own test will say so.
        return outcomes.pop(self.path, None) or replay(self.path).outcomes[0]
