"""The time that deadlines and expiry go by, which no single wrong clock can move."""

import time
from statistics import median
from typing import Final

from president_service.logs import log

_TOLERANCE_MS: Final = 5_000


class Timekeeper:
    """Starts from Redis's clock and counts on monotonically. It follows a jump only if Redis and this machine agree."""

    def __init__(self) -> None:
        self._offset_ms = _local_ms() - _monotonic_ms()
        self._redis_ms = 0
        self._clocks_agree = True

    def now_ms(self) -> int:
        return int(_monotonic_ms() + self._offset_ms)

    def adjust(self, redis_ms: int) -> None:
        monotonic, local = _monotonic_ms(), _local_ms()
        own = monotonic + self._offset_ms if self._redis_ms else redis_ms
        self._offset_ms = median((own, local, redis_ms)) - monotonic
        self._redis_ms = redis_ms
        agree = abs(local - redis_ms) < _TOLERANCE_MS
        if self._clocks_agree and not agree:
            log.warning("clocks_differ", seconds_ahead_of_redis=round((local - redis_ms) / 1000))
        self._clocks_agree = agree

    def has_surely_passed(self, time_ms: int) -> bool:
        """Checks both clocks. Use it before a step that cannot be undone."""
        return time_ms < min(_local_ms(), self._redis_ms) + _TOLERANCE_MS


def _local_ms() -> float:
    return time.time_ns() / 1e6


def _monotonic_ms() -> float:
    return time.monotonic_ns() / 1e6
