"""The platform's feed: one stream for each shard, read as one."""

import asyncio
import heapq
from collections.abc import Sequence
from itertools import chain
from typing import Final, TypeAlias

from president.v1.platform_service_pb2 import FeedEntry
from president_service.errors import ApiError, Fault
from president_service.logs import log
from president_service.schema.store_pb2 import FeedItem
from president_service.store import formats
from president_service.store.keys import SHARDS, Keys
from president_service.store.link import Link
from president_service.store.script import Script

EntryId: TypeAlias = tuple[int, int]
FeedPosition: TypeAlias = Sequence[EntryId]
"""The last entry read from each shard."""

_TRIM: Final = Script("trim_feed")
_MOST_FROM_A_SHARD: Final = 32


class Feed:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def read(self, position: FeedPosition | None, limit: int) -> tuple[list[FeedEntry], FeedPosition]:
        """The next entries and the position after them. With no position, it starts from the oldest entry."""
        count = min(limit, _MOST_FROM_A_SHARD)
        starts = position or [(0, 0)] * len(SHARDS)
        pages = await asyncio.gather(*(self._read_shard(shard, starts[shard], count) for shard in SHARDS))
        # A floor is the newest trimmed id. Reading the floors second detects a trim between the two reads.
        floors = await asyncio.gather(*map(self._floor, SHARDS))
        if position and any(start < floor for start, floor in zip(position, floors, strict=True)):
            raise ApiError(
                Fault.CURSOR_EXPIRED, "entries after this cursor have expired; an empty cursor reads all that are left"
            )
        reached = list(position or floors)
        entries = []
        for entry_id, shard, data in heapq.nsmallest(limit, chain(*pages)):
            try:
                entries.append(formats.decode(FeedItem, data).entry)
            except ApiError as error:
                if error.reason is not Fault.GAME_CORRUPT:
                    raise
                # Skip a damaged entry: raising would block every reader from all later entries.
                log.error("feed_entry_skipped", shard=shard, entry=entry_id)
            reached[shard] = max(reached[shard], entry_id)
        return entries, reached

    async def trim(self, retention_ms: int) -> None:
        keys = self._keys
        await asyncio.gather(
            *(_TRIM.run(self._link, (keys.feed(shard), keys.feed_floor(shard)), retention_ms) for shard in SHARDS)
        )

    async def _read_shard(self, shard: int, after: EntryId, count: int) -> list[tuple[EntryId, int, bytes]]:
        entries = await self._link.send(
            "XRANGE", self._keys.feed(shard), f"({after[0]}-{after[1]}", "+", "COUNT", count
        )
        return [(_entry_id(entry_id), shard, fields[1]) for entry_id, fields in entries]

    async def _floor(self, shard: int) -> EntryId:
        return _entry_id(await self._link.send("GET", self._keys.feed_floor(shard)) or b"0-0")


def _entry_id(text: bytes) -> EntryId:
    time, _, serial = text.partition(b"-")
    return int(time), int(serial)
