"""Hooks for Schemathesis."""

import itertools
import re

import schemathesis

KEY = "Idempotency-Key"
requests = itertools.count()


@schemathesis.hook
def before_call(context, case, kwargs):
    """Send each invalid body with a new key: a repeated key gets its first answer, whatever the body."""
    parts = case.meta.components if case.meta else {}
    has_invalid_body = any(place.value == "body" and part.mode.is_negative for place, part in parts.items())
    key = (case.headers or {}).get(KEY)
    if has_invalid_body and isinstance(key, str) and re.fullmatch(r"[^ \t].{0,254}", key):
        case.headers[KEY] = f"{next(requests)}-{key}"[:255]
