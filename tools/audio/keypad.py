"""The keyboard as a phone's keypad. Keys are drawn as stars, since they may be a card's."""

import os
import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def unechoed() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)


def is_pressed() -> bool:
    return sys.stdin.isatty() and bool(select.select([sys.stdin], [], [], 0)[0])


def entry() -> str:
    """The keys up to Enter or #."""
    keys = ""
    print("keys> ", end="", flush=True)
    while not keys.endswith("#") and (key := os.read(sys.stdin.fileno(), 1).decode("latin-1")) != "\n":
        if key in ("", "\x04"):
            raise EOFError
        if key in "0123456789*#":
            keys += key
            print("*", end="", flush=True)
    print()
    return keys
