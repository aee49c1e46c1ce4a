"""Hooks for Schemathesis."""

import itertools
import re

import schemathesis

KEY = "Idempotency-Key"
requests = itertools.count()


@schemathesis.hook
def before_call(context, case, kwargs):
    """Make each valid key new: a repeated one gets its first answer, even with a body that would be refused."""
    key = (case.headers or {}).get(KEY)
    if isinstance(key, str) and re.fullmatch(r"[^ \t].{0,254}", key):
        case.headers[KEY] = f"{next(requests)}-{key}"[:255]
