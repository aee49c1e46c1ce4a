"""What the package exports."""

from ._checks import Finding, Gap, Outcome, Replay, Verification, replay
from ._errors import CompileError, Diagnostic, Error, FileError, InputError, RestoreError, SearchError, ToolError
from ._native import VERSION as __version__
from ._native import ToolCall, Turn
from ._program import Program, compile, load
from ._session import Session

__all__ = [
    "CompileError",
    "Diagnostic",
    "Error",
    "FileError",
    "Finding",
    "Gap",
    "InputError",
    "Outcome",
    "Program",
    "Replay",
    "RestoreError",
    "SearchError",
    "Session",
    "ToolCall",
    "ToolError",
    "Turn",
    "Verification",
    "__version__",
    "compile",
    "load",
    "replay",
]
