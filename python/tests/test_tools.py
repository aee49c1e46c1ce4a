import asyncio
import dataclasses
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from typing import Any
from uuid import UUID

import gatherflow
import pytest
from gatherflow.types import Tool, Tools

PIN = "731905"
RENTED = ["Take locker B7.", "Do you want a towel?"]

Sender = Callable[[gatherflow.Session, str], gatherflow.Turn]
either_way = pytest.mark.parametrize(
    "send", [gatherflow.Session.send, lambda session, text: asyncio.run(session.asend(text))], ids=["send", "asend"]
)

CALLS_AT_ONCE = """
AGENT: Weather
GOAL: "Give the forecast."
TOOLS:
  forecast() -> any
    description: "Look outside"
ON_ERROR:
  tool_error:
    RETRY: 2
    RETRY_DELAY: 250
    THEN: ESCALATE
FLOW:
  look:
    REASONING: false
    CALL: forecast
      AS: sky
    THEN: COMPLETE
"""


def rent(pin: str, days: int) -> dict[str, str]:
    assert (pin, days) == (PIN, 3)
    return {"locker": "B7"}


async def notify(locker: str) -> None:
    await asyncio.sleep(0)


def about_to_rent(lockers: gatherflow.Program, tools: Tools) -> gatherflow.Session:
    session, _ = lockers.start(tools=tools, channel="voice")
    session.send(PIN)
    return session


def raising(error: BaseException, is_async: bool) -> Tool:
    def plain(**_: object) -> None:
        raise error

    async def awaited(**_: object) -> None:
        raise error

    return awaited if is_async else plain


@either_way
def test_plain_and_async_tools_give_one_turn(lockers: gatherflow.Program, send: Sender) -> None:
    turn = send(about_to_rent(lockers, [rent, notify]), "three")
    assert (turn.say, turn.called, turn.tool, turn.asking) == (RENTED, ["rent", "notify"], None, "towel")
    assert [event["tool"] for event in turn.trace if event["event"] == "tool_result"] == ["rent", "notify"]


@either_way
def test_a_call_that_no_tool_answers_comes_to_the_caller(lockers: gatherflow.Program, send: Sender) -> None:
    session = about_to_rent(lockers, {"rent": rent})
    turn = send(session, "three")
    assert turn.tool
    assert (turn.say, turn.tool.name, turn.tool.args) == (RENTED[:1], "notify", {"locker": "B7"})
    assert lockers.restore(session.save()).send(tool_result=None).say == RENTED[1:]


@either_way
@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("error", "said"),
    [
        (gatherflow.ToolError("all are taken", subtype="full"), "full, all are taken"),
        (gatherflow.ToolError(f"{PIN} is too easy"), ", [REDACTED] is too easy"),
        (KeyError(PIN), ", the tool raised KeyError"),
        (TimeoutError(PIN), "tool_timeout, the tool raised TimeoutError"),
        (ConnectionResetError(PIN), "network_error, the tool raised ConnectionResetError"),
    ],
)
def test_a_tool_that_raises_is_a_tool_error(
    lockers: gatherflow.Program,
    send: Sender,
    is_async: bool,
    error: Exception,
    said: str,
    caplog: pytest.LogCaptureFixture,
) -> None:
    turn = send(about_to_rent(lockers, {"rent": raising(error, is_async)}), "three")
    assert turn.say == [f"Failed: {said}."]
    assert ("raise error" in caplog.text) != isinstance(error, gatherflow.ToolError)
    assert PIN not in caplog.text


@either_way
def test_a_tool_that_is_cancelled_from_within_fails(lockers: gatherflow.Program, send: Sender) -> None:
    turn = send(about_to_rent(lockers, {"rent": raising(asyncio.CancelledError(), is_async=True)}), "three")
    assert turn.say == ["Failed: , the tool raised CancelledError."]


