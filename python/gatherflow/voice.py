"""For voice platforms, on which a caller may speak again before the reply has begun."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, NamedTuple

from ._errors import InputError
from ._native import Turn
from ._session import Session
from .types import Input

if TYPE_CHECKING:
    from typing_extensions import Unpack

__tracebackhide__ = True

# The inputs that do not come from the caller.
_OUTCOMES = ("tool_result", "tool_error", "transfer")
_MAX_ALTERNATIVES = 20


class _Undo(NamedTuple):
    """The session before an unheard turn, and the utterance that led to that turn."""

    session: Session
    text: str
    input: Input

    def followed_by(self, text: str, input: Input) -> tuple[str, Input]:
        """Both utterances as one, which keeps the recogniser's doubts about each."""
        confidences = [value for part in (self.input, input) if (value := part.get("confidence")) is not None]
        earlier = [f"{other} {text}" for other in self.input.get("alternatives") or ()]
        later = [f"{self.text} {other}" for other in input.get("alternatives") or ()]
        best_first = sorted([*enumerate(earlier), *enumerate(later)])[:_MAX_ALTERNATIVES]
        whole = input.copy()
        whole["confidence"] = min(confidences, default=None)
        whole["alternatives"] = [other for _, other in best_first]
        return f"{self.text} {text}", whole


class Call:
    """Takes nothing as the answer to a question that the caller has not begun to hear.

    Make it from what `Program.astart` gives, and say that first turn. Call `mark_heard` as each turn begins to play.
    """

    def __init__(self, session: Session, first: Turn) -> None:
        self.session = session
        """The conversation as it stands. Taking back a turn replaces it."""
        self._unheard = first if first.say else None
        self._undo: _Undo | None = None
        self._is_answering = False
        self._was_cancelled = False
        self._has_hung_up = False

    def mark_heard(self) -> None:
        """The latest turn has begun to play. What the caller says from now on answers it, even by cutting it short."""
        self._unheard = self._undo = None

    async def answer(self, text: str | None = None, **input: Unpack[Input]) -> Turn | None:
        """Takes one finished turn of the caller's, as `Session.asend` does, and gives the turn to say, if any.

        If the last turn was not heard, it is taken back, and the two utterances are read as one. One that called a tool
        or ended the call stands: it is given again, and this input is dropped. So is one that comes while a tool runs,
        or after a hang-up.
        """
        if input.get("hangup"):
            self._has_hung_up = True
            return await self.session.asend(hangup=True)
        if self._is_answering or self._has_hung_up:
            return None
        self._is_answering = True
        try:
            return await self._answer((text or "").strip() or None, input)
        finally:
            self._is_answering = False

    async def _answer(self, text: str | None, input: Input) -> Turn | None:
        if self._was_cancelled:
            turn = await self.session.aresume()
            self._was_cancelled = False
            return self._to_say(turn)
        session, is_callers = self.session, input.keys().isdisjoint(_OUTCOMES)
        # Given the turn again, the program would make its call again.
        if is_callers and session.status == "tool":
            return None
        if text and self._undo:
            session, (text, input) = self._undo.session.copy(), self._undo.followed_by(text, input)
        elif self._unheard and is_callers:
            return self._unheard
        elif text is None and input.keys() <= {"alternatives", "confidence", "now"}:
            return None
        return await self._send(session, text, input)

    async def _send(self, session: Session, text: str | None, input: Input) -> Turn:
        before, previous = session.copy(), (self.session, self._undo)
        self.session, self._undo = session, None
        try:
            turn = await session.asend(text, **input)
        except asyncio.CancelledError:
            self._was_cancelled = True
            raise
        except InputError:
            self.session, self._undo = previous
            raise
        if text and not turn.called and not turn.tool and not turn.ended:
            self._undo = _Undo(before, text, input)
        return self._to_say(turn)

    def _to_say(self, turn: Turn) -> Turn:
        self._unheard = turn
        if not turn.say:
            self.mark_heard()
        return turn
