import json
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import gatherflow
import pytest

NOW = "2026-06-02T10:00:00Z"
PIN = "731905"

CLOCK = """
AGENT: Clock
GOAL: "Tell the time."
FLOW:
  ask:
    REASONING: false
    GATHER: name
    THEN: tell
  tell:
    REASONING: false
    RESPOND: "{{NOW()}} {{UNIQUE_ID(12)}}"
    THEN: COMPLETE
"""


def time_told(session: gatherflow.Session, **input: Any) -> datetime:
    return datetime.fromisoformat(session.send("Ana", **input).say[0].split()[0].replace("Z", "+00:00"))


@pytest.mark.parametrize("channel", ["chat", "voice"])
def test_turns_are_those_of_run_json_however_often_the_session_is_saved(
    command: str, starter: Path, channel: Any
) -> None:
    inputs: list[dict[str, Any]] = [
        {"no_input": True},
        {"text": "¿qué? 🙂"},
        {"dtmf": "20418#"},
        {"text": "Thursday", "alternatives": ["Tuesday"], "confidence": 0.9},
        {"text": "yes"},
        {"hangup": True},
    ]
    lines = "\n".join(map(json.dumps, [{"start": {"now": NOW, "channel": channel}}, *inputs]))
    printed = subprocess.check_output([command, "run", starter, "--json"], input=lines.encode())

    program = gatherflow.load(starter)
    session, turn = program.start(now=NOW, channel=channel, seed=0)
    turns = [turn]
    for input in inputs:
        session = program.restore(session.save(), now=NOW)
        turns.append(session.send(**input))

    assert [turn.to_dict() for turn in turns] == [json.loads(line) for line in printed.splitlines()]
    assert all(getattr(turn, key) == value for turn in turns for key, value in turn.to_dict().items())


def test_the_starter_takes_a_booking(starter: Path) -> None:
    session, turn = gatherflow.load(starter).start(now=NOW)
    assert (turn.asking, turn.ended, turn.tool) == ("order", False, None)
    session.send("it is 20418")
    assert session.send("Thursday").confirming == {"day": "2026-06-04"}
    turn = session.send("yes")
    assert (turn.ended, session.status, turn.vars) == (True, "completed", {"order": "20418", "day": "2026-06-04"})


def test_a_compile_error_has_its_diagnostics() -> None:
    with pytest.raises(gatherflow.CompileError) as raised:
        gatherflow.compile(CLOCK.replace("THEN: tell", "THEN: tel"))
    error = next(diagnostic for diagnostic in raised.value.diagnostics if diagnostic.severity == "error")
    assert (error.line, "tell" in str(error.help)) == (8, True)
    assert str(raised.value).startswith(f"main.agent.abl:8:{error.column}: error[{error.code}]: ")
    assert pickle.loads(pickle.dumps(raised.value)).diagnostics == raised.value.diagnostics


def test_a_program_keeps_its_warnings() -> None:
    program = gatherflow.compile(CLOCK.replace("GATHER: name", "CALL: nowhere"))
    assert "TOOL_UNDECLARED" in [diagnostic.code for diagnostic in program.diagnostics]


def test_a_missing_flow_is_named(tmp_path: Path) -> None:
    with pytest.raises(gatherflow.FileError, match=r"absent\.abl: cannot read it"):
        gatherflow.load(tmp_path / "absent.abl")


