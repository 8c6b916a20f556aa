"""Limits each address's or user's calls and streams, so that no caller can use up a process."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import Context
from typing import Final

from president_service import limits, metrics
from president_service.auth.caller import Caller
from president_service.auth.pacing import Pacer
from president_service.errors import ApiError, Fault
from president_service.settings import Settings

_CALLS_WITHOUT_TURNS: Final = 16
_EVICTION_INTERVAL: Final = 10.0


class Capacity:
    """The totals of calls and streams in this process, and each caller's `Share` of them."""

    def __init__(self, settings: Settings) -> None:
        self.calls = 0
        """Calls in flight, other than open streams and long polls."""
        self.streams = 0
        self.max_streams = settings.max_streams
        self.max_extra_streams = min(settings.max_address_streams, max(1, settings.max_streams // 2))
        self._trusted = Share(self, is_limited=False)
        self._by_origin: dict[str, Share] = {}

    def share_of(self, caller: Caller) -> "Share":
        if caller.is_trusted:
            return self._trusted
        if (share := self._by_origin.get(caller.origin)) is None:
            share = self._by_origin[caller.origin] = Share(self, is_limited=True)
            self._evict_later(caller.origin)
        return share

    def _evict_later(self, origin: str) -> None:
        asyncio.get_running_loop().call_later(_EVICTION_INTERVAL, self._evict_if_unused, origin, context=Context())

    def _evict_if_unused(self, origin: str) -> None:
        if self._by_origin[origin].is_unused:
            del self._by_origin[origin]
        else:
            self._evict_later(origin)


class Share:
    """The calls and streams of one address or user. All trusted callers use one, limited only by the process's totals.

    Use it as a context manager around each call.
    """

    def __init__(self, capacity: Capacity, is_limited: bool) -> None:
        self.slow_calls = asyncio.Semaphore(2 if is_limited else 16)
        """Held while reading a long stretch of a log, which takes memory, or waiting for a search."""
        self._capacity = capacity
        self._is_limited = is_limited
        self._calls = self._streams = self._extra_streams = 0
        self._pacer = Pacer()

    @property
    def is_unused(self) -> bool:
        return not self._calls and not self._streams and self._pacer.is_paid

    def __enter__(self) -> None:
        free = limits.CALLS - self._capacity.calls
        if free <= 0:
            raise _limited("calls", Fault.OVERLOADED, "this server is too busy; try again shortly", 1)
        # Caps each address at the number of free slots, which leaves room for a new caller.
        if self._is_limited and (self._calls >= free or self._pacer.is_overdrawn):
            raise _limited("address_calls", Fault.RATE_LIMITED, "this caller is asking for too much at once", 1)
        self._count_calls(+1)

    def __exit__(self, *_: object) -> None:
        self._count_calls(-1)

    def charge(self, calls: int = 0, size: int = 0) -> None:
        """Charges for work that is already done. The debt delays the address's later calls."""
        if self._is_limited:
            self._pacer.charge(calls, size)

    async def pace(self, calls: int = 0, size: int = 0) -> None:
        """Charges for work that is about to start. Waits first if the address is in debt or has many calls running."""
        if self._is_limited:
            pacer = self._pacer
            # A waiting message takes memory, so its size is charged before the wait, and can get later calls refused.
            pacer.charge(0, size)
            if pacer.is_in_debt or self._calls - pacer.waiting > _CALLS_WITHOUT_TURNS:
                await pacer.take_turn()
            pacer.charge(calls, 0)

    async def pace_move(self, size: int) -> None:
        """Only an oversized move is paced. The limit on new games already bounds the cost of ordinary moves."""
        if size > limits.LARGE_MESSAGE_BYTES:
            await self.pace(size=size)

    @contextmanager
    def stream(self, is_reserved: bool) -> Iterator[None]:
        """Counts the call as a stream. Reserved streams, a credential's first few, may use the last tenth of slots."""
        self._check_room_for_stream(is_reserved)
        self._count_streams(+1, is_reserved)
        try:
            yield
        finally:
            self._count_streams(-1, is_reserved)

    def _check_room_for_stream(self, is_reserved: bool) -> None:
        capacity = self._capacity
        free = capacity.max_streams - capacity.streams
        if free <= (capacity.max_streams // 10 if self._is_limited and not is_reserved else 0):
            raise _limited("streams", Fault.RATE_LIMITED, "this server has as many streams open as it allows", 5)
        if self._is_limited and (
            self._streams >= 4 * free if is_reserved else self._extra_streams >= capacity.max_extra_streams
        ):
            raise _limited("address_streams", Fault.RATE_LIMITED, "this caller has as many streams open as it may", 5)

    def _count_calls(self, change: int) -> None:
        self._calls += change
        self._capacity.calls += change

    def _count_streams(self, change: int, is_reserved: bool) -> None:
        self._count_calls(-change)
        self._streams += change
        self._extra_streams += 0 if is_reserved else change
        self._capacity.streams += change
        metrics.OPEN_STREAMS.set(self._capacity.streams)


def _limited(limit: str, reason: Fault, message: str, retry_after: float) -> ApiError:
    metrics.LIMITED.labels(limit).inc()
    return ApiError(reason, message, retry_after)
