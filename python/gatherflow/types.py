"""The types of inputs, tools and the parts of a turn, for annotations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, TypedDict

Channel = Literal["chat", "voice"]
Status = Literal["waiting", "tool", "completed", "escalated", "handed_off", "abandoned", "failed"]

Time = datetime | str
"""A datetime with a zone, or RFC 3339."""

Tool = Callable[..., Any]
"""A plain or async function. It gets a call's arguments by keyword."""

Tools = Mapping[str, Tool] | Iterable[Tool]
"""By name, or else each under its `__name__`."""


class Start(TypedDict, total=False):
    """How a conversation begins."""

    channel: Channel
    now: Time | None
    time_zone: str | None
    locale: str | None
    seed: int
    vars: Mapping[str, Any] | None
    model: bool
    intent_model: bool


class _Button(TypedDict):
    id: str


class Action(_Button, total=False):
    """The press of a button. A choice from a menu has a `value`."""

    value: str


class ToolFailure(TypedDict, total=False):
    """Why a call failed."""

    type: str | None
    subtype: str | None
    message: str | None
    status: int | None


class Input(TypedDict, total=False):
    """What `send` takes beside text or in its place. `now` may go with any."""

    alternatives: Sequence[str]
    confidence: float | None
    dtmf: str
    no_input: Literal[True]
    hangup: Literal[True]
    action: Action
    secure: str
    tool_result: Any
    tool_error: ToolFailure
    transfer: Literal["answered", "busy", "no_answer", "failed"]
    now: Time | None


class _Escalated(TypedDict):
    reason: str
    priority: str


class Escalation(_Escalated, total=False):
    """What the person who takes over should know."""

    tags: list[str]
    context: dict[str, Any]
    routing: dict[str, Any]


class Failure(TypedDict):
    """Why a conversation could not go on."""

    code: str
    message: str


class _HandedOff(TypedDict):
    to: str
    vars: dict[str, Any]


class Handoff(_HandedOff, total=False):
    """What an agent outside this program is given."""

    summary: str
