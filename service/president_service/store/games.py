"""Games in Redis: a snapshot and a log each, changed only together."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Final, NamedTuple

from president.v1.platform_service_pb2 import FeedEntry
from president_service.convert.events import last_sequence
from president_service.errors import game_corrupt, game_not_found
from president_service.schema.store_pb2 import Commit, FeedItem, Receipt, Snapshot
from president_service.store import formats
from president_service.store.index import index_entries
from president_service.store.keys import Keys, shard_of
from president_service.store.link import Link
from president_service.store.script import Script

_COMMIT: Final = Script("commit")
_REMOVE: Final = Script("remove")
_KEEP_RECEIPT: Final = Script("keep_receipt")
_READ_LOG: Final = Script("read_log")
_LOG_PAGE_BYTES: Final = 32 * 1024
"""A page ends with the commit that passes this, which keeps the work on one page to a few milliseconds."""


class LogPage(NamedTuple):
    commits: list[Commit]
    size: int


class GameStore:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys
        self._addresses = lru_cache(maxsize=4096)(self._find_addresses)

    async def load(self, game_id: str) -> Snapshot:
        return _snapshot(game_id, await self._link.send("HGET", self._keys.game(game_id), "snapshot"))

    async def load_with_receipt(self, game_id: str, receipt_name: str) -> tuple[Snapshot, Receipt | None]:
        snapshot, receipt = await self._link.send("HMGET", self._keys.game(game_id), "snapshot", receipt_name)
        return _snapshot(game_id, snapshot), None if receipt is None else formats.parse(Receipt, receipt)

    async def read_log(self, game_id: str, after: int, through: int, limit: int) -> LogPage:
        """Up to `limit` commits, from the one that holds event `after + 1` to the one that ends with `through`."""
        entries = await _READ_LOG.run(
            self._link, (self._keys.log(game_id),), after + 1, through, limit, _LOG_PAGE_BYTES
        )
        commits = [formats.decode(Commit, entry) for entry in entries]
        has_gap = any(later.parent != earlier.id for earlier, later in pairwise(commits))
        if has_gap or not all(commit.events for commit in commits):
            raise game_corrupt()
        return LogPage(commits, sum(map(len, entries)))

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
        shared, format_number = snapshot.shared, formats.format_for(snapshot, commit)
        newest = commit if commit.events else edits[-1]
        newest.id = commit.id
        changes_index = commit.changes_seats or commit.ends_game or not commit.parent or edits
        stored = await _COMMIT.run(
            self._link,
            *self._addresses(shared.game_id),
            commit.parent,
            commit.id,
            shared.sequence,
            formats.encode(newest, format_number),
            formats.encode(snapshot, format_number),
            due_ms,
            index_entries(snapshot) if changes_index else "",
            *((receipt[0], receipt[1].SerializeToString()) if receipt else ("", "")),
            len(feed),
            *(formats.encode(FeedItem(entry=entry), format_number) for entry in feed),
            *(part for edit in edits for part in (last_sequence(edit), edit.SerializeToString())),
        )
        return bool(stored)

    async def keep_receipt(self, game_id: str, name: str, receipt: Receipt) -> None:
        await _KEEP_RECEIPT.run(self._link, (self._keys.game(game_id),), name, receipt.SerializeToString())

    async def remove(self, game_id: str, last_commit: Commit, ending: FeedEntry | None) -> bool:
        """False if another commit got there first. A game that was already over has no `ending` to announce."""
        # The end of a game is the same in every format.
        announcement = (
            (formats.encode(last_commit, 1), formats.encode(FeedItem(entry=ending), 1)) if ending else ("", "")
        )
        return bool(await _REMOVE.run(self._link, *self._addresses(game_id), last_commit.parent, *announcement))

    async def purge(self, game_id: str) -> None:
        """Removes whatever is left of a game that cannot be read."""
        await self.remove(game_id, Commit(), None)

    def _find_addresses(self, game_id: str) -> tuple[tuple[str, ...], str, str]:
        """The keys and the first arguments, which both scripts share."""
        keys, shard = self._keys, shard_of(game_id)
        own = (keys.game(game_id), keys.log(game_id), keys.due(shard), keys.index(shard), keys.feed(shard))
        return own, game_id, keys.channel(game_id)


def _snapshot(game_id: str, data: bytes | None) -> Snapshot:
    if data is None:
        raise game_not_found()
    return formats.decode_snapshot(game_id, data)
