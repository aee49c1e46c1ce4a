#!/usr/bin/env python3
"""Score how `gatherflow serve` routes opening requests, with its own classifier or with an embedding model.

Each line of REQUESTS is one phone line: {"examples": {"INTENT": ["text", ...]}, "tests": [["text", "INTENT"], ...]}.
A test whose intent is null is off-topic.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any


def flow_for(examples: dict[str, list[str]]) -> str:
    """The intents are numbered, so that only their examples tell them apart."""
    intents = [
        f"    - NAME: intent_{number}\n      EXAMPLES: {json.dumps(texts, ensure_ascii=False)}\n"
        for number, texts in enumerate(examples.values())
    ]
    routes = [f'  - TO: Desk_{n}\n    WHEN: intent.category == "intent_{n}"\n' for n in range(len(examples))]
    return "".join(["SUPERVISOR: Line\nGOAL: Route.\nNLU:\n  intents:\n", *intents, "HANDOFF:\n", *routes])


@contextmanager
def served(binary: str, flow: str, options: list[str]) -> Iterator[HTTPConnection]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "line.agent.abl")
        path.write_text(flow, encoding="utf-8")
        command = [binary, "serve", str(path), "--listen", "127.0.0.1:0", "--store", f"{folder}/sessions.db", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
            try:
                log = server.stdout or iter(())
                port = next((found[1] for line in log if (found := re.search(r"http://127.0.0.1:(\d+)", line))), None)
                if port is None:
                    raise SystemExit(f"the server did not start: try `{binary} check` on the examples")
                threading.Thread(target=lambda: [print(line, end="") for line in log if "WARN" in line]).start()
                yield HTTPConnection("127.0.0.1", int(port))
            finally:
                server.terminate()


def post(connection: HTTPConnection, path: str, body: dict[str, str]) -> Any:
    connection.request("POST", path, json.dumps(body).encode())
    return json.load(connection.getresponse())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", metavar="BINARY")
    parser.add_argument("requests", metavar="REQUESTS", type=Path)
    parser.add_argument("--model", metavar="MODEL_FOLDER", type=Path, help="serve this embedding model, and use it")
    args = parser.parse_args()
    options: list[str] = []
    if args.model:
        from serve_embeddings import server_for  # Only this needs ONNX Runtime.

        embeddings = server_for(args.model, 0)
        threading.Thread(target=embeddings.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{embeddings.server_port}/v1"
        options = ["--embedding-url", url, "--embedding-model", args.model.name, "--model-timeout-ms", "60000"]
    counts: Counter[str] = Counter()
    for line in map(json.loads, args.requests.read_bytes().splitlines()):
        desks = {f"Desk_{number}": name for number, name in enumerate(line["examples"])}
        with served(args.binary, flow_for(line["examples"]), options) as connection:
            for text, wanted in line["tests"]:
                session = post(connection, "/v1/sessions", {})["id"]
                turn = post(connection, f"/v1/sessions/{session}/inputs", {"text": text})["turn"]
                got = desks[turn["handoff"]["to"]] if turn["status"] == "handed_off" else None
                if wanted is None:
                    counts.update({"off-topic": 1, "let in": got is not None})
                else:
                    counts.update({"on-topic": 1, "right": got == wanted, "wrong": got not in (None, wanted)})
    right, wrong = (counts[verdict] / max(counts["on-topic"], 1) for verdict in ("right", "wrong"))
    let_in = counts["let in"] / max(counts["off-topic"], 1)
    print(
        f"right {right:.1%}, wrong {wrong:.1%} of {counts['on-topic']}; routed {let_in:.1%} of {counts['off-topic']} off-topic"
    )


if __name__ == "__main__":
    main()
