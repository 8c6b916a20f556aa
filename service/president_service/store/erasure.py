"""Erasure's part in Redis: finds the games that a person has been in, and hides their id in the feed."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Final

from president.v1.events_pb2 import SeatChanged
from president.v1.platform_service_pb2 import FeedEntry, FeedPlayer
from president_service.store import index
from president_service.store.keys import SHARDS, Keys, digest
from president_service.store.link import Link
from president_service.store.script import Script

_LOG_HOLDS: Final = Script("log_holds")
_COUNT_WITHOUT: Final = Script("count_without")
_PAGE: Final = 200
_SEARCHED_AT_ONCE: Final = 8
"""Logs. Moves share the connection, and wait behind them."""
_NEXT_MILLISECOND: Final = 0.002
_MARGIN_MS: Final = 60_000
"""For a reader that fetched an entry just before it was trimmed."""


class ErasureStore:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def games_in_index(self, user: str) -> AsyncIterator[str]:
        for term in (index.external_id_term(user), index.trace_term(user)):
            for shard in SHARDS:
                async for positions in self._positions(shard, term):
                    for position in positions:
                        yield index.game_id_at(position)

    async def games_in_logs(self, user: str) -> AsyncIterator[str]:
        """Searches the games whose index entries may not name everyone. It can also give games that lack the person."""
        # As protobuf stores a string, less the field's tag: its length, and then its bytes.
        wanted = SeatChanged(external_id=user).SerializeToString()[1:]
        async for game_ids in self._not_fully_indexed():
            for start in range(0, len(game_ids), _SEARCHED_AT_ONCE):
                batch = game_ids[start : start + _SEARCHED_AT_ONCE]
                searches = (_LOG_HOLDS.run(self._link, (self._keys.log(game_id),), wanted) for game_id in batch)
                for game_id, holds in zip(batch, await asyncio.gather(*searches), strict=True):
                    if holds:
                        yield game_id

    async def hide_in_feed(self, user: str) -> None:
        """Feed entries cannot be edited, so this has readers hide the id in all the entries so far."""
        reads = (self._link.send("XREVRANGE", self._keys.feed(shard), "+", "-", "COUNT", 1) for shard in SHARDS)
        times = [int(newest[0][0].partition(b"-")[0]) for newest in await asyncio.gather(*reads) if newest]
        if times:
            await self._link.send("ZADD", self._keys.erased, "GT", max(times), digest(user))
            await asyncio.sleep(_NEXT_MILLISECOND)

    async def blank_hidden_ids(self, entries: Sequence[tuple[int, FeedEntry]]) -> None:
        """Each entry comes with the time in its stream id."""
        named: list[tuple[int, FeedEntry | FeedPlayer]] = [*entries]
        named += [(time, player) for time, entry in entries for player in entry.players]
        if users := {each.external_id for _, each in named} - {""}:
            scores = await self._link.send("ZMSCORE", self._keys.erased, *map(digest, users))
            until = {user: float(score) for user, score in zip(users, scores, strict=True) if score}
            for time, each in named:
                if time <= until.get(each.external_id, 0):
                    each.external_id = ""

    async def trim(self, oldest_entry_ms: int) -> None:
        await self._link.send("ZREMRANGEBYSCORE", self._keys.erased, "-inf", oldest_entry_ms - _MARGIN_MS)

    async def _not_fully_indexed(self) -> AsyncIterator[list[str]]:
        for shard in SHARDS:
            key = self._keys.index(shard)
            if await _COUNT_WITHOUT.run(self._link, (key,), index.EVERY_GAME, index.NAMES_EVERYONE):
                async for positions in self._positions(shard, index.EVERY_GAME):
                    marks = await self._link.send("ZMSCORE", key, *(f"{index.NAMES_EVERYONE} {at}" for at in positions))
                    yield [index.game_id_at(at) for at, mark in zip(positions, marks, strict=True) if mark is None]

    async def _positions(self, shard: int, term: str) -> AsyncIterator[list[str]]:
        key, after = self._keys.index(shard), f"{term} "
        while members := await self._link.send("ZRANGE", key, f"({after}", f"({term}!", "BYLEX", "LIMIT", 0, _PAGE):
            after = members[-1].decode()
            yield [member.decode().partition(" ")[2] for member in members]
