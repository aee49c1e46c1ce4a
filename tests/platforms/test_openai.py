"""The official client."""

import json
from typing import Any

import openai
import pytest

from line import GATE, QUESTION, TOKEN, Line, read_back


def client(line: Line, token: str = TOKEN) -> openai.OpenAI:
    return openai.OpenAI(base_url=line.url, api_key=token)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("metadata", [{}, {"conversation_id": "call-1"}])
def test_a_call_with_every_request_sent_twice(line: Line, streams: bool, metadata: dict[str, str]) -> None:
    completions = client(line).chat.completions
    messages: list[Any] = [{"role": "developer", "content": "Be brief."}]
    names = ["gatherflow_continue", "find_gate"]
    tools: list[Any] = [{"type": "function", "function": {"name": name, "strict": True}} for name in names]
    request: dict[str, Any] = {"model": "tickets", "messages": messages, "metadata": metadata, "tools": tools}
    calls = []

    def complete() -> Any:
        if not streams:
            return completions.create(**request).choices[0].message
        with completions.stream(**request, stream_options={"include_usage": True}) as stream:
            return stream.get_final_completion().choices[0].message

    def reply() -> str:
        first, message = complete(), complete()
        assert first.content == message.content
        messages.append(message)
        said = str(message.content or "")
        for call in message.tool_calls or []:
            assert len(call.id) <= 40
            calls.append((call.function.name, json.loads(call.function.arguments)))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": '{"gate": "B"}'})
            said += reply()
        return said

    assert reply() == QUESTION
    messages.append({"role": "user", "content": [{"type": "text", "text": "two"}]})
    assert reply() == read_back(2)
    messages.append({"role": "user", "content": "yes"})
    assert reply() == GATE
    assert calls == [
        ("gatherflow_continue", {}),
        ("find_gate", {"receipt": "R7"}),
        ("end_call", {"status": "completed"}),
    ]
    assert (line.charges, line.stored_words(), line.status()) == ([{"count": 2}], ["two", "yes"], "completed")


def test_the_flows_are_the_models(line: Line) -> None:
    assert [model.id for model in client(line).models.list()] == ["tickets"]


def test_errors_are_the_clients_own(line: Line) -> None:
    with pytest.raises(openai.AuthenticationError) as unauthorized:
        client(line, "wrong").models.list()
    with pytest.raises(openai.NotFoundError, match="one of: tickets") as unknown:
        client(line).chat.completions.create(model="gpt", messages=[])
    with pytest.raises(openai.BadRequestError) as invalid:
        client(line).chat.completions.create(model="tickets", messages=[], n=2)
    codes = [unauthorized.value.code, unknown.value.code, invalid.value.code]
    assert codes == ["unauthorized", "model_not_found", "invalid_input"]
