"""The wheel's command does as the binary does, though Python starts it."""

import json
import os
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path

import gatherflow
import pytest

unix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")
PIPE = subprocess.PIPE


def run(*arguments: str | Path, input: str = "") -> tuple[int, str, str]:
    done = subprocess.run(arguments, input=input, capture_output=True, encoding="utf-8", timeout=60, check=False)
    return done.returncode, done.stdout, done.stderr


def waiting(*arguments: str | Path) -> subprocess.Popen[bytes]:
    """A `run --json` that has answered its start."""
    process = subprocess.Popen([*arguments, "--json"], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0)
    assert process.stdin
    assert process.stdout
    process.stdin.write(b'{"start": {}}\n')
    assert b"order number" in process.stdout.readline()
    return process


def test_it_runs_the_starter(command: str, starter: Path) -> None:
    status, said, _ = run(command, "run", starter, input="40213\ntomorrow\nyes\n")
    assert (status, "for order 40213" in said) == (0, True)


def test_it_has_one_name_and_version_however_it_is_started(command: str) -> None:
    assert run(command, "--version") == (0, f"gatherflow {gatherflow.__version__}\n", "")
    assert "Usage: gatherflow <COMMAND>" in run(sys.executable, "-m", "gatherflow", "--help")[1]


def test_exit_statuses(command: str, starter: Path) -> None:
    (starter.parent / "bad.abl").write_text("AGENT:")
    assert run(command, "check", starter.parent / "bad.abl")[0] == 1
    assert run(command, "chekc")[0] == 2
    assert run(command, "verify", starter, "--max-states", "1")[0] == 3


@unix
def test_an_argument_need_not_be_utf_8(command: str) -> None:
    status, _, complaint = run(command, "check", os.fsdecode(b"caf\xe9.abl"))
    assert (status, complaint.startswith("error: caf\ufffd.abl: cannot read it")) == (2, True)


@unix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_at_once_with_no_traceback(command: str, starter: Path, stop: signal.Signals) -> None:
    # Tests that run in the background inherit an ignored SIGINT. A handler is not inherited.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with waiting(command, "run", starter) as process:
        signal.signal(signal.SIGINT, inherited)
        process.send_signal(stop)
        assert (process.wait(30), process.communicate()[1]) == (-stop, b"")


@unix
def test_an_ignored_interrupt_stays_ignored(command: str, starter: Path) -> None:
    with waiting("sh", "-c", 'trap "" INT; exec "$@"', "sh", command, "run", starter) as process:
        process.send_signal(signal.SIGINT)
        assert b"Which day" in process.communicate(b'{"text": "20418"}\n', timeout=30)[0]


def test_a_reader_that_goes_away_is_no_error(command: str, starter: Path) -> None:
    with waiting(command, "run", starter) as process:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        process.stdout.close()
        process.stdin.write(b'{"text": "20418"}\n')
        assert (process.wait(30), process.stderr.read()) == (0, b"")


@unix
def test_closed_streams_are_no_error(command: str, starter: Path) -> None:
    assert run("sh", "-c", '"$@" <&- >&- 2>&-', "sh", command, "run", starter) == (0, "", "")


@pytest.mark.parametrize("stop", [pytest.param(signal.SIGINT, marks=unix), signal.SIGTERM])
def test_it_serves_until_it_is_told_to_stop(command: str, starter: Path, stop: signal.Signals) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GATHERFLOW_")}
    arguments = [command, "serve", ".", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(arguments, cwd=starter, env=environment, stderr=PIPE) as server:
        try:
            assert server.stderr
            url = json.loads(server.stderr.readline())["url"]
            client = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with client.open(f"{url}/v1/sessions", b"{}", timeout=30) as answer:
                assert json.load(answer)["turn"]["asking"] == "order"
            server.send_signal(stop)
            # Windows has no SIGTERM, and kills it.
            assert server.wait(30) == 0 or sys.platform == "win32"
        finally:
            server.kill()
