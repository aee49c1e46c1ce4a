import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, final

from .types import Escalation, Failure, Handoff, Status

__all__ = ["VERSION", "Program", "Session", "ToolCall", "Turn", "is_fixture", "main", "replay", "verify"]

VERSION: str

@final
class ToolCall:
    """A call that the flow waits for."""

    @property
    def id(self) -> int:
        """Counts the conversation's calls. A retry keeps it."""
    @property
    def name(self) -> str: ...
    @property
    def args(self) -> dict[str, Any]:
        """Not masked."""
    @property
    def masked_args(self) -> dict[str, Any]:
        """The arguments as a log may show them."""
    @property
    def delay_ms(self) -> int:
        """How long to wait before a retry."""

@final
class Turn:
    """The answer to one input. Sensitive values are masked everywhere but in `tool.args`."""

    @property
    def say(self) -> list[str]:
        """The messages to the user, in order."""
    @property
    def status(self) -> Status: ...
    @property
    def ended(self) -> bool:
        """The status is neither `waiting` nor `tool`."""
    @property
    def agent(self) -> str: ...
    @property
    def step(self) -> str | None: ...
    @property
    def asking(self) -> str | None:
        """The field whose question or read-back waits for an answer."""
    @property
    def confirming(self) -> dict[str, Any]:
        """The values that wait for the user's yes. They are not in `vars` yet."""
    @property
    def vars(self) -> dict[str, Any]: ...
    @property
    def tool(self) -> ToolCall | None:
        """A call that none of the session's tools answers. Send its `tool_result` or `tool_error`."""
    @property
    def called(self) -> list[str]:
        """The names of the session's tools that were called on the way, in order."""
    @property
    def escalation(self) -> Escalation | None: ...
    @property
    def failure(self) -> Failure | None: ...
    @property
    def handoff(self) -> Handoff | None: ...
    @property
    def awaits_transfer(self) -> bool:
        """The flow goes on if nobody answers the transfer. Send `transfer` with what came of it."""
    @property
    def remember(self) -> list[dict[str, Any]]:
        """Values to keep for later conversations."""
    @property
    def rich(self) -> list[dict[str, Any]]:
        """On chat: formats and buttons."""
    @property
    def form(self) -> dict[str, Any] | None:
        """On chat: the missing fields."""
    @property
    def speak(self) -> list[dict[str, Any]]:
        """On voice: how to speak the messages."""
    @property
    def listen(self) -> dict[str, Any] | None:
        """On voice: how to listen for the answer."""
    @property
    def trace(self) -> list[dict[str, Any]]: ...
    @property
    def asks_sensitive(self) -> bool:
        """Keep the answer to this turn out of transcripts and logs."""
    @property
    def took_sensitive(self) -> bool:
        """The input that this turn answers may have held a sensitive value."""
    @property
    def shown_input(self) -> str | None:
        """If the input held a secret that nobody had asked for: its words with that masked."""
    def to_dict(self) -> dict[str, Any]:
        """The turn as `gatherflow run --json` prints it, with a tool's arguments not masked."""
    def _after(self, earlier: Sequence[Turn], called: Sequence[str]) -> Turn: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class Program:
    @staticmethod
    def compile(text: str) -> Program: ...
    @staticmethod
    def load(path: str | os.PathLike[str], agent: str | None) -> Program: ...
    def diagnostics(self) -> list[dict[str, Any]]: ...
    def fingerprint(self) -> str: ...

@final
class Session:
    @staticmethod
    def start(program: Program, line: str) -> tuple[Session, Turn]: ...
    @staticmethod
    def restore(program: Program, saved: bytes, line: str) -> Session: ...
    def send(self, line: str) -> Turn: ...
    def send_text(self, text: str) -> Turn: ...
    def save(self) -> str: ...
    def status(self) -> Status: ...
    def copy(self) -> Session: ...

def main(arguments: Sequence[str]) -> int: ...
def is_fixture(text: str) -> bool: ...
def replay(
    paths: Sequence[str | os.PathLike[str]], update: bool
) -> tuple[list[tuple[Path, Literal["passed", "updated", "failed"], str]], float]: ...
def verify(
    program: Program,
    start: str,
    always: Sequence[str],
    reach: Sequence[tuple[str, int]],
    max_states: int | None,
    seconds: float | None,
) -> list[Any]: ...