def nested(depth: int) -> object:
    value: object = PIN
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    ("input", "code"),
    [
        ({}, "invalid_input"),
        ({"text": PIN, "dtmf": PIN}, "invalid_input"),
        ({"txet": PIN}, "invalid_input"),
        ({"text": int(PIN)}, "invalid_input"),
        ({"text": PIN.encode()}, "invalid_input"),
        ({"text": PIN, "now": datetime(2026, 6, 2)}, "invalid_input"),
        ({"text": PIN, "confidence": float("nan")}, "invalid_input"),
        ({"start": {}}, "invalid_input"),
        ({"tool_result": {(PIN,): 1}}, "invalid_input"),
        ({"tool_result": nested(200)}, "invalid_json"),
        ({"text": f"{PIN}\ud800"}, "invalid_input"),
        ({"dtmf": f"{PIN}\ud800"}, "invalid_json"),
        ({"tool_result": PIN}, "unexpected_input"),
        ({"text": PIN * 20_000}, "limit_exceeded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_a_refusal_changes_nothing_and_quotes_nothing(
    lockers: gatherflow.Program, input: dict[str, Any], code: str
) -> None:
    session, _ = lockers.start(now=NOW)
    before = session.save()
    with pytest.raises(gatherflow.InputError) as raised:
        session.send(**input)
    assert (raised.value.code, raised.value.__context__, session.save()) == (code, None, before)
    assert PIN not in repr(raised.value)
    assert session.send(PIN).asking == "days"


def test_only_the_arguments_of_a_call_and_a_saved_session_hold_a_sensitive_value(lockers: gatherflow.Program) -> None:
    session, first = lockers.start()
    turns = [first, session.send(PIN), session.send("three")]
    call = turns[-1].tool
    assert call
    assert call.args == {"pin": PIN, "days": 3}
    assert (first.asks_sensitive, turns[1].took_sensitive, PIN in session.save()) == (True, True, True)
    assert PIN not in repr([lockers, session, turns, call, call.masked_args, [(it.vars, it.trace) for it in turns]])


def test_what_is_no_saved_session_is_refused_unquoted(lockers: gatherflow.Program) -> None:
    session, _ = lockers.start()
    session.send(PIN)
    saved = session.save()
    assert lockers.restore(saved.encode()).send("two").status == "tool"
    for damaged in (saved[:-9], saved + "\ud800", saved.encode() + b"\xff", f'{{"version": "{PIN}"}}'):
        with pytest.raises(gatherflow.RestoreError) as raised:
            lockers.restore(damaged)
        assert PIN not in repr(raised.value)
    with pytest.raises(gatherflow.RestoreError, match="no longer has the agent `Lockers`"):
        gatherflow.compile(CLOCK).restore(saved)


def test_the_clock_is_the_systems_until_a_time_is_given() -> None:
    program, given = gatherflow.compile(CLOCK), datetime(2026, 6, 2, 10, tzinfo=timezone.utc)
    assert abs(time_told(program.start()[0]) - datetime.now(timezone.utc)) < timedelta(minutes=5)
    assert time_told(program.start(now=given)[0]) == given
    assert time_told(program.start()[0], now=given) == given


@pytest.mark.parametrize("zone", [None, "Asia/Kathmandu"])
def test_a_restored_session_has_todays_time_in_its_own_zone(zone: str | None) -> None:
    program = gatherflow.compile(CLOCK)
    session = program.restore(program.start(now="2020-06-02T10:00:00+05:45", time_zone=zone)[0].save())
    assert abs(time_told(session) - datetime.now(timezone.utc)) < timedelta(minutes=5)
    assert "+05:45" in session.save()


def test_each_conversation_draws_its_own_references_unless_seeded() -> None:
    def references(**start: Any) -> set[str]:
        return {program.start(now=NOW, **start)[0].send("Ana").say[0] for _ in range(3)}

    program = gatherflow.compile(CLOCK)
    assert (len(references()), len(references(seed=7))) == (3, 1)


def test_a_copy_goes_its_own_way(lockers: gatherflow.Program) -> None:
    session, _ = lockers.start()
    assert session.copy().send(PIN).asking == "days"
    assert session.send("three").asking == "pin"


def test_threads_share_a_program(lockers: gatherflow.Program) -> None:
    def rent(days: int) -> object:
        session, _ = lockers.start()
        session.send(PIN)
        return session.send(str(days)).vars["days"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rent, range(1, 50))) == list(range(1, 50))
