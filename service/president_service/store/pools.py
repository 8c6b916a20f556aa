"""Quick match: which lobby each pool is filling, and which lobby each request has tried."""

from typing import Final, NamedTuple

from president_service import limits
from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_FIND_LOBBY: Final = Script("find_lobby")
_MAKING_MS: Final = 20_000
"""How long a lobby stays new after it was last handed out. It outlasts any call, and matters only if the lobby's
creator fails before `note_created`."""
_LIFETIME_MS: Final = round(limits.START_AFTER.total_seconds() * 1000) + _MAKING_MS
"""As long as a lobby can wait."""


class Lobby(NamedTuple):
    game_id: str
    is_new: bool
    """Whether it may still have to be created. If false, a missing game is gone for good."""


class Pools:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def find_lobby(self, pool_id: str, request: str, closed: str, new_id: str) -> Lobby:
        """`closed` is a lobby that will never seat anyone again. If that is the pool's, `new_id` takes its place."""
        keys = [self._keys.pool(pool_id, part) for part in ("table", "unmade", request) if part]
        game_id, is_new = await _FIND_LOBBY.run(self._link, keys, closed, new_id, _LIFETIME_MS, _MAKING_MS)
        return Lobby(game_id.decode(), bool(is_new))

    async def note_created(self, pool_id: str, game_id: str) -> None:
        """Removes only this id, so that a late call does not mark the pool's next lobby as created."""
        await self._link.send("SREM", self._keys.pool(pool_id, "unmade"), game_id)
