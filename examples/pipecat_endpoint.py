"""A flow in the place of Pipecat's language model. Here you type to it; docs/platforms.md has the rest.

gatherflow serve flows/ --mocks &
python examples/pipecat_endpoint.py table-booking
"""

import asyncio
import os
import sys
import uuid

from loguru import logger
from pipecat.frames.frames import EndFrame, EndWorkerFrame, LLMMessagesAppendFrame, LLMRunFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    AssistantTurnStoppedMessage,
    LLMAssistantAggregator,
    LLMContextAggregatorPair,
)
from pipecat.services.llm_service import FunctionCallParams
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.workers.runner import WorkerRunner


def flow_llm(url: str, flow: str) -> OpenAILLMService:
    """Make one for each call."""
    return OpenAILLMService(
        base_url=url,
        api_key=os.environ.get("GATHERFLOW_COMPLETIONS_TOKEN", "none"),
        settings=OpenAILLMService.Settings(model=flow, extra={"metadata": {"conversation_id": str(uuid.uuid4())}}),
    )


async def gatherflow_continue(params: FunctionCallParams) -> None:
    """Shows the server that this turn was kept."""
    await params.result_callback({"ok": True})


async def end_call(params: FunctionCallParams) -> None:
    """Hangs up, once all has been said."""
    await params.llm.push_frame(EndWorkerFrame())


async def transfer_call(params: FunctionCallParams, reason: str) -> None:
    """Passes the caller to a person. A terminal has none; on a phone line, ask the transport to transfer."""
    await params.result_callback({"status": "failed"})


async def main(flow: str) -> None:
    llm = flow_llm(os.environ.get("GATHERFLOW_URL", "http://127.0.0.1:8080/v1"), flow)
    user, assistant = LLMContextAggregatorPair(LLMContext(tools=[gatherflow_continue, end_call, transfer_call]))
    # For speech: transport.input(), stt, user, llm, tts, transport.output(), assistant.
    worker = PipelineWorker(Pipeline([user, llm, assistant]), cancel_on_idle_timeout=False)

    async def show(_: LLMAssistantAggregator, reply: AssistantTurnStoppedMessage) -> None:
        if reply.content:
            print(reply.content, flush=True)

    async def listen() -> None:
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        await worker.queue_frame(LLMRunFrame())
        async for line in lines:
            await worker.queue_frame(LLMMessagesAppendFrame([{"role": "user", "content": line.decode()}], run_llm=True))
        await worker.queue_frame(EndFrame())

    assistant.add_event_handler("on_assistant_turn_stopped", show)
    listening, runner = asyncio.create_task(listen()), WorkerRunner()
    await runner.add_workers(worker)
    await runner.run()
    listening.cancel()


if __name__ == "__main__":
    logger.remove()
    logger.add(sys.stderr, level="WARNING")
    asyncio.run(main(sys.argv[1]))
