import asyncio
from pathlib import Path
from typing import Any

import gatherflow
import pytest
from gatherflow.voice import Call

FLOW = Path(__file__).parents[2] / "examples" / "cancel.agent.abl"
PROGRAM = gatherflow.load(FLOW)


class Line:
    """A call whose greeting is heard."""

    def __init__(self) -> None:
        self.cancelled: list[str] = []
        self.began, self.may_end = asyncio.Event(), asyncio.Event()
        self.call = Call(*PROGRAM.start(channel="voice", tools=[self.cancel_order]))
        self.call.mark_heard()

    async def cancel_order(self, order: str) -> dict[str, int]:
        self.began.set()
        await self.may_end.wait()
        self.cancelled.append(order)
        return {"refund": 40}

    async def answer(self, text: str | None = None, **input: Any) -> gatherflow.Turn:
        turn = await self.call.answer(text, **input)
        assert turn
        return turn

    async def begin_to_cancel(self) -> asyncio.Future[gatherflow.Turn]:
        await self.answer("20418")
        self.call.mark_heard()
        answering = asyncio.ensure_future(self.answer("yes"))
        await self.began.wait()
        return answering


def test_a_caller_who_only_paused_is_read_whole_and_loses_no_try() -> None:
    async def talk() -> None:
        line = Line()
        for digit in ["two", "oh", "four", "one"]:
            assert not (await line.answer(digit)).confirming
        assert (await line.answer("eight")).confirming == {"order": "20418"}

    asyncio.run(talk())


def test_a_yes_does_not_confirm_what_was_never_read_back() -> None:
    async def talk() -> None:
        line = Line()
        line.may_end.set()
        await line.answer("20418")
        assert (await line.answer("yes")).asking == "order"
        assert (await line.answer(dtmf="1")).asking == "order"
        assert line.cancelled == []

    asyncio.run(talk())


def test_a_turn_that_called_a_tool_stands_and_is_given_again() -> None:
    async def talk() -> None:
        line = Line()
        answering = await line.begin_to_cancel()
        assert await line.call.answer("hello?") is None
        line.may_end.set()
        done = await answering
        assert (await line.answer("yes"), line.cancelled) == (done, ["20418"])
        line.call.mark_heard()
        assert (await line.answer("no")).vars["receipt"] is False

    asyncio.run(talk())


def test_a_cancelled_answer_is_given_by_the_next() -> None:
    async def talk() -> None:
        line = Line()
        answering = await line.begin_to_cancel()
        answering.cancel()
        await asyncio.wait([answering])
        line.may_end.set()
        assert ((await line.answer("yes")).asking, line.cancelled) == ("receipt", ["20418"])

    asyncio.run(talk())


def test_a_noise_has_an_unheard_turn_said_again_and_is_otherwise_ignored() -> None:
    async def talk() -> None:
        line = Line()
        read_back = await line.answer("20418")
        assert await line.answer(" ") == read_back
        line.call.mark_heard()
        assert await line.call.answer("", confidence=0.2) is None

    asyncio.run(talk())


def test_the_outcome_of_a_transfer_is_taken_though_nothing_was_heard() -> None:
    async def talk() -> None:
        program = gatherflow.compile(FLOW.read_text() + "ESCALATE:\n  on_no_answer: receipt\n")
        call = Call(*program.start(channel="voice"))
        call.mark_heard()
        while (turn := await call.answer("banana")) and not turn.ended:
            call.mark_heard()
        assert turn
        assert turn.awaits_transfer
        turn = await call.answer(transfer="busy")
        assert turn
        assert turn.asking == "receipt"

    asyncio.run(talk())


def test_a_refused_input_takes_nothing_back() -> None:
    async def talk() -> None:
        line = Line()
        await line.answer("two oh four")
        with pytest.raises(gatherflow.InputError):
            await line.answer("nine", confidence=7)
        assert (await line.answer("one eight")).confirming == {"order": "20418"}

    asyncio.run(talk())


def test_a_doubt_about_the_first_words_outlasts_the_next(lockers: gatherflow.Program) -> None:
    async def talk() -> None:
        session, _ = lockers.start(channel="voice")
        call = Call(session, session.send("731905"))
        call.mark_heard()
        await call.answer("fifteen", confidence=0.2)
        for words in ["days", "please"]:
            turn = await call.answer(words, confidence=0.9)
            assert turn
            assert (turn.confirming, turn.tool) == ({"days": 15}, None)

    asyncio.run(talk())


@pytest.mark.parametrize(
    "utterances",
    [[("two oh for ever", ["two oh four"]), ("one eight", [])], [("two oh four", []), ("why", ["one eight"])]],
)
def test_the_alternatives_of_each_utterance_are_read_with_the_other(utterances: list[tuple[str, list[str]]]) -> None:
    async def talk() -> None:
        line = Line()
        turns = [await line.answer(text, alternatives=[*others, *["hmm"] * 19]) for text, others in utterances]
        assert turns[-1].confirming == {"order": "20418"}

    asyncio.run(talk())


def test_words_that_arrive_after_a_hangup_do_not_take_it_back() -> None:
    async def talk() -> None:
        line = Line()
        await line.answer("two oh four")
        await line.answer(hangup=True)
        assert (await line.call.answer("one eight"), line.call.session.status) == (None, "abandoned")

    asyncio.run(talk())


def test_a_call_that_the_program_makes_is_handed_to_it_once() -> None:
    async def talk() -> None:
        wait = 'THEN: wait\n  wait:\n    REASONING: false\n    RESPOND: "One moment."\n    THEN: cancel'
        flow = FLOW.read_text().replace("THEN: cancel", wait)
        session, _ = gatherflow.compile(flow).start(channel="voice")
        call = Call(session, session.send("20418"))
        call.mark_heard()
        turn = await call.answer("yes")
        assert turn
        assert (turn.say, turn.status) == (["One moment."], "tool")
        assert await call.answer("hello?") is None
        call.mark_heard()
        assert await call.answer("hello?") is None
        turn = await call.answer(tool_result={"refund": 40})
        assert turn
        assert turn.asking == "receipt"

    asyncio.run(talk())
