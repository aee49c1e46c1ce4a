"""One conversation, and the tool calls between an input and its answer."""

from __future__ import annotations

import asyncio
import inspect
import threading
import time
from typing import TYPE_CHECKING

from . import _native, _tools
from ._errors import InputError
from ._lines import line
from ._native import ToolCall, Turn
from .types import Input, Status, Tool

if TYPE_CHECKING:
    from typing_extensions import Unpack

# Or pytest's report of an exception would print each function's arguments, which may be sensitive.
__tracebackhide__ = True

# An event loop keeps only a weak hold on a task, and a call must finish though its session is dropped.
_unfinished: set[asyncio.Task[None]] = set()


class Session:
    """One conversation. `Program.start` and `Program.restore` make one. It takes one input at a time."""

    __module__ = "gatherflow"

    def __init__(self, session: _native.Session, tools: dict[str, Tool], first: Turn | None = None) -> None:
        self._session = session
        self._tools = tools
        # The engine's turns since the last one that was handed over, and the tools called between them.
        self._untold = [first] if first else []
        self._called: list[str] = []
        self._sending = threading.Lock()
        self._calls: asyncio.Task[None] | None = None
        self._is_leaving = False
        # Stays set if a call is cut off, as by Ctrl-C. It may have had its effect, so only the caller can answer it.
        self._is_calling = False

    @property
    def status(self) -> Status:
        """What the conversation waits for, or how it ended."""
        return self._session.status()

    def send(self, text: str | None = None, **input: Unpack[Input]) -> Turn:
        """Takes what the user typed or said, or one other input, and calls the tools that the flow then asks for."""
        self._claim()
        try:
            self._take(text, input)
            return self._call_tools()
        finally:
            self._sending.release()

    async def asend(self, text: str | None = None, **input: Unpack[Input]) -> Turn:
        """As `send`. If this is cancelled, the tool calls go on, and `aresume` gives their turn."""
        if text is None and input.get("hangup") is True and (calls := self._untold_calls()):
            self._is_leaving = True
            await self._wait_for_calls(calls)
            if self._untold and self._untold[-1].ended:
                return self._tell()
        self._claim()
        try:
            self._take(text, input)
            if not self._next_call():
                return self._tell()
        finally:
            self._sending.release()
        return await self.aresume()

    async def aresume(self) -> Turn:
        """The turn that a cancelled `asend` did not give. A call that was cut off is not made again, but is its `tool`."""
        if calls := self._untold_calls() or self._begin_calls():
            await self._wait_for_calls(calls)
        if not self._untold:
            raise InputError("there is nothing to resume: every turn has been given", "unexpected_input")
        return self._tell()

    def save(self) -> str:
        """The session as JSON, for `Program.restore`. It holds sensitive values in the clear."""
        return self._session.save()

    def copy(self) -> Session:
        """A session that goes on from here by itself, with the same tools."""
        return Session(self._session.copy(), self._tools)

    __copy__ = copy

    def __repr__(self) -> str:
        return f"Session(status={self.status!r})"

    def _claim(self) -> None:
        """Refuses rather than wait, since the holder may be a tool that is sending to its own session."""
        if self._calls and self._untold_calls():
            raise InputError("the last input's turn has not been given: await `aresume` first", "busy")
        if not self._sending.acquire(blocking=False):
            raise InputError("the session is still working on another input", "busy")

    def _take(self, text: str | None, input: Input) -> None:
        if isinstance(text, str) and not input:
            turn = self._session.send_text(text)
        else:
            turn = self._session.send(line(input if text is None else {"text": text, **input}))
        self._untold.append(turn)
        self._is_leaving = self._is_calling = False

    def _next_call(self) -> ToolCall | None:
        call = self._untold[-1].tool if self._untold else None
        return call if call and call.name in self._tools and not self._is_leaving and not self._is_calling else None

    def _call_tools(self) -> Turn:
        while call := self._next_call():
            tool = self._tools[call.name]
            if inspect.iscoroutinefunction(tool):
                _tools.refuse_on_event_loop(call)
            if call.delay_ms:
                time.sleep(call.delay_ms / 1000)
            self._is_calling = True
            self._answer(call, _tools.call(tool, call))
        return self._tell()

    def _untold_calls(self) -> asyncio.Task[None] | None:
        """The task that makes the last input's calls, unless it was cut off, as by the end of its event loop."""
        if self._calls and self._calls.done() and (self._calls.cancelled() or self._calls.exception()):
            self._calls = None
        return self._calls

    def _begin_calls(self) -> asyncio.Task[None] | None:
        self._claim()
        try:
            if self._next_call():
                self._calls = asyncio.ensure_future(self._acall_tools())
                _unfinished.add(self._calls)
                self._calls.add_done_callback(_unfinished.discard)
            return self._calls
        finally:
            self._sending.release()

    async def _acall_tools(self) -> None:
        while call := self._next_call():
            await asyncio.sleep(call.delay_ms / 1000)
            if not self._is_leaving:
                self._is_calling = True
                self._answer(call, await _tools.acall(self._tools[call.name], call))

    async def _wait_for_calls(self, calls: asyncio.Task[None]) -> None:
        await asyncio.shield(calls)
        if self._calls is calls:
            self._calls = None

    def _answer(self, call: ToolCall, outcome: str) -> None:
        try:
            turn = self._session.send(outcome)
        except InputError as error:
            outcome = _tools.unusable(call, error)
            turn = self._session.send(outcome)
        self._untold.append(turn)
        self._called.append(call.name)
        # The tool has done its work, and a retry would do it again.
        while outcome == _tools.UNUSABLE and (retry := self._untold[-1].tool) and retry.id == call.id:
            self._untold.append(self._session.send(outcome))
        self._is_calling = False

    def _tell(self) -> Turn:
        turn = self._untold.pop()
        if self._untold:
            turn = turn._after(self._untold, self._called)
            self._untold, self._called = [], []
        return turn
