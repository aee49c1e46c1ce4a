"""LiveKit's own session, turn handling and OpenAI plugin, with text in place of speech."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from livekit import rtc
from livekit.agents import Agent, AgentSession, LanguageCode, ModelSettings, ToolError, function_tool, stt
from livekit.agents.voice import io
from livekit.plugins import openai
from livekit_endpoint import FlowAgent

from line import GATE, QUESTION, TOKEN, Line, read_back, until

Event = stt.SpeechEventType


class Silence(io.AudioInput):
    async def __anext__(self) -> rtc.AudioFrame:
        await asyncio.sleep(0.1)
        return rtc.AudioFrame.create(16000, 1, 1600)


class Recogniser(stt.STT[Any]):
    """The session listens only if it has one. What it hears comes from `Caller.stt_node`."""

    async def _recognize_impl(self, buffer: Any, **options: Any) -> stt.SpeechEvent:
        raise NotImplementedError


class Caller(FlowAgent):
    """The example's agent, with a scripted ear and a voice that can stop early and wait to be interrupted."""

    def __init__(self, line: Line) -> None:
        super().__init__(line.url, "tickets")
        self.line = line
        self.heard: asyncio.Queue[stt.SpeechEvent] = asyncio.Queue()
        self.stop_after: int | None = None
        self.played: list[str] = []

    @function_tool
    async def find_gate(self, receipt: str) -> dict[str, Any]:
        """Finds the gate."""
        return {"gate": "B", "open": True}

    async def stt_node(self, audio: Any, model_settings: ModelSettings) -> AsyncIterator[stt.SpeechEvent]:
        while True:
            yield await self.heard.get()

    async def transcription_node(self, text: AsyncIterable[str], model_settings: ModelSettings) -> AsyncIterator[str]:
        limit, self.stop_after = self.stop_after, None
        words = " ".join("".join([piece async for piece in text]).split()[:limit])
        yield words
        self.played.append(words)
        if limit is not None:
            await asyncio.Event().wait()

    def hear(self, event: stt.SpeechEventType, words: str = "") -> None:
        self.heard.put_nowait(stt.SpeechEvent(event, alternatives=[stt.SpeechData(LanguageCode("en"), words)]))

    async def say(self, words: str, guessed: str | None = None) -> str:
        """`guessed` is what the recogniser first takes for the whole turn."""
        played = len(self.played)
        self.hear(Event.START_OF_SPEECH)
        if guessed:
            await until(lambda: self.session.current_speech is None)
            before = self.line.completions()
            self.hear(Event.PREFLIGHT_TRANSCRIPT, guessed)
            await until(lambda: self.line.completions() > before)
        self.hear(Event.FINAL_TRANSCRIPT, words)
        self.hear(Event.END_OF_SPEECH)
        await until(lambda: len(self.played) > played)
        return self.played[played]


@asynccontextmanager
async def ring(line: Line) -> AsyncIterator[Caller]:
    session: AgentSession[None] = AgentSession(
        stt=Recogniser(capabilities=stt.STTCapabilities(streaming=True, interim_results=True)),
        vad=None,
        aec_warmup_duration=None,
        turn_handling={
            "turn_detection": "stt",
            "endpointing": {"min_delay": 0.01},
            "interruption": {"mode": "vad", "resume_false_interruption": False},
        },
    )
    session.input.audio = Silence(label="silence")
    async with session:
        await session.start(caller := Caller(line))
        await until(lambda: caller.played == [QUESTION])
        yield caller


async def test_abandoned_guesses_are_neither_stored_nor_paid(line: Line) -> None:
    async with ring(line) as caller:
        assert await caller.say("twenty two", guessed="twenty") == read_back(22)
        assert await caller.say("yes, sorry, no, three", guessed="yes") == read_back(3)
        assert line.charges == []
        assert await caller.say("Yes.", guessed="yes") == GATE
    assert line.stored_words() == ["twenty two", "yes, sorry, no, three", "Yes."]
    assert (line.charges, line.status()) == ([{"count": 3}], "completed")


async def test_a_yes_counts_only_once_the_value_has_been_played(line: Line) -> None:
    async with ring(line) as caller:
        caller.stop_after = 2
        assert await caller.say("four", guessed="four") == "I heard"
        caller.stop_after = 3
        assert await caller.say("yes") == "I heard 4."
        assert line.charges == []
        assert await caller.say("yes") == GATE
    assert (line.charges, line.stored_words()) == ([{"count": 4}], ["four", "yes"])


async def test_words_with_no_reply_between_them_are_one_answer(line: Line) -> None:
    async with ring(line) as caller:
        caller.stop_after = 0
        assert await caller.say("thirty") == ""
        assert await caller.say("one") == read_back(31)


async def test_with_no_id_and_a_tool_that_raises(line: Line) -> None:
    @function_tool
    async def find_gate(receipt: str) -> None:
        """Fails."""
        raise ToolError("the board is down")

    session: AgentSession[None] = AgentSession(vad=None, turn_handling={"turn_detection": "manual"})
    llm = openai.LLM(base_url=line.url, api_key=TOKEN, model="tickets")
    async with session:
        await session.start(Agent(instructions="Be brief.", llm=llm, tools=[find_gate]))
        for words in ["hello", "two", "yes"]:
            await session.generate_reply(user_input=words)
        said = [message.text_content for message in session.history.messages() if message.role == "assistant"]
    assert said == [QUESTION, read_back(2), "Paid. Ask for your gate at the quay."]
    assert (line.charges, line.status()) == ([{"count": 2}], "completed")
