"""These tests run against an installed wheel: see `.ci/wheel.sh`."""

import os
import subprocess
import sysconfig
from pathlib import Path

import gatherflow
import pytest


@pytest.fixture(scope="session")
def command() -> str:
    """The script that the wheel installed."""
    return str(Path(sysconfig.get_path("scripts")) / ("gatherflow.exe" if os.name == "nt" else "gatherflow"))


@pytest.fixture(scope="session")
def lockers() -> gatherflow.Program:
    """Asks for a sensitive PIN and a number of days, calls `rent` and `notify`, and offers a towel."""
    return gatherflow.load(Path(__file__).with_name("locker.agent.abl"))


@pytest.fixture
def starter(command: str, tmp_path: Path) -> Path:
    subprocess.run([command, "new", tmp_path / "starter"], check=True, capture_output=True)
    return tmp_path / "starter"
