"""Exceptions. None of gatherflow's own holds what a user said or a tool returned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Diagnostic:
    """One problem in a flow. `file` is relative to the flow's folder; lines and columns count from 1."""

    code: str
    severity: Literal["error", "warning", "note"]
    message: str
    file: str
    line: int
    column: int
    help: str | None = None

    def __str__(self) -> str:
        cause = f"{self.file}:{self.line}:{self.column}: {self.severity}[{self.code}]: {self.message}"
        return f"{cause}; {self.help}" if self.help else cause


class Error(Exception):
    """The base of gatherflow's exceptions."""

    __module__ = "gatherflow"


class CompileError(Error):
    """The flow has errors, which the message lists. `diagnostics` has its warnings and notes too."""

    __module__ = "gatherflow"

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = list(diagnostics)

    @classmethod
    def _of(cls, diagnostics: list[dict[str, Any]]) -> CompileError:
        return cls([Diagnostic(**diagnostic) for diagnostic in diagnostics])

    def __str__(self) -> str:
        return "\n".join(str(diagnostic) for diagnostic in self.diagnostics if diagnostic.severity == "error")


class FileError(Error):
    """A file or folder is missing or cannot be used."""

    __module__ = "gatherflow"


class InputError(Error):
    """An input was refused, and the session is as it was. `code` is a stable name for the cause."""

    __module__ = "gatherflow"

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.code = code

    def __str__(self) -> str:
        return str(self.args[0])


class RestoreError(Error):
    """The text is not a saved session, or the flow no longer has the place where it waits."""

    __module__ = "gatherflow"


class SearchError(Error):
    """A search cannot begin, because of a rule or of the start that it was given."""

    __module__ = "gatherflow"


class ToolError(Error):
    """For a tool to raise. The flow reads these as `error.message`, `error.type` and so on, and may say them."""

    __module__ = "gatherflow"

    def __init__(
        self,
        message: str | None = None,
        *,
        type: str | None = None,
        subtype: str | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(message or "the tool failed")
        self.message, self.type, self.subtype, self.status = message, type, subtype, status
