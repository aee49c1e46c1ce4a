"""A server of the tests' own, and the bank that its flow pays. No other host than loopback may be reached."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest

from line import API_TOKEN, TOKEN, Line

STRAYS: list[str] = []


def keep_to_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and arguments[0].family != socket.AF_UNIX:
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        STRAYS.append(str(host))
        raise OSError("the tests reach only 127.0.0.1")


sys.addaudithook(keep_to_loopback)
os.environ.update(GATHERFLOW_TOKEN=API_TOKEN, GATHERFLOW_COMPLETIONS_TOKEN=TOKEN)
os.environ.update(NO_PROXY="127.0.0.1", no_proxy="127.0.0.1")


@pytest.fixture(scope="session")
def served(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Line]:
    seen = Line(address="")

    class Bank(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            seen.sessions.add(self.headers["Idempotency-Key"].rpartition("-")[0])
            seen.charges.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"receipt": "R7"}')

        def log_message(self, format: str, *args: Any) -> None:
            pass

    bank = ThreadingHTTPServer(("127.0.0.1", 0), Bank)
    threading.Thread(target=bank.serve_forever, daemon=True).start()
    folder = tmp_path_factory.mktemp("server")
    flow = (Path(__file__).parent / "flows/tickets.agent.abl").read_text()
    (folder / "tickets.agent.abl").write_text(flow.replace("BANK_PORT", str(bank.server_port)))
    options = ["--listen", "127.0.0.1:0", "--allow-host", "127.0.0.1"]
    command = [os.environ["GATHERFLOW"], "serve", "tickets.agent.abl", *options]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            first_line = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", first_line)
            assert address, first_line
            threading.Thread(target=server.stderr.read, daemon=True).start()
            seen.address = address[0]
            yield seen
        finally:
            server.terminate()
            bank.shutdown()


@pytest.fixture
def line(served: Line) -> Iterator[Line]:
    """The server, with nothing paid yet."""
    yield served
    served.clear()
    assert not STRAYS
