"""The options that both commands take."""

import argparse
import os
import shutil
from pathlib import Path


def parser(description: str | None) -> argparse.ArgumentParser:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gatherflow-audio"
    options = argparse.ArgumentParser(description=description, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    options.add_argument("--gatherflow", default="gatherflow", type=program, help="the binary")
    options.add_argument("--model", default="openai/whisper-base.en", type=english_model, help="the recogniser")
    options.add_argument("--threads", type=int, default=1, help="for the recogniser")
    options.add_argument("--cache", type=Path, default=cache, help="where converted models and transcripts are kept")
    return options


def english_model(name: str) -> str:
    if not name.endswith(".en"):
        raise argparse.ArgumentTypeError("give an English Whisper checkpoint, such as openai/whisper-small.en")
    return name


def program(name: str) -> str:
    if not shutil.which(name):
        raise argparse.ArgumentTypeError(f"cannot find {name}: install it, or give its path")
    return name
