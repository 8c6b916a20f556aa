"""Rate limit counters, one for each activity and caller, shared by all replicas."""

from datetime import timedelta
from typing import Final

from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_SPEND: Final = Script("spend")


class RateCounters:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def spend(
        self, activity: str, origin: str, limit: int, cost: int, window: timedelta, is_forced: bool = False
    ) -> float:
        """Adds `cost` and returns 0. At the limit, unless `is_forced`, it returns the seconds until the window ends."""
        counter = self._keys.rate(activity, origin)
        wait_ms: int = await _SPEND.run(self._link, (counter,), window.seconds * 1000, limit, cost, int(is_forced))
        return wait_ms / 1000
