"""What the tests can see of the server."""

import asyncio
import json
import re
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

TOKEN = "for-the-platform"
API_TOKEN = "for-the-operator"
QUESTION = "How many tickets would you like?"
GATE = "Paid. Go to gate B."


def read_back(count: int) -> str:
    return f"I heard {count}. Is that right?"


@dataclass
class Line:
    address: str
    charges: list[Any] = field(default_factory=list)
    # Those that the bank has heard from.
    sessions: set[str] = field(default_factory=set)

    @property
    def url(self) -> str:
        return f"{self.address}/v1"

    def fetch(self, path: str, method: str = "GET") -> str:
        request = urllib.request.Request(self.address + path, method=method)
        request.add_header("Authorization", f"Bearer {API_TOKEN}")
        with urllib.request.urlopen(request, timeout=30) as response:
            return str(response.read().decode())

    def status(self) -> str:
        (session,) = self.sessions
        return str(json.loads(self.fetch(f"/v1/sessions/{session}"))["turn"]["status"])

    def stored_words(self) -> list[str]:
        """What the only session's caller said, by the store."""
        (session,) = self.sessions
        return re.findall(r'\btext: "([^"]*)"', self.fetch(f"/v1/sessions/{session}/fixture"))

    def completions(self) -> int:
        """How many requests the endpoint has answered."""
        counts = re.findall(r'route="/v1/chat/completions",code="200"\} (\d+)', self.fetch("/metrics"))
        return sum(map(int, counts))

    def clear(self) -> None:
        self.charges.clear()
        while self.sessions:
            self.fetch(f"/v1/sessions/{self.sessions.pop()}", "DELETE")


async def until(is_done: Callable[[], object]) -> None:
    async with asyncio.timeout(30):
        while not is_done():
            await asyncio.sleep(0.01)
