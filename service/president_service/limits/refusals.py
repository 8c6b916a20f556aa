"""Counts each time that a limit is met, and builds the error for it."""

import time
from collections.abc import Iterator
from functools import lru_cache
from itertools import count

from president_service import limits, metrics
from president_service.errors import ApiError, Fault


def limited(limit: str, message: str, retry_after: float | None = None, reason: Fault = Fault.RATE_LIMITED) -> ApiError:
    """`limit` is the label in `president_limited`. Set `retry_after` if waiting helps."""
    count_limited(limit)
    return ApiError(reason, message, retry_after)


def count_limited(limit: str) -> None:
    """For a limit that delays work or closes a connection, and so has no error to send."""
    metrics.LIMITED.labels(limit).inc()


def too_large() -> ApiError:
    message = f"a request may be at most {limits.REQUEST_BYTES // 1024} KiB"
    return limited("request_bytes", message, reason=Fault.TOO_LARGE)


def is_within_rate(what: str, times_a_second: int) -> bool:
    """Caps how often the whole process does something that any caller can trigger, such as logging a refusal."""
    return next(_counter(what, int(time.monotonic()))) < times_a_second


@lru_cache(maxsize=16)
def _counter(what: str, second: int) -> Iterator[int]:
    return count()