def test_the_log_says_which_argument_a_tool_does_not_take(
    lockers: gatherflow.Program, caplog: pytest.LogCaptureFixture
) -> None:
    about_to_rent(lockers, {"rent": lambda pin: None}).send("three")
    assert "unexpected keyword argument 'days'" in caplog.text


@pytest.mark.parametrize("result", [{PIN}, float("inf"), Decimal("NaN"), "x" * 200_000, "\ud800"], ids=type)
def test_a_result_that_the_flow_cannot_take_is_a_tool_error(lockers: gatherflow.Program, result: object) -> None:
    turn = about_to_rent(lockers, {"rent": lambda **_: result}).send("three")
    assert turn.say == ["Failed: , the tool's answer cannot be read."]


@dataclasses.dataclass
class HalfMade:
    never_set: int = dataclasses.field(init=False)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize("result", [b"paid", "x" * 200_000, HalfMade()], ids=type)
def test_a_tool_that_returned_is_not_retried_whatever_it_returned(is_async: bool, result: object) -> None:
    results, program = [result] * 3, gatherflow.compile(CALLS_AT_ONCE)
    tools = {"forecast": results.pop}
    _, turn = asyncio.run(program.astart(tools=tools)) if is_async else program.start(tools=tools)
    assert (turn.status, turn.called, len(results)) == ("escalated", ["forecast"], 2)


def test_a_result_may_hold_dates_decimals_uuids_and_dataclasses() -> None:
    @dataclasses.dataclass
    class Sky:
        day: date
        rain: tuple[Decimal, ...]
        id: UUID

    sky = Sky(date(2026, 6, 2), (Decimal("19.90"), Decimal("0.12345678901234567890")), UUID(int=7))
    _, turn = gatherflow.compile(CALLS_AT_ONCE).start(tools={"forecast": lambda: sky})
    assert turn.vars["sky"] == {"day": "2026-06-02", "rain": [19.9, "0.12345678901234567890"], "id": str(sky.id)}


def test_a_retry_waits_as_the_flow_says(monkeypatch: pytest.MonkeyPatch) -> None:
    waits: list[float] = []
    monkeypatch.setattr(time, "sleep", waits.append)
    _, turn = gatherflow.compile(CALLS_AT_ONCE).start(tools={"forecast": raising(gatherflow.ToolError(), False)})
    assert (turn.status, turn.called, waits) == ("escalated", ["forecast"] * 3, [0.25, 0.25])


def test_a_flow_that_calls_for_ever_is_stopped() -> None:
    program = gatherflow.compile(CALLS_AT_ONCE.replace("THEN: COMPLETE", "THEN: look"))
    _, turn = asyncio.run(program.astart(tools={"forecast": lambda: "grey"}))
    assert turn.failure
    assert turn.failure["code"] == "flow_iteration_limit"


@pytest.mark.parametrize("tools", [[lambda: None], {"rent": "B7"}, [[].pop, {}.pop]])
def test_tools_are_checked_at_the_start(lockers: gatherflow.Program, tools: Any) -> None:
    with pytest.raises(TypeError, match="tool"):
        lockers.start(tools=tools)


def test_a_tool_cannot_send_to_its_own_session(lockers: gatherflow.Program) -> None:
    session: gatherflow.Session = about_to_rent(lockers, {"rent": lambda **_: session.send(hangup=True)})
    assert session.send("three").say == ["Failed: , the tool raised InputError."]


def test_send_on_an_event_loop_leaves_an_async_tool_to_aresume(lockers: gatherflow.Program) -> None:
    async def talk() -> None:
        session = about_to_rent(lockers, [rent, notify])
        with pytest.raises(RuntimeError, match="use `astart` and `asend`"):
            session.send("three")
        assert (await session.aresume()).say == RENTED

    asyncio.run(talk())


def test_a_plain_tool_does_not_hold_up_the_event_loop(lockers: gatherflow.Program) -> None:
    async def talk() -> None:
        def rent(**_: object) -> dict[str, str]:
            loop.call_soon_threadsafe(released.set)
            return {"locker": "B7" if released.wait(30) else "none"}

        loop, released = asyncio.get_running_loop(), threading.Event()
        assert (await about_to_rent(lockers, [rent, notify]).asend("three")).say == RENTED

    asyncio.run(talk())


