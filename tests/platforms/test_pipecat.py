"""Pipecat's own aggregators, turn strategies and OpenAI service, with text in place of speech."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from pipecat.frames.frames import (
    EagerTranscriptionFrame,
    Frame,
    LLMFullResponseEndFrame,
    LLMRunFrame,
    LLMTextFrame,
    ProposedUserStartedSpeakingFrame,
    ProposedUserStoppedSpeakingFrame,
    TranscriptionFrame,
    TTSTextFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from pipecat_endpoint import end_call, flow_llm, gatherflow_continue

from line import GATE, QUESTION, TOKEN, Line, read_back, until


class Speaker(FrameProcessor):
    """Plays a reply word by word, as a speech service does. It can stop early, and wait there to be interrupted."""

    def __init__(self) -> None:
        super().__init__()
        self.stop_after: int | None = None
        self.played: list[str] = []
        self._words: list[str] = []

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, LLMTextFrame):
            limit, self.stop_after = self.stop_after, None
            self._words = frame.text.split()[:limit]
            for word in self._words:
                await self.push_frame(TTSTextFrame(word, "word"))
            if limit is not None:
                await self._finish()
                await asyncio.Event().wait()
            return
        await self.push_frame(frame, direction)
        if isinstance(frame, LLMFullResponseEndFrame) and self._words:
            await self._finish()

    async def _finish(self) -> None:
        await asyncio.sleep(0.05)
        self.played.append(" ".join(self._words))
        self._words = []


class Call:
    def __init__(self, line: Line, llm: OpenAILLMService, context: LLMContext) -> None:
        params = LLMUserAggregatorParams(user_turn_strategies=EagerUserTurnStrategies(speculation_timeout=60))
        user, assistant = LLMContextAggregatorPair(context, user_params=params)
        self.line, self.speaker = line, Speaker()
        self.worker = PipelineWorker(Pipeline([user, llm, self.speaker, assistant]), cancel_on_idle_timeout=False)

    async def reply_to(self, frame: Frame) -> str:
        before = len(self.speaker.played)
        await self.worker.queue_frame(frame)
        await until(lambda: len(self.speaker.played) > before)
        return self.speaker.played[before]

    async def say(self, words: str, guessed: str | None = None) -> str:
        """`guessed` is what the recogniser first takes for the whole turn."""
        await self.worker.queue_frame(ProposedUserStartedSpeakingFrame())
        await asyncio.sleep(0.05)
        if guessed:
            before = self.line.completions()
            await self.worker.queue_frame(EagerTranscriptionFrame(guessed, "caller", ""))
            await until(lambda: self.line.completions() > before)
        await self.worker.queue_frame(TranscriptionFrame(words, "caller", ""))
        await asyncio.sleep(0.05)
        return await self.reply_to(ProposedUserStoppedSpeakingFrame())


async def find_gate(params: FunctionCallParams, receipt: str) -> None:
    """Finds the gate."""
    await params.result_callback({"gate": "B", "open": True})


@asynccontextmanager
async def ring(line: Line, llm: OpenAILLMService | None = None, tools: list[Any] | None = None) -> AsyncIterator[Call]:
    context = LLMContext(
        [{"role": "developer", "content": "Be brief."}], tools or [gatherflow_continue, end_call, find_gate]
    )
    call, runner = Call(line, llm or flow_llm(line.url, "tickets"), context), WorkerRunner(handle_sigint=False)
    await runner.add_workers(call.worker)
    running = asyncio.create_task(runner.run())
    try:
        assert await call.reply_to(LLMRunFrame()) == QUESTION
        yield call
    finally:
        await call.worker.cancel()
        await running


async def test_abandoned_guesses_are_neither_stored_nor_paid(line: Line) -> None:
    async with ring(line) as call:
        assert await call.say("twenty two", guessed="twenty") == read_back(22)
        assert await call.say("yes, sorry, no, three", guessed="yes") == read_back(3)
        assert line.charges == []
        assert await call.say("Yes.", guessed="yes") == GATE
        await until(call.worker.has_finished)
    assert line.stored_words() == ["twenty two", "yes, sorry, no, three", "Yes."]
    assert (line.charges, line.status()) == ([{"count": 3}], "completed")


async def test_a_yes_counts_only_once_the_value_has_been_played(line: Line) -> None:
    async with ring(line) as call:
        call.speaker.stop_after = 2
        assert await call.say("four", guessed="four") == "I heard"
        call.speaker.stop_after = 3
        assert await call.say("yes") == "I heard 4."
        assert line.charges == []
        assert await call.say("yes") == GATE
    assert (line.charges, line.stored_words()) == ([{"count": 4}], ["four", "yes"])


async def test_words_with_no_reply_between_them_are_one_answer(line: Line) -> None:
    async with ring(line) as call:
        call.speaker.stop_after = 0
        assert await call.say("thirty") == ""
        assert await call.say("one") == read_back(31)


async def test_with_no_id_and_a_tool_that_raises(line: Line) -> None:
    async def find_gate(params: FunctionCallParams, receipt: str) -> None:
        """Fails."""
        raise RuntimeError("the board is down")

    llm = OpenAILLMService(base_url=line.url, api_key=TOKEN, settings=OpenAILLMService.Settings(model="tickets"))
    async with ring(line, llm, [find_gate]) as call:
        assert await call.say("two") == read_back(2)
        assert await call.say("yes") == "Paid. Ask for your gate at the quay."
    assert (line.charges, line.status()) == ([{"count": 2}], "completed")


async def test_a_tool_in_the_background_outlasts_an_interruption(line: Line) -> None:
    started, released = asyncio.Event(), asyncio.Event()

    async def slow_gate(params: FunctionCallParams) -> None:
        started.set()
        await released.wait()
        await params.result_callback({"gate": "B"})

    llm = flow_llm(line.url, "tickets")
    llm.register_function("find_gate", slow_gate, cancel_on_interruption=False)
    async with ring(line, llm, [gatherflow_continue, end_call]) as call:
        await call.say("two")
        paying = asyncio.create_task(call.say("yes"))
        await until(started.is_set)
        before = line.completions()
        asking = asyncio.create_task(call.say("are you there"))
        await until(lambda: line.completions() > before)
        released.set()
        assert [await paying, await asking] == [GATE, GATE]
    assert (line.charges, line.stored_words()) == ([{"count": 2}], ["two", "yes"])
