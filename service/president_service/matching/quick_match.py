"""Seats strangers together: each exactly once, whichever replicas they call.

A pool fills one lobby at a time, and a seat is taken by an ordinary commit. Each request is assigned a lobby in Redis
before it tries to join, and gets another only if that lobby closed without it. So a retry goes to the same lobby,
which has its idempotency record.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from copy import deepcopy
from functools import partial
from typing import Final
from weakref import WeakValueDictionary

from president.v1.game_pb2 import PLAYER_KIND_PERSON
from president_engine.moves import NOBODY
from president_service import limits
from president_service.errors import ApiError, Fault, StoreUnavailable
from president_service.game import codes, joining, lobby, strangers
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.limits.refusals import limited
from president_service.runtime.games import Games, IdempotencyKey, Outcome
from president_service.schema.store_pb2 import Occupant, Snapshot
from president_service.store.pools import Pools

_PATIENCE_SECONDS: Final = 5


class QuickMatch:
    def __init__(self, games: Games, pools: Pools) -> None:
        self._games = games
        self._pools = pools
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def seat(
        self,
        pool_id: str,
        plan: Snapshot,
        person: Occupant,
        key: IdempotencyKey | None,
        pay_for_lobby: Callable[[], Awaitable[None]],
    ) -> Outcome:
        """`plan` is the game that everyone in this pool has asked for."""
        closed, request = "", key.receipt_name if key else ""
        async with self._turn_in(pool_id):
            while True:
                game_id, is_new = await self._pools.find_lobby(pool_id, request, closed, codes.new_game_id())
                if is_new:
                    await pay_for_lobby()
                try:
                    if is_new and (outcome := await self._create(pool_id, game_id, plan, person, key)).grants:
                        return outcome
                    if (outcome := await self._join(game_id, person, key)).grants:
                        return outcome
                except ApiError as error:
                    if error.reason not in (Fault.GAME_NOT_FOUND, Fault.GAME_CORRUPT):
                        raise
                closed = game_id

    @asynccontextmanager
    async def _turn_in(self, pool_id: str) -> AsyncIterator[None]:
        """A process seats one caller of a pool at a time, since their commits could only conflict."""
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS) as patience, self._turns.setdefault(pool_id, asyncio.Lock()):
                # Restart the timeout, or behind a long queue every caller would time out just after getting the lock.
                patience.reschedule(asyncio.get_running_loop().time() + _PATIENCE_SECONDS)
                yield
        except TimeoutError:
            raise limited(
                "quick_match", "this pool is too busy; send the same request again", 1, Fault.OVERLOADED
            ) from None

    async def _create(
        self, pool_id: str, game_id: str, plan: Snapshot, person: Occupant, key: IdempotencyKey | None
    ) -> Outcome:
        """The outcome has no grant if another caller created the lobby first."""
        outcome = await self._games.create(game_id, partial(_open, game_id, plan, person), key)
        with suppress(StoreUnavailable):
            await self._pools.note_created(pool_id, game_id)
        return outcome

    async def _join(self, game_id: str, person: Occupant, key: IdempotencyKey | None) -> Outcome:
        """The outcome has no grant if the lobby has closed."""
        outcome = await self._games.change(game_id, partial(_sit, person), key)
        if key and outcome.grants and not (outcome.changed or outcome.is_repeat):
            await self._games.remember(outcome, key)
        return outcome


def _open(game_id: str, plan: Snapshot, person: Occupant, change: Change) -> None:
    plan = deepcopy(plan)
    plan.shared.game_id, plan.host_key = game_id, codes.new_key()
    plan.occupants.append(person)
    plan.occupants[0].player = player = lobby.open_seat(StoredGame(plan))
    plan.seats[player - 1].kind = PLAYER_KIND_PERSON
    lobby.create(change, plan)


def _sit(person: Occupant, change: Change) -> None:
    if not change.is_waiting:
        return
    if own := change.occupant_who_is(person.person):
        change.grant(own)
        return
    if strangers.would_crowd(change, lobby.open_seat(change), person.address):
        return
    joining.check_may_return(change, person.person)
    joining.join(change, person, NOBODY, by_key=False)
    # Start early if joins and leaves have made the log too long. Refusing the join would block the whole pool.
    if change.is_waiting and change.sequence > limits.SEAT_CHANGES:
        lobby.start_when_due(change)