class CancelledRental:
    """A session whose `asend` is cancelled while `rent` runs."""

    def __init__(self, lockers: gatherflow.Program) -> None:
        self.calls: list[str] = []
        self.began, self.may_end = asyncio.Event(), asyncio.Event()
        self.session = about_to_rent(lockers, [self.rent, self.notify])

    async def rent(self, pin: str, days: int) -> dict[str, str]:
        self.began.set()
        await self.may_end.wait()
        self.calls.append("rent")
        return {"locker": "B7"}

    async def notify(self, locker: str) -> None:
        self.calls.append("notify")

    async def cancel(self) -> None:
        sending = asyncio.ensure_future(self.session.asend("three"))
        await self.began.wait()
        sending.cancel()
        await asyncio.wait([sending])
        self.may_end.set()


def test_a_cancelled_turn_finishes_its_calls_once_and_is_not_lost(lockers: gatherflow.Program) -> None:
    async def talk() -> None:
        rental = CancelledRental(lockers)
        await rental.cancel()
        while rental.session.status == "tool":  # noqa: ASYNC110
            await asyncio.sleep(0)
        # The towel has not been offered, so this is no answer to that.
        with pytest.raises(gatherflow.InputError, match="aresume"):
            await rental.session.asend("yes")
        assert ((await rental.session.aresume()).say, rental.calls) == (RENTED, ["rent", "notify"])
        with pytest.raises(gatherflow.InputError, match="nothing to resume"):
            await rental.session.aresume()
        assert (await rental.session.asend("no")).vars["towel"] is False

    asyncio.run(talk())


def test_a_hangup_lets_the_running_call_finish_and_starts_no_other(lockers: gatherflow.Program) -> None:
    async def talk() -> None:
        rental = CancelledRental(lockers)
        await rental.cancel()
        turn = await rental.session.asend(hangup=True)
        assert (turn.status, turn.vars["rental"]) == ("abandoned", {"locker": "B7"})
        assert turn.called == rental.calls == ["rent"]

    asyncio.run(talk())


def assert_left_to_the_caller(session: gatherflow.Session) -> None:
    turn = asyncio.run(session.aresume())
    assert turn.tool
    assert (turn.tool.name, turn.called) == ("rent", [])
    assert session.send(tool_result={"locker": "B7"}).called == ["notify"]


def test_a_call_that_ctrl_c_cut_off_is_not_made_again(lockers: gatherflow.Program) -> None:
    interrupts = [KeyboardInterrupt()]

    def rent(**_: object) -> None:
        raise interrupts.pop()

    session = about_to_rent(lockers, [rent, notify])
    with pytest.raises(KeyboardInterrupt):
        session.send("three")
    assert_left_to_the_caller(session)


def test_a_call_that_the_end_of_its_loop_cut_off_is_not_made_again(lockers: gatherflow.Program) -> None:
    async def leave() -> None:
        talks.append(asyncio.ensure_future(rental.session.asend("three")))
        await rental.began.wait()

    talks: list[asyncio.Future[gatherflow.Turn]] = []
    rental = CancelledRental(lockers)
    asyncio.run(leave())
    rental.may_end.set()
    assert_left_to_the_caller(rental.session)
    assert rental.calls == ["notify"]


def test_aresume_leaves_the_call_of_another_thread_alone(lockers: gatherflow.Program) -> None:
    def rent(**_: object) -> dict[str, str]:
        began.set()
        may_end.wait(30)
        return {"locker": "B7"}

    began, may_end = threading.Event(), threading.Event()
    session = about_to_rent(lockers, [rent, notify])
    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(session.send, "three")
        began.wait(30)
        with pytest.raises(gatherflow.InputError, match="still working"):
            asyncio.run(session.aresume())
        may_end.set()
        assert sending.result().called == ["rent", "notify"]
