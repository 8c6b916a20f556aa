"""Games in Redis: a snapshot and a log each, changed only together."""

from collections.abc import AsyncIterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Final

from president.v1.platform_service_pb2 import FeedEntry
from president_service.convert.events import last_sequence
from president_service.errors import StoreUnavailable, game_corrupt, game_not_found
from president_service.schema.store_pb2 import Commit, FeedItem, Receipt, Snapshot
from president_service.store import formats
from president_service.store.formats import LogPage
from president_service.store.index import index_entries
from president_service.store.keys import Keys, shard_of
from president_service.store.link import Link
from president_service.store.migrations import Migrator
from president_service.store.script import Script

_COMMIT: Final = Script("commit")
_REMOVE: Final = Script("remove")
_KEEP_RECEIPT: Final = Script("keep_receipt")
_READ_LOG: Final = Script("read_log")
_LOG_PAGE_COMMITS: Final = 200
_LOG_PAGE_BYTES: Final = 32 * 1024
"""A page ends with the commit that passes this size, which keeps the work on one page to a few milliseconds."""


class GameStore:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys
        self._addresses = lru_cache(maxsize=4096)(self._find_addresses)
        self._migrator = Migrator(self.history)

    async def load(self, game_id: str) -> Snapshot:
        return await self._snapshot(game_id, await self._link.send("HGET", self._keys.game(game_id), "snapshot"))

    async def load_with_receipt(self, game_id: str, receipt_name: str) -> tuple[Snapshot, Receipt | None]:
        snapshot, receipt = await self._link.send("HMGET", self._keys.game(game_id), "snapshot", receipt_name)
        return await self._snapshot(game_id, snapshot), None if receipt is None else formats.parse(Receipt, receipt)

    async def read_log(self, snapshot: Snapshot, after: int, limit: int = _LOG_PAGE_COMMITS) -> LogPage:
        """The first page of the commits that lead from sequence `after` up to `snapshot`."""
        game_id, through = snapshot.shared.game_id, snapshot.shared.sequence
        entries = await _READ_LOG.run(
            self._link, (self._keys.log(game_id),), after + 1, through, limit, _LOG_PAGE_BYTES
        )
        commits = [formats.decode(Commit, entry) for entry in entries]
        has_gap = any(
            later.parent != earlier.id or later.first_sequence != last_sequence(earlier) + 1
            for earlier, later in pairwise(commits)
        )
        if has_gap or not all(commit.events for commit in commits):
            raise game_corrupt()
        if commits and commits[0].first_sequence <= after + 1 <= last_sequence(commits[0]):
            return LogPage(commits, sum(map(len, entries)))
        # Since it was loaded, the game may have been removed, or rolled back by a failover.
        latest = await self._link.send("HGET", self._keys.game(game_id), "commit")
        if latest is None:
            raise game_not_found()
        if latest != snapshot.commit_id:
            raise StoreUnavailable("the game changed while it was read; try again")
        raise game_corrupt()

    async def history(self, snapshot: Snapshot, after: int, limit: int = _LOG_PAGE_COMMITS) -> AsyncIterator[LogPage]:
        """All the pages of commits from sequence `after` up to `snapshot`."""
        while after < snapshot.shared.sequence:
            page = await self.read_log(snapshot, after, limit)
            yield page
            after = last_sequence(page.commits[-1])

    async def commit(
        self,
        snapshot: Snapshot,
        commit: Commit,
        feed: Sequence[FeedEntry],
        due_ms: int,
        receipt: tuple[str, Receipt] | None,
        edits: Sequence[Commit] = (),
    ) -> bool:
        """False if another commit got there first. `edits` replace commits in the log, and must end with its last.

        A commit with no events only gives its id to that last one, so that every cached copy of the game is stale.
        """
        shared = snapshot.shared
        newest = commit if commit.events else edits[-1]
        newest.id = commit.id
        is_new_or_migrated = snapshot.format < formats.FORMAT
        changes_index = commit.changes_seats or commit.ends_game or is_new_or_migrated or edits
        stored = await _COMMIT.run(
            self._link,
            *self._addresses(shared.game_id),
            commit.parent,
            commit.id,
            shared.sequence,
            formats.encode(newest),
            formats.encode(snapshot),
            due_ms,
            index_entries(snapshot) if changes_index else "",
            *((receipt[0], receipt[1].SerializeToString()) if receipt else ("", "")),
            len(feed),
            *(formats.encode(FeedItem(entry=entry)) for entry in feed),
            *(part for edit in edits for part in (last_sequence(edit), edit.SerializeToString())),
        )
        return bool(stored)

    async def keep_receipt(self, game_id: str, name: str, receipt: Receipt) -> None:
        await _KEEP_RECEIPT.run(self._link, (self._keys.game(game_id),), name, receipt.SerializeToString())

    async def remove(self, game_id: str, last_commit: Commit, ending: FeedEntry | None) -> bool:
        """False if another commit got there first. A game that was already over has no `ending` to announce."""
        announcement = (formats.encode(last_commit), formats.encode(FeedItem(entry=ending))) if ending else ("", "")
        return bool(await _REMOVE.run(self._link, *self._addresses(game_id), last_commit.parent, *announcement))

    async def purge(self, game_id: str) -> None:
        """Removes whatever is left of a game that cannot be read."""
        await self.remove(game_id, Commit(), None)

    async def _snapshot(self, game_id: str, data: bytes | None) -> Snapshot:
        if data is None:
            raise game_not_found()
        snapshot = formats.decode_snapshot(game_id, data)
        if snapshot.format < formats.FORMAT:
            await self._migrator.migrate(snapshot)
        return snapshot

    def _find_addresses(self, game_id: str) -> tuple[tuple[str, ...], str, str]:
        """The keys and the first arguments, which both scripts share."""
        keys, shard = self._keys, shard_of(game_id)
        own = (keys.game(game_id), keys.log(game_id), keys.due(shard), keys.index(shard), keys.feed(shard))
        return own, game_id, keys.channel(game_id)
