"""The only way that a game changes: load, decide, commit, and on a lost race, again."""

import asyncio
import random
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias

from president.store.v1.store_pb2 import Commit, Grant, Receipt, Snapshot
from president_engine.refusals import Refusal
from president_service import metrics
from president_service.convert.events import last_sequence
from president_service.errors import ApiError, Fault, StoreUnavailable, game_corrupt
from president_service.logs import log
from president_service.store.games import GameStore
from president_service.table import clock
from president_service.table.change import Change
from president_service.table.table import Table

Decision: TypeAlias = Callable[[Change], None]
"""Alters a change, or raises a refusal. It may run several times, so it must touch nothing else."""

_ATTEMPTS: Final = 40
_REMEMBERED_TABLES: Final = 4096
_LOG_PAGE: Final = 200


@dataclass(slots=True)
class Once:
    """Makes a change happen once, however often it is asked for."""

    receipt_name: str
    fingerprint: bytes


@dataclass(slots=True)
class Outcome:
    table: Table
    grants: Sequence[Grant]
    changed: bool
    is_repeat: bool = False
    """Whether the answer came from a receipt."""


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Games:
    def __init__(self, store: GameStore, lifetimes: clock.Lifetimes) -> None:
        self._store = store
        self._lifetimes = lifetimes
        self._remembered: OrderedDict[str, Table] = OrderedDict()
        self.listeners: list[Callable[[Table, Commit], None]] = []
        """Told of each commit that this process has stored."""

    async def load(self, game_id: str) -> Table:
        """The game as Redis has it now."""
        return self._read(await self._store.load(game_id))

    def remembered(self, game_id: str) -> Table | None:
        """The game as this process last saw it, which may be out of date."""
        return self._remembered.get(game_id)

    async def history(self, table: Table, after: int) -> AsyncIterator[list[Commit]]:
        """Pages of the commits that lead from sequence `after` up to `table`."""
        while after < table.sequence:
            commits = await self._store.read_log(table.game_id, after, table.sequence, _LOG_PAGE)
            if not commits or commits[0].first_sequence > after + 1:
                # The game was removed, or a failover took it back, since it was loaded. Otherwise its log is damaged.
                moved_on = (await self.load(table.game_id)).snapshot.commit_id != table.snapshot.commit_id
                raise StoreUnavailable("the game changed while it was read; try again") if moved_on else game_corrupt()
            yield commits
            after = last_sequence(commits[-1])

    async def create(self, game_id: str, decide: Decision, once: Once | None = None) -> Outcome:
        """Has `decide` fill a blank table. If the game exists already, it is left as it is."""
        change = Change(Table(Snapshot()), now_ms())
        decide(change)
        if await self._commit(change, once):
            return Outcome(change, change.grants, changed=True)
        return await self.change(game_id, lambda _: None, once)

    async def change(self, game_id: str, decide: Decision, once: Once | None = None) -> Outcome:
        if once is None and (table := self._remembered.get(game_id)):
            # This saves a trip to Redis. It is believed only if it leads to a commit, whose parent Redis checks.
            change = Change(table, now_ms())
            if _leads_to_commit(decide, change) and await self._commit(change, None):
                return Outcome(change, change.grants, changed=True)

        for attempt in range(_ATTEMPTS):
            table, receipt = await self._load_with_receipt(game_id, once)
            if receipt:
                return Outcome(table, receipt.grants, changed=False, is_repeat=True)
            change = Change(table, now_ms())
            decide(change)
            if change.is_empty:
                return Outcome(table, change.grants, changed=False)
            if await self._commit(change, once):
                return Outcome(change, change.grants, changed=True)
            await asyncio.sleep(random.uniform(0, attempt / 1000))
        raise StoreUnavailable("the game is changing too fast for this call to get in; try again")

    async def purge(self, game_id: str) -> None:
        self._remembered.pop(game_id, None)
        await self._store.purge(game_id)

    async def clear_remains(self, game_id: str) -> None:
        """For a game whose snapshot has gone, as by eviction. A game created since under the same id is safe."""
        self._remembered.pop(game_id, None)
        await self._store.remove(game_id, Commit(parent=b"none"), None)

    async def _load_with_receipt(self, game_id: str, once: Once | None) -> tuple[Table, Receipt | None]:
        if once is None:
            return await self.load(game_id), None
        snapshot, receipt = await self._store.load_with_receipt(game_id, once.receipt_name)
        if receipt and receipt.fingerprint != once.fingerprint:
            raise ApiError(Fault.REQUEST_ID_REUSED, "this request_id was used for another request: make a new one")
        return self._read(snapshot), receipt

    async def _commit(self, change: Change, once: Once | None) -> bool:
        if change.commit.removes_game:
            self._remembered.pop(change.game_id, None)
            stored = await self._store.remove(change.game_id, change.commit, next(iter(change.feed), None))
        else:
            clock.set_due_times(change, self._lifetimes)
            receipt = (once.receipt_name, Receipt(fingerprint=once.fingerprint, grants=change.grants)) if once else None
            stored = await self._store.commit(
                change.snapshot, change.commit, change.feed, clock.next_due_ms(change), receipt
            )
        if stored:
            self._announce(change)
        else:
            metrics.CONFLICTS.inc()
        return stored

    def _announce(self, change: Change) -> None:
        table = Table(change.snapshot, change.state)
        if not change.commit.removes_game:
            self._remember(table)
        if not change.commit.parent:
            log.info("game_created", game_id=table.game_id, preset=table.snapshot.facts.preset)
        if change.commit.ends_game:
            log.info("game_ended", game_id=table.game_id, deals=len(table.snapshot.facts.results))
        if change.commit.events:
            for listener in self.listeners:
                listener(table, change.commit)

    def _read(self, snapshot: Snapshot) -> Table:
        known = self._remembered.get(snapshot.facts.game_id)
        if known and known.snapshot == snapshot:
            return known
        try:
            table = Table.from_snapshot(snapshot)
        except (ApiError, Refusal, LookupError):
            raise game_corrupt() from None
        self._remember(table)
        return table

    def _remember(self, table: Table) -> None:
        game_id = table.game_id
        self._remembered[game_id] = table
        self._remembered.move_to_end(game_id)
        if len(self._remembered) > _REMEMBERED_TABLES:
            self._remembered.popitem(last=False)


def _leads_to_commit(decide: Decision, change: Change) -> bool:
    try:
        decide(change)
    except (ApiError, Refusal):
        return False
    return not change.is_empty
