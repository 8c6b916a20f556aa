"""Erases a person from every game, one atomic step for each, and then hides their id in the feed.

A game leaves the search only in the step that erases the person from it, so a repeat finishes what a crash left.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import partial

from president_service.erasure.edits import erase_from_commit, erase_from_game
from president_service.errors import ApiError, Fault
from president_service.logs import log
from president_service.runtime.games import Games
from president_service.store.erasure import ErasureStore


class Eraser:
    def __init__(self, games: Games, store: ErasureStore) -> None:
        self._games = games
        self._store = store
        self._running: dict[str, asyncio.Task[None]] = {}

    async def erase(self, user: str) -> None:
        """A scan can outlast a deadline, so it goes on without its caller, and a retry waits for the same one."""
        if user not in self._running:
            self._running[user] = asyncio.create_task(self._erase(user))
        await asyncio.shield(self._running[user])

    async def _erase(self, user: str) -> None:
        erased, damaged = 0, set[str]()
        try:
            async for game_id in self._games_of(user):
                try:
                    erased += await self._games.rewrite(
                        game_id, partial(erase_from_commit, user=user), partial(erase_from_game, user=user)
                    )
                except ApiError as error:
                    if error.reason is Fault.GAME_CORRUPT:
                        damaged.add(game_id)
                    elif error.reason is not Fault.GAME_NOT_FOUND:
                        raise
            await self._store.hide_in_feed(user)
        finally:
            del self._running[user]
        log.info("player_forgotten", games=erased, damaged_games=len(damaged))
        if damaged:
            ids = ", ".join(sorted(damaged))
            raise ApiError(Fault.GAME_CORRUPT, f"the person may be in these damaged games, so delete them: {ids}")

    async def _games_of(self, user: str) -> AsyncIterator[str]:
        # The index is read again for rematches that copied the person meanwhile.
        for search in (self._store.games_in_index, self._store.games_in_logs, self._store.games_in_index):
            async for game_id in search(user):
                yield game_id
