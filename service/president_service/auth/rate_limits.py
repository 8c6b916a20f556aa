"""Rate limits, for each client address. Key holders, and everyone on a loopback-only server, are exempt."""

import math
import time
from enum import StrEnum

from president_service.auth.caller import Caller
from president_service.errors import ApiError, Fault
from president_service.settings import Settings
from president_service.store.rates import RateCounters


class Activity(StrEnum):
    CREATE = "new games"
    SEAT_CHANGE = "joins and seat changes"
    FAILED_LOOKUP = "wrong game ids, codes and credentials"


class RateLimiter:
    def __init__(self, counters: RateCounters, settings: Settings) -> None:
        self._counters = counters
        self._limits = {
            Activity.CREATE: settings.create_rate,
            Activity.SEAT_CHANGE: settings.join_rate,
            Activity.FAILED_LOOKUP: settings.lookup_rate,
        }
        self._locked_out_until: dict[str, float] = {}

    async def spend(self, activity: Activity, caller: Caller) -> None:
        limit = self._limits[activity]
        if limit and not caller.is_trusted:
            total, remaining = await self._counters.count(activity.name.lower(), caller.address)
            if total > limit:
                if activity is Activity.FAILED_LOOKUP:
                    self._lock_out(caller.address, remaining)
                raise _too_many(activity, remaining)

    def refuse_if_locked_out(self, caller: Caller) -> None:
        """An address with too many failed lookups is refused even for a correct id or code, unless it sends a token."""
        if not caller.token and not caller.is_trusted:
            remaining = self._locked_out_until.get(caller.address, 0) - time.monotonic()
            if remaining > 0:
                raise _too_many(Activity.FAILED_LOOKUP, remaining)

    def _lock_out(self, address: str, seconds: float) -> None:
        now = time.monotonic()
        if address not in self._locked_out_until:
            self._locked_out_until = {other: until for other, until in self._locked_out_until.items() if until > now}
        self._locked_out_until[address] = now + seconds


def _too_many(activity: Activity, seconds: float) -> ApiError:
    message = f"too many {activity} from this address; try again in {math.ceil(seconds)} s"
    return ApiError(Fault.RATE_LIMITED, message, retry_after=seconds)
