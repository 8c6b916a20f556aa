"""Caps how many times a second a process does something that callers can trigger, such as logging a refusal."""

import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import count


def is_within_rate(what: str, times_a_second: int) -> bool:
    return next(_counter(what, int(time.monotonic()))) < times_a_second


@lru_cache(maxsize=16)
def _counter(what: str, second: int) -> Iterator[int]:
    return count()
