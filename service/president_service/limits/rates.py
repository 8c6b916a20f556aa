"""Rate limits, for each user or client address. Key holders, and everyone on a loopback-only server, are exempt."""

import asyncio
import math
from datetime import timedelta
from enum import StrEnum
from typing import Final

from president_engine.moves import Player
from president_service import limits
from president_service.auth.caller import Caller
from president_service.errors import ApiError
from president_service.limits.accounts import payer_of
from president_service.limits.refusals import limited
from president_service.settings import Settings
from president_service.store.rates import RateCounters

_WINDOW: Final = timedelta(minutes=1)


class Activity(StrEnum):
    CREATE = "new games"
    SEAT_CHANGE = "joins and seat changes"
    FAILED_LOOKUP = "wrong game ids, codes and credentials"
    WRONG_KEY = "wrong keys"
    SEARCH_HINT = "hints from the search bot"
    SIGNAL = "signals"
    ERASURE = "erasures"


class RateLimiter:
    def __init__(self, counters: RateCounters, settings: Settings) -> None:
        self._counters = counters
        self._limits = {
            Activity.CREATE: settings.create_rate,
            Activity.SEAT_CHANGE: settings.join_rate,
            # Each puts a notice in the feed, as a new game puts an entry.
            Activity.ERASURE: settings.create_rate,
            Activity.FAILED_LOOKUP: settings.lookup_rate,
            Activity.WRONG_KEY: settings.lookup_rate,
            # A key-only server does not limit hints, because its players may all share the platform's address.
            Activity.SEARCH_HINT: settings.hint_rate if settings.admits_strangers else 0,
        }
        self._lockouts: dict[str, asyncio.TimerHandle] = {}

    async def spend(self, activity: Activity, caller: Caller, cost: int = 1) -> None:
        """Raises if the caller has reached its limit. A cost of 0 only checks that."""
        limit = 0 if caller.is_trusted else self._limits[activity]
        if limit and (
            wait := await self._counters.spend(activity.name.lower(), payer_of(caller), limit, cost, _WINDOW)
        ):
            if activity is Activity.FAILED_LOOKUP and caller.origin not in self._lockouts:
                ending = asyncio.get_running_loop().call_later(wait, self._lockouts.pop, caller.origin)
                self._lockouts[caller.origin] = ending
            raise _too_many(activity, wait)

    async def add_games(self, payer: str, count: int) -> None:
        """Counts a game again as it grows, even past the limit. That delays the payer's next new game."""
        if limit := self._limits[Activity.CREATE]:
            await self._counters.spend(Activity.CREATE.name.lower(), payer, limit, count, _WINDOW, is_forced=True)

    async def spend_signal(self, game_id: str, player: Player) -> None:
        """Signals are counted per seat, not per caller."""
        if wait := await self._counters.spend("signal", f"{game_id}:{player}", limits.SIGNALS, 1, limits.SIGNAL_WINDOW):
            raise _too_many(Activity.SIGNAL, wait)

    def refuse_if_locked_out(self, caller: Caller) -> None:
        """A caller with too many failed lookups is refused even for a correct id, unless they send a token."""
        if not caller.token and not caller.is_trusted and (ending := self._lockouts.get(caller.origin)):
            raise _too_many(Activity.FAILED_LOOKUP, max(0, ending.when() - asyncio.get_running_loop().time()))


def _too_many(activity: Activity, seconds: float) -> ApiError:
    message = f"too many {activity} from this caller; try again in {math.ceil(seconds)} s"
    return limited(f"{activity.name.lower()}_rate", message, seconds)
