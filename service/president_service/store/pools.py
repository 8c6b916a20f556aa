"""Quick match in Redis: each pool's waiting tables, and which table each request went to."""

from collections.abc import Iterable
from typing import Any, Final, NamedTuple

import orjson

from president.v1.game_pb2 import GAME_STATUS_WAITING, PLAYER_KIND_BOT
from president_service import limits
from president_service.schema.store_pb2 import Occupant, Snapshot
from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_POOL: Final = Script("pool")
_REQUEST_MS: Final = round(limits.START_AFTER.total_seconds() * 1000)
_AFTER_ANY_SEQUENCE: Final = 2**31
_CLOSED: Final = {"seats": 0, "capacity": 0}


class Table(NamedTuple):
    game_id: str
    is_new: bool
    """Whether it may still have to be created. If false, a missing game is gone for good."""


class Pools:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def choose(self, plan: Snapshot, person: Occupant, tried: Iterable[str], new_id: str) -> Table:
        """Keeps a place for the person, under a lease, at the oldest table that fits or at a new one."""
        game_id, is_new = await self._run(
            plan.pool_id, "choose", person=_described(person), tried=" ".join(tried), new_id=new_id, **_sizes(plan)
        )
        return Table(game_id.decode(), bool(is_new))

    async def update(self, game: Snapshot, without: str = "") -> None:
        """Tells the pool who is at a table now. `without` is the id of an occupant whose place is no longer kept."""
        shared, is_waiting = game.shared, game.shared.status == GAME_STATUS_WAITING
        people = [_described(game.occupants[seat.occupant - 1]) for seat in game.seats if seat.occupant and is_waiting]
        summary = {"sequence": shared.sequence, "people": people, "wait_ends_ms": game.move_due_ms * is_waiting}
        sizes = _sizes(game) if is_waiting and not shared.party_size else _CLOSED
        await self._run(game.pool_id, "update", id=shared.game_id, without=without, **summary, **sizes)

    async def give_up_place(self, pool_id: str, game_id: str, occupant_id: str) -> None:
        await self._run(pool_id, "update", id=game_id, without=occupant_id, sequence=0)

    async def drop(self, pool_id: str, game_id: str) -> None:
        """For a game that is gone or damaged."""
        await self._run(pool_id, "update", id=game_id, without="", sequence=_AFTER_ANY_SEQUENCE, people=[], **_CLOSED)

    async def waiting(self, pool_id: str) -> int:
        return int(await self._run(pool_id, "count"))

    async def table_of(self, pool_id: str, request: str) -> str:
        """The last table that a request was sent to, if any. That game has its idempotency record."""
        return str((await self._link.send("GET", self._keys.pool(pool_id, request)) or b"").decode(errors="replace"))

    async def note_table(self, pool_id: str, request: str, game_id: str) -> None:
        await self._link.send("SET", self._keys.pool(pool_id, request), game_id, "PX", _REQUEST_MS)

    async def _run(self, pool_id: str, function: str, **argument: object) -> Any:
        keys = [self._keys.pool(pool_id, part) for part in ("summaries", "with_room", "expiries")]
        return await _POOL.run(self._link, keys, function, orjson.dumps(argument))


def _sizes(game: Snapshot) -> dict[str, int]:
    return {"seats": len(game.seats), "capacity": sum(seat.kind != PLAYER_KIND_BOT for seat in game.seats)}


def _described(person: Occupant) -> dict[str, str]:
    """`name` is searched for in the others' `avoid`, so it is never empty."""
    return {
        "id": person.id,
        "name": person.person_id or "?",
        "avoid": " ".join(person.avoid),
        "address": person.address,
    }
