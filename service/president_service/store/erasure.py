"""Hides erased people's ids in the feed, whose entries cannot be edited."""

import asyncio
from collections.abc import Sequence
from typing import Final

from president.v1.platform_service_pb2 import FeedEntry, FeedPlayer, Report
from president_service.schema.store_pb2 import FeedItem
from president_service.store.keys import SHARDS, Keys, digest
from president_service.store.link import Link

_NEXT_MILLISECOND: Final = 0.002
_MARGIN_MS: Final = 60_000
"""For a reader that fetched an entry just before it was trimmed."""


class HiddenIds:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def hide(self, person: str, everywhere: bool) -> None:
        """Has readers hide the id in all the entries so far, or in those of them that are forgettable."""
        reads = (self._link.send("XREVRANGE", self._keys.feed(shard), "+", "-", "COUNT", 1) for shard in SHARDS)
        times = [int(newest[0][0].partition(b"-")[0]) for newest in await asyncio.gather(*reads) if newest]
        if times:
            await self._link.send("ZADD", self._keys.erased, "GT", max(times), _member(person, everywhere))
            await asyncio.sleep(_NEXT_MILLISECOND)

    async def blank(self, items: Sequence[tuple[int, FeedItem]]) -> None:
        """Each item comes with the time in its stream id."""
        named: list[tuple[int, FeedEntry | FeedPlayer | Report, str]] = [
            (time, part, _member(part.external_id, everywhere))
            for time, item in items
            for part in _parts_with_ids(item.entry)
            for everywhere in ((True, False) if item.is_forgettable else (True,))
        ]
        if members := list({member for _, _, member in named}):
            until = dict(zip(members, await self._link.send("ZMSCORE", self._keys.erased, *members), strict=True))
            for time, part, member in named:
                if time <= float(until[member] or 0):
                    part.external_id = ""

    async def trim(self, oldest_entry_ms: int) -> None:
        await self._link.send("ZREMRANGEBYSCORE", self._keys.erased, "-inf", oldest_entry_ms - _MARGIN_MS)


def _parts_with_ids(entry: FeedEntry) -> list[FeedEntry | FeedPlayer | Report]:
    parts: list[FeedEntry | FeedPlayer | Report] = [entry, entry.report, *entry.players]
    return [part for part in parts if part.external_id]


def _member(person: str, everywhere: bool) -> str:
    return digest(person) + ("" if everywhere else " by themself")
