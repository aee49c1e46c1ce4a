import os
import subprocess
import sys
import threading
from pathlib import Path

import gatherflow
import pytest

# Its search does not close, since the count has no end.
ENDLESS = """
AGENT: Counter
GOAL: "Count."
FLOW:
  begin:
    REASONING: false
    SET:
      a = 1
      b = 1
    THEN: ask
  ask:
    REASONING: false
    RESPOND: "Left or right?"
    ON_INPUT:
      - IF: a == b * 1000003
        THEN: COMPLETE
      - IF: input == "left"
        SET: a = a * 2 + b
        THEN: ask
      - ELSE:
        SET: b = b * 3 + a
        THEN: ask
"""


def edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text().replace(old, new))


def test_replay_passes_fails_and_updates(starter: Path) -> None:
    passed = gatherflow.replay(starter)
    assert passed
    assert [(it.path, it.verdict) for it in passed.outcomes] == [(starter / "starter.happy.ron", "passed")]
    assert 0 < passed.coverage < 100

    edit(starter / "starter.agent.abl", "top of your receipt", "foot of your receipt")
    failed = gatherflow.replay(starter)
    assert not failed
    assert "foot of your receipt" in failed.failed[0].report
    assert str(failed).endswith("0 passed, 1 failed")

    assert gatherflow.replay(starter, update=True).outcomes[0].verdict == "updated"
    assert gatherflow.replay(starter)


def test_a_folder_with_no_fixture_does_not_pass(tmp_path: Path) -> None:
    with pytest.raises(gatherflow.FileError, match="no fixture found"):
        gatherflow.replay(tmp_path)


def test_only_a_complete_search_with_no_findings_is_true(starter: Path) -> None:
    program = gatherflow.load(starter)
    assert program.verify(channel="voice")
    cut_short = program.verify(max_states=1)
    assert (bool(cut_short), cut_short.findings) == (False, [])
    assert "open: the search stopped" in str(cut_short)


def test_a_finding_has_a_conversation_that_shows_it(starter: Path) -> None:
    program = gatherflow.load(starter)
    found = program.verify(always='status != "escalated"')
    assert (bool(found), found.complete, found.findings[0].kind) == (False, True, "violation")
    assert "What is your five-digit order number?" in str(found)
    first, *inputs = found.findings[0].inputs
    session, _ = program.start(**first["start"])
    assert [session.send(**input) for input in inputs][-1].status == "escalated"


def test_rules_beside_a_flow_hold_from_any_working_folder(starter: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (starter / "starter.rules").write_text('always: status != "escalated"\n')
    monkeypatch.chdir(starter)
    program = gatherflow.load(".")
    monkeypatch.chdir(starter.parent.parent)
    assert [finding.kind for finding in program.verify().findings] == ["violation"]


def test_reach_is_a_rule_and_a_bad_rule_is_refused(starter: Path) -> None:
    program = gatherflow.load(starter)
    assert program.verify(reach={'status == "completed"': 1}).findings
    with pytest.raises(gatherflow.SearchError, match="odrer"):
        program.verify(always='odrer != "1"')
    with pytest.raises(gatherflow.SearchError, match="seconds"):
        program.verify(seconds=-1)


def test_other_threads_run_during_a_search() -> None:
    program, ticks = gatherflow.compile(ENDLESS), 0
    search = threading.Thread(target=lambda: program.verify(seconds=0.3))
    interval = sys.getswitchinterval()
    # From here on a thread keeps the interpreter until it gives it up.
    sys.setswitchinterval(1000)
    try:
        search.start()
        while search.is_alive():
            ticks += 1
            search.join(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert ticks > 1


def run_script(script: str, argument: str | Path) -> tuple[str, str]:
    arguments = [sys.executable, "-c", script, str(argument)]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=60, check=True)
    return done.stdout, done.stderr


def test_ctrl_c_stops_a_search() -> None:
    script = """
import _thread, signal, sys, threading, gatherflow
signal.signal(signal.SIGINT, signal.default_int_handler)
program = gatherflow.compile(sys.argv[1])
try:
    threading.Timer(0.2, _thread.interrupt_main).start()
    program.verify(max_states=10**9)
except KeyboardInterrupt:
    print("stopped")
"""
    assert run_script(script, ENDLESS) == ("stopped\n", "")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_can_replay_after_its_parent_has(starter: Path) -> None:
    script = """
import os, signal, sys, gatherflow
gatherflow.replay(sys.argv[1])
if os.fork() == 0:
    signal.alarm(30)
    print(gatherflow.replay(sys.argv[1]), flush=True)
    os._exit(0)
os.wait()
"""
    assert run_script(script, starter)[0] == "1 passed, 0 failed\n"
