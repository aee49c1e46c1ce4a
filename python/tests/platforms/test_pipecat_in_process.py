"""The example in Pipecat's own pipeline and turn-taking, fed the frames of a recogniser that tells when turns end."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from gatherflow.voice import Call
from pipecat.frames.frames import (
    BotStartedSpeakingFrame,
    BotStoppedSpeakingFrame,
    EagerTranscriptionFrame,
    Frame,
    LLMContextFrame,
    ProposedUserStartedSpeakingFrame,
    ProposedUserStoppedSpeakingFrame,
    StartFrame,
    TranscriptionFrame,
    TTSSpeakFrame,
    UserStartedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import LLMUserAggregator, LLMUserAggregatorParams
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.turns.user_turn_strategies import EagerUserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from pipecat_in_process import PROGRAM, FlowProcessor


class Tap(FrameProcessor):
    def __init__(self) -> None:
        super().__init__()
        self.frames: asyncio.Queue[Frame] = asyncio.Queue()

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        await self.push_frame(frame, direction)
        self.frames.put_nowait(frame)

    async def sees(self, kind: type[Frame]) -> Frame:
        while not isinstance(frame := await asyncio.wait_for(self.frames.get(), 30), kind):
            pass
        return frame


class Caller:
    def __init__(self) -> None:
        self.cancelled: list[str] = []
        session, self.greeting = PROGRAM.start(channel="voice", tools=[self.cancel_order])
        user = LLMUserAggregator(
            LLMContext(), params=LLMUserAggregatorParams(user_turn_strategies=EagerUserTurnStrategies())
        )
        self.before, self.flow, self.speaker = Tap(), FlowProcessor(Call(session, self.greeting), user), Tap()
        self.worker = PipelineWorker(Pipeline([user, self.before, self.flow, self.speaker]), enable_rtvi=False)

    async def cancel_order(self, order: str) -> dict[str, int]:
        self.cancelled.append(order)
        return {"refund": 40}

    async def begins(self) -> None:
        await self.worker.queue_frame(ProposedUserStartedSpeakingFrame())
        await self.speaker.sees(UserStartedSpeakingFrame)

    async def seems_to_end(self, words: str) -> None:
        await self.worker.queue_frame(EagerTranscriptionFrame(words, "", ""))
        while not getattr(await self.before.sees(LLMContextFrame), "speculation", False):
            pass

    async def ends(self, words: str) -> str:
        await self.worker.queue_frames([TranscriptionFrame(words, "", ""), ProposedUserStoppedSpeakingFrame()])
        return await self.reply()

    async def says(self, words: str) -> str:
        await self.begins()
        return await self.ends(words)

    async def reply(self) -> str:
        frame = await self.speaker.sees(TTSSpeakFrame)
        assert isinstance(frame, TTSSpeakFrame)
        return frame.text

    async def hears(self) -> None:
        for frame in (BotStartedSpeakingFrame(), BotStoppedSpeakingFrame()):
            await self.speaker.push_frame(frame, FrameDirection.UPSTREAM)
            await self.before.sees(type(frame))


@asynccontextmanager
async def greeted() -> AsyncIterator[Caller]:
    """The call must end by itself."""
    caller, runner = Caller(), WorkerRunner(handle_sigint=False)
    await runner.add_workers(caller.worker)
    running = asyncio.ensure_future(runner.run())
    await caller.speaker.sees(StartFrame)
    await caller.flow.say(caller.greeting)
    assert "Which order" in await caller.reply()
    await caller.hears()
    try:
        yield caller
        await asyncio.wait_for(asyncio.shield(running), 30)
    finally:
        await runner.cancel()


def test_a_speculative_turn_counts_only_once_it_is_confirmed() -> None:
    async def talk() -> None:
        async with greeted() as caller:
            await caller.says("20419")
            await caller.hears()
            await caller.begins()
            await caller.seems_to_end("yes")
            assert "Is that right" in await caller.ends("no, 20418")
            await caller.hears()
            await caller.begins()
            await caller.seems_to_end("yes")
            assert caller.cancelled == []
            assert "40 dollars" in await caller.ends("yes")
            await caller.hears()
            assert (await caller.says("no"), caller.cancelled) == ("Goodbye.", ["20418"])

    asyncio.run(talk())


def test_a_reply_that_the_caller_talks_over_from_its_start_is_not_answered() -> None:
    async def talk() -> None:
        async with greeted() as caller:
            await caller.says("two oh four")
            assert "Is that right" in await caller.says("one eight")
            await caller.hears()
            done = await caller.says("yes")
            await caller.begins()
            await caller.hears()
            assert await caller.ends("yes") == done
            await caller.hears()
            assert (await caller.says("no"), caller.cancelled) == ("Goodbye.", ["20418"])

    asyncio.run(talk())
