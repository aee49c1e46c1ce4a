"""The example in LiveKit's own session and turn-taking, with a recogniser and a voice that the test controls."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from livekit.agents import AgentSession, LanguageCode, ModelSettings, stt
from livekit.agents.voice import io
from livekit_in_process import PROGRAM, FlowAgent

Event = stt.SpeechEventType


class Recogniser(stt.STT[None]):
    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))

    async def _recognize_impl(self, *_: Any, **__: Any) -> stt.SpeechEvent:
        raise NotImplementedError


class Screen(io.TextOutput):
    """With no audio, LiveKit takes the agent to be speaking once its text comes out."""

    def __init__(self) -> None:
        super().__init__(label="test", next_in_chain=None)

    async def capture_text(self, text: str) -> None:
        pass

    def flush(self) -> None:
        pass


class Line(FlowAgent):
    def __init__(self) -> None:
        super().__init__(*PROGRAM.start(channel="voice", tools=[self.cancel_order]))
        self.cancelled: list[str] = []
        self.events: asyncio.Queue[stt.SpeechEvent] = asyncio.Queue()
        self.replies: asyncio.Queue[tuple[str, asyncio.Event]] = asyncio.Queue()

    async def cancel_order(self, order: str) -> dict[str, int]:
        self.cancelled.append(order)
        return {"refund": 40}

    async def stt_node(self, audio: object, model_settings: ModelSettings) -> AsyncIterator[stt.SpeechEvent]:
        while True:
            yield await self.events.get()

    async def transcription_node(self, text: AsyncIterable[str], model_settings: ModelSettings) -> AsyncIterator[str]:
        reply, may_play = "".join([part async for part in text]), asyncio.Event()
        self.replies.put_nowait((reply, may_play))
        await may_play.wait()
        yield reply

    async def reply(self, *, is_heard: bool = True) -> str:
        reply, may_play = await asyncio.wait_for(self.replies.get(), 30)
        if is_heard and (speech := self.session.current_speech):
            may_play.set()
            await speech
        return reply

    async def says(self, words: str, *, guess: str = "", is_heard: bool = True) -> str:
        heard = [(Event.PREFLIGHT_TRANSCRIPT, guess)] * bool(guess) + [(Event.FINAL_TRANSCRIPT, words)]
        self.events.put_nowait(stt.SpeechEvent(Event.START_OF_SPEECH))
        for kind, text in heard:
            self.events.put_nowait(stt.SpeechEvent(kind, alternatives=[stt.SpeechData(LanguageCode("en"), text)]))
        self.events.put_nowait(stt.SpeechEvent(Event.END_OF_SPEECH))
        return await self.reply(is_heard=is_heard)


def test_guesses_and_unheard_replies_change_nothing_and_the_tool_runs_once() -> None:
    async def talk() -> None:
        line, closed = Line(), asyncio.Event()
        session = AgentSession[None](
            stt=Recogniser(),
            vad=None,
            turn_handling={
                "turn_detection": "stt",
                "endpointing": {"min_delay": 0.01},
                "preemptive_generation": {"enabled": True},
            },
        )
        session.output.transcription = Screen()
        session.on("close", lambda _: closed.set())
        await session.start(line)
        assert "Which order" in await line.reply()

        await line.says("two oh four", is_heard=False)
        assert "Is that right" in await line.says("one nine")
        assert "Is that right" in await line.says("no, 20418", guess="yes")
        done = await line.says("yes", is_heard=False)
        assert "40 dollars" in done
        assert await line.says("yes") == done
        assert (await line.says("no"), line.cancelled) == ("Goodbye.", ["20418"])
        await asyncio.wait_for(closed.wait(), 30)

    asyncio.run(talk())
