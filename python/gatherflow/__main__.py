"""The `gatherflow` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Runs the command, in a process that is first made like the binary's."""
    # Python's handler only sets a flag, which nothing would read until the command had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        _fill_closed_streams()
    return _native.main(["gatherflow", *sys.argv[1:]])


def _fill_closed_streams() -> None:
    """Otherwise a file or socket that is opened later would take the number of one, and get the log."""
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)


if __name__ == "__main__":
    sys.exit(main())
