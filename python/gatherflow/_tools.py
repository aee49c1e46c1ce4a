"""Calls a tool, and turns whatever comes of it into the flow's next input."""

from __future__ import annotations

import asyncio
import inspect
import logging
import traceback
from collections.abc import Awaitable, Iterable, Mapping

from ._errors import InputError, ToolError
from ._lines import line
from ._native import ToolCall
from .types import Tool, Tools

_log = logging.getLogger("gatherflow")

UNUSABLE = line({"tool_error": {"message": "the tool's answer cannot be read"}})


def by_name(tools: Tools) -> dict[str, Tool]:
    if not tools:
        return {}
    named = dict(tools) if isinstance(tools, Mapping) else _named(tools)
    for name, tool in named.items():
        if not callable(tool):
            raise TypeError(f"the tool {name!r} is not a function")
    return named


def _named(tools: Iterable[Tool]) -> dict[str, Tool]:
    named: dict[str, Tool] = {}
    for tool in tools:
        name = str(getattr(tool, "__name__", ""))
        if not name.isidentifier():
            raise TypeError('a tool has no name: give `tools` as a mapping, such as {"quote": function}')
        if named.setdefault(name, tool) != tool:
            raise TypeError(f"two tools are named {name!r}")
    return named


def call(tool: Tool, request: ToolCall) -> str:
    """An async tool gets an event loop of its own."""
    outcome = _begin(tool, request)
    if isinstance(outcome, str):
        return outcome
    try:
        refuse_on_event_loop(request)
    except RuntimeError:
        if inspect.iscoroutine(outcome):
            outcome.close()
        raise
    return asyncio.run(_finish(outcome, tool, request))


def refuse_on_event_loop(request: ToolCall) -> None:
    """Plain code cannot wait for an async tool while it holds up a loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return
    raise RuntimeError(f"the tool {request.name!r} is async, and an event loop is running: use `astart` and `asend`")


async def acall(tool: Tool, request: ToolCall) -> str:
    """A plain tool gets a thread, so that it holds up nothing else on the loop."""
    is_async = inspect.iscoroutinefunction(tool)
    outcome = _begin(tool, request) if is_async else await asyncio.to_thread(_begin, tool, request)
    return outcome if isinstance(outcome, str) else await _finish(outcome, tool, request)


def _begin(tool: Tool, request: ToolCall) -> str | Awaitable[object]:
    try:
        result = tool(**request.args)
    except Exception as error:  # noqa: BLE001
        return _raised(error, tool, request)
    return result if inspect.isawaitable(result) else _outcome(request, {"tool_result": result})


async def _finish(pending: Awaitable[object], tool: Tool, request: ToolCall) -> str:
    # In a task of its own, so that a tool that is cancelled from within can be told from a loop that is closing.
    running = asyncio.ensure_future(pending)
    await asyncio.wait([running])
    try:
        result = running.result()
    except (Exception, asyncio.CancelledError) as error:  # noqa: BLE001
        return _raised(error, tool, request)
    return _outcome(request, {"tool_result": result})


def _outcome(request: ToolCall, outcome: Mapping[str, object]) -> str:
    try:
        return line(outcome)
    except InputError as error:
        return unusable(request, error)


def unusable(request: ToolCall, error: InputError) -> str:
    """The failure that stands for an outcome that the flow cannot take."""
    _log.error("the outcome of the tool %r cannot be used: %s", request.name, error)
    return UNUSABLE


def _raised(error: BaseException, tool: Tool, request: ToolCall) -> str:
    if isinstance(error, ToolError):
        failure = {"type": error.type, "subtype": error.subtype, "message": error.message, "status": error.status}
        return _outcome(request, {"tool_error": failure})
    # Its text may quote a card number or a password, and a flow may say `error.message` aloud.
    kind, place = type(error).__name__, "".join(traceback.format_tb(error.__traceback__)[1:]).rstrip()
    _log.error("the tool %r raised %s\n%s", request.name, kind, _misfit(tool, request) or place)
    return line({"tool_error": {"subtype": _subtype(error), "message": f"the tool raised {kind}"}})


def _subtype(error: BaseException) -> str | None:
    if isinstance(error, TimeoutError | asyncio.TimeoutError):
        return "tool_timeout"
    return "network_error" if isinstance(error, ConnectionError) else None


def _misfit(tool: Tool, request: ToolCall) -> str | None:
    """Why the function does not take the call's arguments, if that is so. It names them, and has no values."""
    try:
        inspect.signature(tool).bind(**request.masked_args)
    except TypeError as error:
        return f"  it does not take the flow's arguments: {error}"
    except ValueError:
        pass  # A built-in function may have no signature.
    return None
