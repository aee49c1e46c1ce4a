"""Compares the CPU time of a turn from Python with that of one through `gatherflow run --json`.

usage: python python/bench/turn.py BINARY    # with release builds of both the binary and the installed wheel

It exits 1 if a turn from Python costs over three times as much. It needs a Unix.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

import gatherflow

FLOW = Path(__file__).parents[2] / "flows" / "table-booking"
REPLIES = ["hello", "four of us", "next Friday at seven pm", "inside", "Ana Reyes", "yes"]
CONVERSATIONS = 5000
TURNS = CONVERSATIONS * (1 + len(REPLIES))
ROUNDS = 7
MOST_RATIO = 3

SCRIPT = "".join(json.dumps(line) + "\n" for line in [{"start": {}}, *({"text": reply} for reply in REPLIES)])

READERS: dict[str, Callable[[gatherflow.Turn], object]] = {
    "Python, reading say and status": attrgetter("say", "status"),
    "Python, reading the whole turn": gatherflow.Turn.to_dict,
}


def binary_seconds(binary: str, conversations: int) -> float:
    """The binary's own time. Its input never waits and nobody parses its output, which is its best case."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    lines = SCRIPT.encode() * conversations
    printed = subprocess.run([binary, "run", FLOW, "--json"], input=lines, stdout=subprocess.PIPE, check=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert printed.count(b'"status":"completed"') == conversations
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def python_seconds(program: gatherflow.Program, read: Callable[[gatherflow.Turn], object]) -> float:
    began = time.process_time()
    for _ in range(CONVERSATIONS):
        session, turn = program.start()
        read(turn)
        for reply in REPLIES:
            read(turn := session.send(reply))
        assert turn.status == "completed"
    return time.process_time() - began


def main(binary: str) -> int:
    program = gatherflow.load(FLOW)
    # The two sides alternate, so that a change in the machine's load falls on both.
    rounds = [
        [
            binary_seconds(binary, CONVERSATIONS + 1) - binary_seconds(binary, 1),
            *(python_seconds(program, read) for read in READERS.values()),
        ]
        for _ in range(ROUNDS)
    ]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(["run --json", *READERS], medians, strict=True):
        print(f"{name:32}{1e6 * seconds / TURNS:6.1f} µs a turn{seconds / medians[0]:6.2f} times")
    return int(max(medians) > MOST_RATIO * medians[0])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
