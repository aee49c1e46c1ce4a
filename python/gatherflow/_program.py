"""A compiled flow."""

from __future__ import annotations

import os
import random
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._checks import Verification
from ._errors import Diagnostic
from ._lines import line
from ._native import Turn
from ._session import Session
from ._tools import by_name
from .types import Channel, Start, Time, Tools

if TYPE_CHECKING:
    from typing_extensions import Unpack

__tracebackhide__ = True

_random = random.SystemRandom()


def compile(text: str) -> Program:
    """Compiles the text of one document, or raises `CompileError`."""
    return Program(_native.Program.compile(text))


def load(path: str | os.PathLike[str], *, agent: str | None = None) -> Program:
    """Compiles a document or a folder, or raises `CompileError` or `FileError`. Conversations start in `agent`."""
    return Program(_native.Program.load(path, agent))


class Program:
    """A compiled flow. It never changes, and any number of sessions and threads may share it."""

    __module__ = "gatherflow"

    def __init__(self, program: _native.Program) -> None:
        self._program = program

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Its warnings and notes."""
        return [Diagnostic(**diagnostic) for diagnostic in self._program.diagnostics()]

    def start(self, *, tools: Tools = (), **start: Unpack[Start]) -> tuple[Session, Turn]:
        """Begins a conversation. Without `now` it follows the system's clock, and without `seed` it draws one."""
        session = self._begin(tools, start)
        return session, session._call_tools()

    async def astart(self, *, tools: Tools = (), **start: Unpack[Start]) -> tuple[Session, Turn]:
        """As `start`, on an event loop."""
        session = self._begin(tools, start)
        return session, await session.aresume()

    def restore(self, saved: str | bytes, *, tools: Tools = (), now: Time | None = None) -> Session:
        """Opens what `Session.save` gave, or raises `RestoreError`. Without `now` it follows the system's clock."""
        text = saved.encode(errors="surrogatepass") if isinstance(saved, str) else saved
        return Session(_native.Session.restore(self._program, text, line({"start": {"now": now}})), by_name(tools))

    def verify(
        self,
        *,
        always: str | Sequence[str] = (),
        reach: Mapping[str, int] | None = None,
        channel: Channel = "chat",
        vars: Mapping[str, Any] | None = None,
        now: Time | None = None,
        locale: str | None = None,
        max_states: int | None = None,
        seconds: float | None = None,
    ) -> Verification:
        """Searches every conversation for faults, as `gatherflow verify` does, with the rules beside a loaded flow.

        `always` must hold throughout. Each key of `reach` must be possible within that many turns, from every point.
        """
        start = line({"start": {"channel": channel, "vars": vars, "now": now, "locale": locale}})
        rules, goals = [always] if isinstance(always, str) else list(always), list((reach or {}).items())
        return Verification._of(*_native.verify(self._program, start, rules, goals, max_states, seconds))

    def __repr__(self) -> str:
        return f"Program(fingerprint={self._program.fingerprint()!r})"

    def _begin(self, tools: Tools, start: Start) -> Session:
        # With one seed for all, every caller would be read the same "random" reference.
        if start.get("seed") is None:
            start["seed"] = _random.getrandbits(53)
        if start.get("time_zone") is None:
            start["time_zone"] = getattr(getattr(start.get("now"), "tzinfo", None), "key", None)
        session, first = _native.Session.start(self._program, line({"start": start}))
        return Session(session, by_name(tools), first)
