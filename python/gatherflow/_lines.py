"""Python values as the lines of `run --json`, which is how the engine takes them."""

import dataclasses
import json
from collections.abc import Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from uuid import UUID

from ._errors import InputError

__tracebackhide__ = True


class _NoJsonError(Exception):
    """Holds the name of a type."""


def _plain(value: object) -> object:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Decimal):
        return _number(value)
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(type(value), "model_dump") and callable(dump := getattr(value, "model_dump", None)):
        return dump()
    raise _NoJsonError(type(value).__name__)


def _number(value: Decimal) -> float | str:
    """Text, where a float would change it."""
    nearest = float(value)
    return nearest if not value.is_finite() or Decimal(repr(nearest)) == value else format(value, "f")


_encode = json.JSONEncoder(default=_plain, allow_nan=False, separators=(",", ":")).encode


def line(request: Mapping[str, object]) -> str:
    try:
        return _encode(request)
    except _NoJsonError as error:
        cause = f"a value of type {error} has no JSON form"
    except (TypeError, ValueError, RecursionError):
        cause = "a value has no JSON form: look for NaN, a key that is not a string, or a value that holds itself"
    except Exception as error:  # noqa: BLE001
        cause = f"reading a value raised {type(error).__name__}"
    # Raised out here so that it keeps no other exception, which might quote the value.
    raise InputError(cause, "invalid_input")
