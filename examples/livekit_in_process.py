"""A LiveKit agent whose flow runs in its own process, where the model would sit. It needs no gatherflow server.

pip install "livekit-agents[openai]"    # beside the gatherflow wheel
OPENAI_API_KEY=... python examples/livekit_in_process.py console
"""

from pathlib import Path

import gatherflow
from gatherflow.voice import Call
from livekit.agents import (
    Agent,
    AgentServer,
    AgentSession,
    AgentStateChangedEvent,
    JobContext,
    StopResponse,
    cli,
    llm,
)
from livekit.agents.voice import SpeechHandle
from livekit.plugins import openai

PROGRAM = gatherflow.load(Path(__file__).with_name("cancel.agent.abl"))


async def cancel_order(order: str) -> dict[str, float]:
    """Yours would ask your own systems."""
    return {"refund": 40}


class FlowAgent(Agent):
    """It has no model, so LiveKit starts no reply before the caller's turn has ended."""

    def __init__(self, session: gatherflow.Session, greeting: gatherflow.Turn) -> None:
        super().__init__(instructions="", llm=None)
        self.call = Call(session, greeting)
        self._greeting = greeting
        self._speech: SpeechHandle | None = None

    async def on_enter(self) -> None:
        self.session.on("agent_state_changed", self._on_state)
        self._say(self._greeting)

    async def on_exit(self) -> None:
        self.session.off("agent_state_changed", self._on_state)
        await self.call.answer(hangup=True)

    async def on_user_turn_completed(self, turn_ctx: llm.ChatContext, new_message: llm.ChatMessage) -> None:
        # Some recognisers give 0 for no estimate.
        confidence = new_message.transcript_confidence or None
        if turn := await self.call.answer(new_message.text_content, confidence=confidence):
            self._say(turn)
        # This also keeps the caller's words, which may be a card number, out of the chat history.
        raise StopResponse

    def _say(self, turn: gatherflow.Turn) -> None:
        if self._speech and not self._speech.done():
            self._speech.interrupt(force=True)
        if turn.say:
            may_interrupt = bool(turn.listen and turn.listen["barge_in"])
            self._speech = self.session.say(" ".join(turn.say), allow_interruptions=may_interrupt)
        if turn.ended:
            # If `turn.escalation` is set, transfer the call instead.
            self.session.shutdown(drain=True)

    def _on_state(self, event: AgentStateChangedEvent) -> None:
        # Words that began before the question are no answer to it.
        if event.new_state == "speaking" and self.session.user_state != "speaking":
            self.call.mark_heard()


server = AgentServer()


@server.rtc_session()
async def answer_call(context: JobContext) -> None:
    agent = FlowAgent(*await PROGRAM.astart(channel="voice", tools=[cancel_order]))
    await AgentSession[None](stt=openai.STT(), tts=openai.TTS()).start(agent, room=context.room)


if __name__ == "__main__":
    cli.run_app(server)
