"""A flow at the far end of `gatherflow run --json`."""

import json
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Tools = Callable[[str, Json], Json]
"""From a tool's name and arguments to the input that answers the call."""

MOST_TOOL_CALLS = 100


class LineError(Exception):
    pass


class Line:
    def __init__(self, process: "subprocess.Popen[str]", tools: Tools) -> None:
        self.process = process
        self.tools = tools

    def send(self, message: Mapping[str, object]) -> Json:
        """Gives the turn after any tool calls, with all that was said on the way."""
        turn = self.exchange(message)
        said = turn["say"]
        for _ in range(MOST_TOOL_CALLS):
            if turn["status"] != "tool":
                return {**turn, "say": said}
            turn = self.exchange(self.tools(turn["tool"]["name"], turn["tool"]["args"]))
            said += turn["say"]
        raise LineError(f"the flow called {MOST_TOOL_CALLS} tools in a row")

    def exchange(self, message: Mapping[str, object]) -> Json:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(json.dumps(message) + "\n")
            answer = self.process.stdout.readline()
        except BrokenPipeError:
            answer = ""
        if not answer:
            raise LineError("gatherflow stopped")
        turn: Json = json.loads(answer)
        if "error" in turn:
            raise LineError(turn["error"])
        return turn


@contextmanager
def dial(binary: str, flow: Path, tools: Tools) -> Iterator[Line]:
    command = [binary, "run", "--json", str(flow)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", bufsize=1) as child:
        yield Line(child, tools)
