"""Seats strangers together: each exactly once, whichever replicas they call.

A pool and its games are in different shards, so no atomic step spans both. The pool keeps a place for a person at a
table, and they take it by an ordinary commit, which checks everything again. Each commit then updates the pool.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Final
from weakref import WeakValueDictionary

from president.v1.game_pb2 import PLAYER_KIND_PERSON
from president_engine.moves import NOBODY
from president_service.errors import ApiError, Fault, StoreUnavailable
from president_service.game import codes, joining, lobby
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.matching.one_seat import OneSeat
from president_service.runtime.games import Games, IdempotencyKey, Outcome
from president_service.schema.store_pb2 import Commit, Occupant, Snapshot
from president_service.store.pools import Pools, Table

_MISFITS: Final = (Fault.GAME_FULL, Fault.NOT_ALLOWED, Fault.TOO_MANY_SEAT_CHANGES)
"""The refusals that send a person on to another table."""


@dataclass(frozen=True)
class Request:
    plan: Snapshot
    """The game that everyone in the pool has asked for, with this caller's `party_size`."""
    person: Occupant
    key: IdempotencyKey | None
    within_limits: Callable[[Table], AbstractAsyncContextManager[object]]
    """Goes around each commit, and raises if the caller may not create or join one more game."""
    may_get_kept_seat: bool
    """Whether the caller may have the credential of a seat that the person has already, and so a repeat may too."""


class QuickMatch:
    def __init__(self, games: Games, pools: Pools, one_seat: OneSeat) -> None:
        self.one_seat = one_seat
        self.waiting = pools.waiting
        self._games = games
        self._pools = pools
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._tasks: set[asyncio.Task[None]] = set()

    async def seat(self, request: Request) -> Outcome:
        plan, key = request.plan, request.key
        name = key.receipt_name if key else ""
        async with self.one_seat.search(plan, request.person.person, name) as search:
            earlier = key and await self._pools.table_of(plan.pool_id, name)
            if key and earlier and (repeat := await self._games.recall(earlier, key)):
                return repeat
            if kept := await search.keep_or_leave(partial(_is_same_match, plan)):
                if key and request.may_get_kept_seat:
                    await self._games.remember(kept, key)
                    await self._pools.note_table(plan.pool_id, name, kept.game.game_id)
                return kept
            tried: list[str] = []
            while True:
                table, person = Table(codes.new_game_id(), is_new=True), deepcopy(request.person)
                person.id = codes.new_token_epoch()
                if not plan.shared.party_size:
                    table = await self._pools.choose(plan, person, tried, table.game_id)
                noted = [self._pools.note_table(plan.pool_id, name, table.game_id)] if key else []
                await asyncio.gather(search.aim_at(table.game_id), *noted)
                if outcome := await self._try_table(request, table, person):
                    return outcome
                tried.append(table.game_id)

    def note_commit(self, game: StoredGame, commit: Commit) -> None:
        """Keeps the pool up to date. If this process dies first, the next person who is sent to the table does."""
        is_news = commit.changes_seats or commit.ends_game
        if is_news and game.snapshot.pool_id and (not game.state or _starts_game(commit)):
            self._in_background(self._pools.update(game.snapshot))

    def note_closed_stream(self, game_id: str) -> None:
        """A table also checks on its players before it starts, which covers a stream whose process has died."""
        if (game := self._games.cached(game_id)) and game.is_waiting and game.snapshot.is_live:
            self._in_background(self._games.change(game_id, lobby.check_on_players))

    async def _try_table(self, request: Request, table: Table, person: Occupant) -> Outcome | None:
        pool_id, game_id = request.plan.pool_id, table.game_id
        try:
            # A process seats one person at a table at a time, since their commits could only conflict.
            async with request.within_limits(table), self._turns.setdefault(game_id, asyncio.Lock()):
                if table.is_new and not self._games.cached(game_id):
                    opened = await self._games.create(
                        game_id, partial(_open, game_id, request.plan, person), request.key
                    )
                    if opened.grants:
                        return opened
                return await self._games.change(game_id, partial(_sit, person), request.key)
        except StoreUnavailable:
            raise
        except ApiError as error:
            if error.reason in (Fault.GAME_NOT_FOUND, Fault.GAME_CORRUPT):
                await self._pools.drop(pool_id, game_id)
            elif error.reason in _MISFITS and (game := self._games.cached(game_id)):
                await self._pools.update(game.snapshot, without=person.id)
            else:
                await self._pools.give_up_place(pool_id, game_id, person.id)
                raise
        return None

    def _in_background(self, work: Coroutine[Any, Any, object]) -> None:
        async def run() -> None:
            with suppress(ApiError):
                await work

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.remove)


def _is_same_match(plan: Snapshot, game: StoredGame) -> bool:
    """Someone who waits alone, and then asks for a party, needs a new table."""
    queue, party_size = plan.shared.queue, plan.shared.party_size
    is_same = game.snapshot.pool_id == plan.pool_id or (bool(queue) and game.snapshot.shared.queue == queue)
    return is_same and (not game.is_waiting or party_size in (0, game.snapshot.party_size))


def _starts_game(commit: Commit) -> bool:
    return any(logged.shared.HasField("game_started") for logged in commit.events)


def _open(game_id: str, plan: Snapshot, person: Occupant, change: Change) -> None:
    plan = deepcopy(plan)
    plan.shared.game_id, plan.host_key = game_id, codes.new_key()
    plan.occupants.append(person)
    plan.occupants[0].player = player = lobby.open_seat(StoredGame(plan))
    plan.seats[player - 1].kind = PLAYER_KIND_PERSON
    lobby.create(change, plan)


def _sit(person: Occupant, change: Change) -> None:
    if not change.is_waiting:
        raise ApiError(Fault.GAME_FULL, "the table has closed")
    if own := change.occupant_who_is(person.person):
        change.grant(own)
    else:
        joining.check_may_return(change, person.person)
        joining.join(change, person, NOBODY, by_key=False)
