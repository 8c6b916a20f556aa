"""Erases a person from every game, one atomic step for each, and then hides their id in the feed.

A game leaves the person's index entries only in the step that erases them from it, so a repeat finishes what a crash
left.
"""

import asyncio
import secrets
from functools import partial

from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_PLAYER_FORGOTTEN, FeedEntry
from president_service.auth.guests import is_guest_id
from president_service.errors import ApiError, Fault
from president_service.game import moderation
from president_service.limits.meters import Metered
from president_service.logs import log
from president_service.people.visits import change_games_of
from president_service.runtime.games import Games
from president_service.store.feed import Feed
from president_service.store.index import GameIndex
from president_service.store.migrations import Migrator
from president_service.store.scrubber import Scrubber


class Eraser:
    def __init__(self, games: Games, index: GameIndex, feed: Feed, migrator: Migrator, scrubber: Scrubber) -> None:
        self._games = games
        self._index = index
        self._feed = feed
        self._migrator = migrator
        self._scrubber = scrubber
        self._running: dict[tuple[str, bool], asyncio.Task[None]] = {}

    async def erase(self, person: str, by_platform: bool, key_name: str = "") -> None:
        """It can outlast a deadline, so it goes on without its caller, and a retry waits for the same run."""
        if (run := (person, by_platform)) not in self._running:
            self._running[run] = asyncio.create_task(Metered(self._erase(*run, key_name)))
            self._running[run].add_done_callback(lambda _: self._running.pop(run))
        await asyncio.shield(self._running[run])

    async def _erase(self, person: str, by_platform: bool, key_name: str) -> None:
        # An older format's index does not name everyone. It had no guests.
        unconverted = set() if is_guest_id(person) else await self._migrator.store_all()
        erase = partial(moderation.erase, person=person, keep_results=not by_platform)
        erased, damaged = await change_games_of(person, self._games, self._index, erase, key_name)
        await self._feed.hidden_ids.hide(person, everywhere=by_platform)
        await self._scrubber.request()
        if not by_platform:
            notice = FeedEntry(kind=FEED_ENTRY_KIND_PLAYER_FORGOTTEN, id=secrets.token_hex(8), external_id=person)
            notice.time.CopyFrom(self._games.server_time())
            await self._feed.add(notice)
        log.info("player_forgotten", games=erased, damaged_games=len(damaged | unconverted), key=key_name)
        if damaged := damaged | (unconverted if by_platform else set()):
            ids = ", ".join(sorted(damaged))
            raise ApiError(
                Fault.GAME_CORRUPT, f"the person may be in these damaged games, which a key can delete: {ids}"
            )
