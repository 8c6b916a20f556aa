"""Slows down one address that asks for more than its share of the event loop's time."""

import asyncio
import time
from typing import Final

from president_service import limits, metrics

_CREDIT_SECONDS: Final = 2.0
_LONGEST_WAIT: Final = 10.0


class Pacer:
    """A leaky bucket. Work adds seconds of debt, which time pays off, and a caller with too much debt waits."""

    def __init__(self) -> None:
        self.waiting = 0
        self._turn = asyncio.Lock()
        self._paid_at = 0.0

    @property
    def is_in_debt(self) -> bool:
        return self._paid_at - _CREDIT_SECONDS > time.monotonic()

    @property
    def is_overdrawn(self) -> bool:
        return self._paid_at - _LONGEST_WAIT > time.monotonic()

    @property
    def is_paid(self) -> bool:
        return self._paid_at <= time.monotonic()

    def charge(self, calls: int, size: int) -> None:
        seconds = calls / limits.CALL_RATE
        if size > limits.LARGE_MESSAGE_BYTES:
            seconds += size / limits.LARGE_MESSAGE_RATE_BYTES
        if seconds:
            self._paid_at = max(self._paid_at, time.monotonic()) + seconds

    async def take_turn(self) -> None:
        """Releases one waiting call per event loop iteration, so that other callers never queue behind a burst."""
        metrics.LIMITED.labels("pace").inc()
        self.waiting += 1
        try:
            async with self._turn:
                await asyncio.sleep(self._paid_at - _CREDIT_SECONDS - time.monotonic())
        finally:
            self.waiting -= 1
