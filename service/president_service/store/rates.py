"""Rate limit counters, one for each activity and client address, shared by all replicas."""

from typing import Final

from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_COUNT: Final = Script("count")
_WINDOW_MS: Final = 60_000


class RateCounters:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def count(self, activity: str, address: str) -> tuple[int, float]:
        """Increments a counter. Returns its value, and the seconds until its window ends."""
        total, remaining_ms = await _COUNT.run(self._link, (self._keys.rate(activity, address),), _WINDOW_MS)
        return total, remaining_ms / 1000
