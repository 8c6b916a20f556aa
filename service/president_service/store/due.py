"""Claims and postpones games' due times, which are the durable timers. A commit sets them."""

from typing import Final

from president_service.store.keys import Keys, shard_of
from president_service.store.link import Link
from president_service.store.script import Script

_CLAIM: Final = Script("claim")


class DueTimes:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def claim(self, shard: int, due_by_ms: int, until_ms: int, limit: int) -> list[str]:
        claimed = await _CLAIM.run(self._link, (self._keys.due(shard),), due_by_ms, until_ms, limit)
        return [game_id.decode() for game_id in claimed]

    async def postpone(self, game_id: str, until_ms: int) -> None:
        await self._link.send("ZADD", self._keys.due(shard_of(game_id)), "XX", until_ms, game_id)
