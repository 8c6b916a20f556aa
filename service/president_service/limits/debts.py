"""Leaky buckets, which slow down whoever uses more than their share of a process."""

import asyncio
import math
from collections.abc import Sized
from time import monotonic
from typing import Final

from president_service.limits.refusals import count_limited

CREDIT: Final = 4.0
"""Seconds of debt up to which no work is delayed."""
_DEEP: Final = CREDIT * 3 / 4
_BURST: Final = 0.004
"""Seconds of debt past which work takes turns with other callers'."""


class Debt:
    """Use adds seconds of debt, and time pays them off. Debt past `most` is forgiven."""

    __slots__ = ("__weakref__", "_most", "_paid_at", "_turn", "slow_calls", "waiting_calls")

    def __init__(self, most: float = math.inf) -> None:
        self.waiting_calls = 0
        self.slow_calls: asyncio.Semaphore | None = None
        self._most = most
        self._paid_at = 0.0
        self._turn: asyncio.Lock | None = None

    @property
    def is_paid(self) -> bool:
        return self._paid_at <= monotonic()

    @property
    def must_take_turns(self) -> bool:
        return self._paid_at - _BURST > monotonic()

    @property
    def is_deep(self) -> bool:
        """Whether most of the credit is gone. `delay` cannot tell, since it is about 0 while work is being paced."""
        return self._paid_at - _DEEP > monotonic()

    @property
    def delay(self) -> float:
        """How long the next work must wait. Negative while there is credit left."""
        return self._paid_at - CREDIT - monotonic()

    def charge(self, seconds: float) -> float:
        """Returns the debt."""
        now = monotonic()
        debt = self._paid_at - now + seconds if self._paid_at > now else seconds
        if debt > self._most:  # `min` is several times slower, and every move comes here.
            debt = self._most
        self._paid_at = now + debt
        return debt

    async def take_turn(self) -> None:
        """Releases one waiter in a pass of the event loop, so that other callers never queue behind a burst."""
        self._turn = self._turn or asyncio.Lock()
        async with self._turn:
            if (delay := self.delay) > 0:
                count_limited("pace")
            await asyncio.sleep(delay)


class PartOfDebt(Debt):
    """What one seat, or one game's bots, adds to a caller's debt.

    While the caller is deep in debt, each of its `parts` gets an equal share of the caller's allowance. So a seat that
    uses little is never delayed by its neighbours, and a caller gains nothing from having many seats.
    """

    __slots__ = ("_parts", "_whole")

    def __init__(self, whole: Debt, parts: Sized) -> None:
        super().__init__()
        self._whole = whole
        self._parts = parts

    def charge(self, seconds: float) -> float:
        if self._whole.charge(seconds) > _DEEP:
            seconds *= len(self._parts)
        return Debt.charge(self, seconds)
