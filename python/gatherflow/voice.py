"""For voice platforms, on which a caller may speak again before the reply has begun."""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING

from ._errors import InputError
from ._native import Turn
from ._session import Session
from .types import Input

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The inputs that do not come from the caller.
_OUTCOMES = ("tool_result", "tool_error", "transfer")


class Call:
    """Takes nothing as the answer to a question that the caller has not begun to hear.

    Make it from what `Program.astart` gives, and say that first turn. Call `mark_heard` as each turn begins to play.
    """

    def __init__(self, session: Session, first: Turn) -> None:
        self.session = session
        """The conversation as it stands. Taking back a turn replaces it."""
        self._unheard = first if first.say else None
        # The session before the unheard turn, and the words that led to it, if that turn can be taken back.
        self._before: tuple[Session, str] | None = None
        self._is_answering = False
        self._was_cancelled = False

    def mark_heard(self) -> None:
        """The latest turn has begun to play. What the caller says from now on answers it, even by cutting it short."""
        self._unheard = self._before = None

    async def answer(self, text: str | None = None, **input: Unpack[Input]) -> Turn | None:
        """Takes one finished turn of the caller's, as `Session.asend` does, and gives the turn to say, if any.

        If the last turn was not heard, it is taken back, and the two utterances are read as one. One that called a tool
        or ended the call stands: it is given again, and this input is dropped. So is one that comes while a tool runs.
        """
        if input.get("hangup"):
            return await self.session.asend(hangup=True)
        if self._is_answering:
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
        session = self.session
        if text and self._before:
            session, text = self._before[0].copy(), f"{self._before[1]} {text}"
            # They are other readings of the last words alone.
            input.pop("alternatives", None)
        elif self._unheard and input.keys().isdisjoint(_OUTCOMES):
            return self._unheard
        elif text is None and input.keys() <= {"alternatives", "confidence", "now"}:
            return None
        return await self._send(session, text, input)

    async def _send(self, session: Session, text: str | None, input: Input) -> Turn:
        before, previous = session.copy(), (self.session, self._before)
        self.session, self._before = session, None
        try:
            turn = await session.asend(text, **input)
        except asyncio.CancelledError:
            self._was_cancelled = True
            raise
        except InputError:
            self.session, self._before = previous
            raise
        if text and not turn.called and not turn.tool and not turn.ended:
            self._before = (before, text)
        return self._to_say(turn)

    def _to_say(self, turn: Turn) -> Turn:
        self._unheard = turn
        if not turn.say:
            self.mark_heard()
        return turn
