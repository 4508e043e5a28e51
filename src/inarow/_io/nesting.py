"""How deep JSON text nests. The depth at which Python's own parser gives up differs between its versions."""

import re
from itertools import accumulate

_TOKENS = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]')
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}

MAX_NESTING = 20


def nests_deeper(text: str, limit: int = MAX_NESTING) -> bool:
    """Are more than `limit` brackets ever open, outside strings? The text need not be valid."""
    if text.count("[") + text.count("{") <= limit:
        return False
    return any(depth > limit for depth in accumulate(_STEPS.get(token, 0) for token in _TOKENS.findall(text)))
