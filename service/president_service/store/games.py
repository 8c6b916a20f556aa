"""Games in Redis: a snapshot and a log each, changed only together."""

from collections.abc import AsyncIterator, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from president_service.convert.events import last_sequence
from president_service.convert.people import add_people
from president_service.errors import game_corrupt, game_not_found
from president_service.schema.store_pb2 import Commit, FeedItem, Receipt, Snapshot
from president_service.store import formats, logs
from president_service.store.index import index_entries
from president_service.store.keys import Keys, shard_of
from president_service.store.link import Link
from president_service.store.logs import LogPage
from president_service.store.migrations import Migrator
from president_service.store.script import Script
from president_service.store.wire import Argument

_COMMIT: Final = Script("commit")
_GIVE_WAY: Final = Script("give_way")
_REMOVE: Final = Script("remove")
_KEEP_RECEIPT: Final = Script("keep_receipt")


class Write(NamedTuple):
    """One game's part in a commit."""

    snapshot: Snapshot
    commit: Commit
    feed: Sequence[FeedItem]
    due_ms: int
    receipt: tuple[str, Receipt] | None = None


class GameStore:
    def __init__(self, link: Link, keys: Keys, migrator: Migrator) -> None:
        self._link = link
        self._keys = keys
        self._migrator = migrator
        self._addresses = lru_cache(maxsize=4096)(self._find_addresses)

    async def load(self, game_id: str) -> Snapshot:
        return await self._snapshot(game_id, await self._link.send("HGET", self._keys.game(game_id), "snapshot"))

    async def load_with_receipt(self, game_id: str, receipt_name: str) -> tuple[Snapshot, Receipt | None]:
        snapshot, receipt = await self._link.send("HMGET", self._keys.game(game_id), "snapshot", receipt_name)
        return await self._snapshot(game_id, snapshot), None if receipt is None else formats.parse(Receipt, receipt)

    async def read_log(self, snapshot: Snapshot, after: int, limit: int = logs.PAGE_COMMITS) -> LogPage:
        """The first page of the commits from sequence `after` up to `snapshot`, with its occupants' names merged in."""
        if snapshot.format < formats.FORMAT:
            page = await self._migrator.read_page(snapshot, after, limit)
        else:
            page = await logs.read_page(self._link, self._keys, snapshot, after, limit)
        try:
            for commit in page.commits:
                add_people(commit, snapshot.occupants)
        except IndexError:
            raise game_corrupt() from None
        return page

    async def history(self, snapshot: Snapshot, after: int, limit: int = logs.PAGE_COMMITS) -> AsyncIterator[LogPage]:
        """All the pages of commits from sequence `after` up to `snapshot`."""
        while after < snapshot.shared.sequence:
            page = await self.read_log(snapshot, after, limit)
            yield page
            after = last_sequence(page.commits[-1])

    async def commit(self, before: Snapshot, write: Write, sequel: Write | None, has_priority: bool) -> bool:
        """False if the game is no longer as `before`. `sequel` creates a game, which must be in the same shard."""
        game_id = write.snapshot.shared.game_id
        if 0 < before.format < formats.FORMAT:
            await self._migrator.store(game_id)
        keys, arguments = self._addresses(game_id)[0], self._arguments(write)
        if sequel:
            keys += self._addresses(sequel.snapshot.shared.game_id)[0][:2]
            arguments += self._arguments(sequel)
        return bool(await _COMMIT.run(self._link, keys, before.revision, int(has_priority), *arguments))

    async def make_way(self, game_id: str) -> None:
        """Has commits without priority refused, for a moment or until one with priority is stored."""
        await _GIVE_WAY.run(self._link, (self._keys.game(game_id),))

    async def keep_receipt(self, game_id: str, name: str, receipt: Receipt) -> None:
        await _KEEP_RECEIPT.run(self._link, (self._keys.game(game_id),), name, receipt.SerializeToString())

    async def remove(self, before: Snapshot, last_commit: Commit, ending: FeedItem | None) -> bool:
        """False if the game is no longer as `before`. A game that was already over has no `ending` to announce."""
        game_id = before.shared.game_id
        if before.format < formats.FORMAT:
            await self._migrator.store(game_id)
        announcement = (formats.encode(last_commit), formats.encode(ending)) if ending else ("", "")
        return bool(await self._remove(game_id, before.revision, *announcement))

    async def purge(self, game_id: str) -> None:
        """Removes whatever is left of a game that cannot be read."""
        await self._remove(game_id, "", "", "")

    async def remove_orphaned_keys(self, game_id: str) -> None:
        """Removes what is left of a game whose snapshot is gone, as after eviction. Spares a new game with that id."""
        await self._remove(game_id, "none", "", "")

    async def _remove(self, game_id: str, *arguments: Argument) -> int:
        keys, channel = self._addresses(game_id)
        return int(await _REMOVE.run(self._link, keys, game_id, channel, *arguments))

    async def _snapshot(self, game_id: str, data: bytes | None) -> Snapshot:
        if data is None:
            raise game_not_found()
        snapshot = formats.decode_snapshot(game_id, data)
        return await self._migrator.converted(snapshot) if snapshot.format < formats.FORMAT else snapshot

    def _arguments(self, write: Write) -> tuple[Argument, ...]:
        snapshot, commit, feed, due_ms, receipt = write
        shared, has_events = snapshot.shared, bool(commit.events)
        changes_index = commit.changes_seats or commit.ends_game or not commit.parent or not has_events
        return (
            snapshot.revision,
            shared.sequence,
            formats.encode(commit) if has_events else "",
            shared.game_id,
            self._addresses(shared.game_id)[1],
            formats.encode(snapshot),
            due_ms,
            index_entries(snapshot) if changes_index else "",
            *((receipt[0], receipt[1].SerializeToString()) if receipt else ("", "")),
            len(feed),
            *map(formats.encode, feed),
        )

    def _find_addresses(self, game_id: str) -> tuple[tuple[str, ...], str]:
        """The keys that a change to the game touches, and its channel."""
        keys, shard = self._keys, shard_of(game_id)
        own = (keys.game(game_id), keys.log(game_id), keys.due(shard), keys.index(shard), keys.feed(shard))
        return own, keys.channel(game_id)
