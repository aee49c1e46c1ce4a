"""A flow in the place of a LiveKit agent's language model. Here you type to it; docs/platforms.md has the rest.

gatherflow serve flows/ --mocks &
python examples/livekit_endpoint.py table-booking
"""

import asyncio
import os
import sys
import uuid

from livekit.agents import Agent, AgentSession, ConversationItemAddedEvent, function_tool
from livekit.plugins import openai


class FlowAgent(Agent):
    """Make one for each call."""

    def __init__(self, url: str, flow: str) -> None:
        llm = openai.LLM(
            base_url=url,
            api_key=os.environ.get("GATHERFLOW_COMPLETIONS_TOKEN", "none"),
            model=flow,
            metadata={"conversation_id": str(uuid.uuid4())},
        )
        super().__init__(instructions="", llm=llm)

    async def on_enter(self) -> None:
        self.session.generate_reply()

    @function_tool
    async def gatherflow_continue(self) -> str:
        """Shows the server that this turn was kept."""
        return "ok"

    @function_tool
    async def end_call(self) -> None:
        """Hangs up, once all has been said."""
        self.session.shutdown()

    @function_tool
    async def transfer_call(self, reason: str) -> dict[str, str]:
        """Passes the caller to a person. A terminal has none; on a phone line, use `transfer_sip_participant`."""
        return {"status": "failed"}


async def main(flow: str) -> None:
    # For speech: give it an `stt` and a `tts`, and start it in a room.
    session: AgentSession[None] = AgentSession(max_tool_steps=10, vad=None, turn_handling={"turn_detection": "manual"})
    closed = asyncio.Event()

    def show(event: ConversationItemAddedEvent) -> None:
        if event.item.type == "message" and event.item.role == "assistant":
            print(event.item.text_content, flush=True)

    async def listen() -> None:
        lines = asyncio.StreamReader()
        await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(lines), sys.stdin)
        async for line in lines:
            await session.generate_reply(user_input=line.decode())
        session.shutdown()

    session.on("conversation_item_added", show)
    session.on("close", lambda _: closed.set())
    await session.start(FlowAgent(os.environ.get("GATHERFLOW_URL", "http://127.0.0.1:8080/v1"), flow))
    listening = asyncio.create_task(listen())
    await closed.wait()
    listening.cancel()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
