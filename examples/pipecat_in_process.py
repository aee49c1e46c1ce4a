"""A Pipecat bot whose flow runs in its own process, where the model would sit. It needs no gatherflow server.

pip install "pipecat-ai[openai,runner,silero,webrtc]"    # beside the gatherflow wheel
OPENAI_API_KEY=... python examples/pipecat_in_process.py
"""

import os
from pathlib import Path

import gatherflow
from gatherflow.voice import Call
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames.frames import (
    BotStartedSpeakingFrame,
    EndWorkerFrame,
    Frame,
    LLMContextFrame,
    TTSSpeakFrame,
    UserStartedSpeakingFrame,
    UserStoppedSpeakingFrame,
)
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMUserAggregator,
    LLMUserAggregatorParams,
    UserTurnStoppedMessage,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.runner.types import RunnerArguments
from pipecat.runner.utils import create_transport
from pipecat.services.openai.stt import OpenAISTTService
from pipecat.services.openai.tts import OpenAITTSService
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

PROGRAM = gatherflow.load(Path(__file__).with_name("cancel.agent.abl"))


async def cancel_order(order: str) -> dict[str, float]:
    """Yours would ask your own systems."""
    return {"refund": 40}


class FlowProcessor(FrameProcessor):
    """Goes between the user aggregator and the speech service."""

    def __init__(self, call: Call, user: LLMUserAggregator) -> None:
        super().__init__()
        self.call = call
        self._user_has_the_turn = False
        # This event comes once for each finished turn, and never for a speculative one.
        user.add_event_handler("on_user_turn_stopped", self._on_user_turn)
        user.add_event_handler("on_user_turn_idle", self._on_silence)

    async def say(self, turn: gatherflow.Turn | None) -> None:
        if turn and turn.say:
            await self.push_frame(TTSSpeakFrame(" ".join(turn.say)))
        if turn and turn.ended:
            # If `turn.escalation` is set, have your transport transfer the call instead.
            await self.push_frame(EndWorkerFrame())

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, UserStartedSpeakingFrame | UserStoppedSpeakingFrame):
            self._user_has_the_turn = isinstance(frame, UserStartedSpeakingFrame)
        # Words that began before the question are no answer to it.
        elif isinstance(frame, BotStartedSpeakingFrame) and not self._user_has_the_turn:
            self.call.mark_heard()
        if not isinstance(frame, LLMContextFrame):
            await self.push_frame(frame, direction)

    async def _on_user_turn(self, _user: object, _strategy: object, message: UserTurnStoppedMessage) -> None:
        await self.say(await self.call.answer(message.content))

    async def _on_silence(self, _user: object) -> None:
        await self.say(await self.call.answer(no_input=True))


async def bot(arguments: RunnerArguments) -> None:
    transport = await create_transport(
        arguments, {"webrtc": lambda: TransportParams(audio_in_enabled=True, audio_out_enabled=True)}
    )
    session, greeting = await PROGRAM.astart(channel="voice", tools=[cancel_order])
    user = LLMUserAggregator(
        LLMContext(), params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer(), user_idle_timeout=5)
    )
    flow = FlowProcessor(Call(session, greeting), user)
    key = os.environ["OPENAI_API_KEY"]
    ears, voice = OpenAISTTService(api_key=key), OpenAITTSService(api_key=key)
    worker = PipelineWorker(Pipeline([transport.input(), ears, user, flow, voice, transport.output()]))

    async def on_connected(*_: object) -> None:
        await flow.say(greeting)

    async def on_disconnected(*_: object) -> None:
        await flow.call.answer(hangup=True)
        await worker.cancel()

    transport.add_event_handler("on_client_connected", on_connected)
    transport.add_event_handler("on_client_disconnected", on_disconnected)
    runner = WorkerRunner(handle_sigint=arguments.handle_sigint)
    await runner.add_workers(worker)
    await runner.run()


if __name__ == "__main__":
    from pipecat.runner.run import main

    main()
