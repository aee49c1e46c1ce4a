"""The examples, as someone at a terminal runs them."""

import asyncio
import os
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from line import QUESTION, Line, read_back

HERE = Path(__file__).parent
# It is imported first, so that the example too can reach only loopback.
RUN = "import conftest, runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__'); assert not conftest.STRAYS"


@pytest.mark.parametrize("example", ["pipecat_endpoint.py", "livekit_endpoint.py"])
async def test_it_holds_a_call_and_hangs_up(line: Line, example: str) -> None:
    command = [sys.executable, "-c", RUN, str(HERE / "../../examples" / example), "tickets"]
    environment = os.environ | {"GATHERFLOW_URL": line.url}
    program = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, cwd=HERE, env=environment)
    assert program.stdin and program.stdout
    try:
        async with asyncio.timeout(300):
            said = [await program.stdout.readline()]
            for words in [b"two\n", b"yes\n"]:
                program.stdin.write(words)
                said.append(await program.stdout.readline())
            assert await program.wait() == 0
    finally:
        if program.returncode is None:
            program.kill()
    # The examples have no `find_gate`.
    assert [text.decode().strip() for text in said] == [QUESTION, read_back(2), "Paid. Ask for your gate at the quay."]
    assert (line.charges, line.status()) == ([{"count": 2}], "completed")
