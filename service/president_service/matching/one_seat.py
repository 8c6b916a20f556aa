"""Gives a person one seat at a time among quick matches, even if their calls race on two replicas.

A call holds the person's ticket from before it looks at their current seat until its own commit is done.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from typing import Final

from president_service.errors import ApiError, Fault, StoreUnavailable
from president_service.game import lobby
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.limits.refusals import limited
from president_service.runtime.games import Decision, Games, Outcome
from president_service.schema.store_pb2 import Occupant, Snapshot
from president_service.store.tickets import Ticket

GONE: Final = (Fault.GAME_NOT_FOUND, Fault.GAME_CORRUPT)
_PATIENCE_SECONDS: Final = 5
_TOO_SLOW: Final = "this call took too long to find a seat; try again"


class Search:
    """One call's search for a seat. Call `look` first, and then `move_to` before each commit that may give one."""

    def __init__(self, games: Games, ticket: Ticket | None, person: str) -> None:
        self._games = games
        self._ticket = ticket
        self._person = person
        self._game_id = ""
        """The game in which the person last asked for a seat."""
        self._has_moved = False
        self.table_to_leave = ""
        """Where the person waits now, if they want to wait elsewhere."""

    async def look(self, keeps: Callable[[Change, Occupant], bool]) -> Outcome | None:
        """The person's current seat, if `keeps` says that it will do. Raises if they play in another live match."""

        def decide(change: Change) -> None:
            self.table_to_leave = ""
            if own := _seat_that_counts(change, self._person):
                if keeps(change, own):
                    change.grant(own)
                else:
                    _refuse_if_playing(change)
                    self.table_to_leave = change.game_id

        outcome = await self._change(decide) if self._person else None
        return outcome if outcome and outcome.grants else None

    async def move_to(self, game_id: str) -> None:
        """Gives up the seat that the person waits in, so make every check that may refuse them first."""
        if self.table_to_leave:
            await self._change(self._leave_waiting_table)
        self._game_id, self._has_moved, self.table_to_leave = game_id, True, ""
        if self._ticket and not await self._ticket.renew(game_id if self._person else ""):
            raise StoreUnavailable(_TOO_SLOW)

    @asynccontextmanager
    async def holding_ticket(self) -> AsyncIterator["Search"]:
        if not (ticket := self._ticket):
            yield self
            return
        try:
            self._game_id = await _take(ticket)
            yield self
        except (ApiError, asyncio.CancelledError) as error:
            # If the store has failed, a commit may still be on its way, so the lease stays.
            if not (self._has_moved and isinstance(error, StoreUnavailable)):
                with suppress(ApiError):
                    if self._has_moved:
                        await self._change(lambda _: None)  # Redis answers this after any commit that was sent.
                    await ticket.release()
            raise
        if not await ticket.release() and self._has_moved and self._person:
            await self._yield_to_later_call(ticket)

    async def _yield_to_later_call(self, ticket: Ticket) -> None:
        """This call stalled past its lease, so a later one may have seated the person elsewhere."""
        if is_elsewhere := await _take(ticket) != self._game_id:
            await self._change(self._leave)
        await ticket.release()
        if is_elsewhere:
            raise StoreUnavailable(_TOO_SLOW)

    def _leave_waiting_table(self, change: Change) -> None:
        if _seat_that_counts(change, self._person):
            _refuse_if_playing(change)
            self._leave(change)

    def _leave(self, change: Change) -> None:
        if own := _seat_that_counts(change, self._person):
            lobby.leave(change, own)

    async def _change(self, decide: Decision) -> Outcome | None:
        try:
            return await self._games.change(self._game_id, decide) if self._game_id else None
        except ApiError as error:
            if error.reason in GONE:
                return None
            raise


class OneSeat:
    def __init__(self, games: Games, new_ticket: Callable[[str, str], Ticket]) -> None:
        self._games = games
        self._new_ticket = new_ticket

    def search(self, match: Snapshot, person: str, request: str = "") -> AbstractAsyncContextManager[Search]:
        """`match` is a quick match or its plan. Calls with no person take turns only if they repeat one `request`."""
        owner, purpose = (person, _purpose(match)) if person else (request, "request")
        return Search(self._games, self._new_ticket(owner, purpose) if owner else None, person).holding_ticket()


async def _take(ticket: Ticket) -> str:
    if (game_id := await ticket.take(_PATIENCE_SECONDS)) is None:
        message = "another call is still finding this person a seat; send the same request again"
        raise limited("quick_match", message, 1, Fault.OVERLOADED)
    return game_id


def _refuse_if_playing(game: StoredGame) -> None:
    if not game.is_waiting:
        message = f"this person is playing in the game {game.game_id}: finish or leave that first"
        raise ApiError(Fault.ALREADY_PLAYING, message, game_id=game.game_id)


def _seat_that_counts(game: StoredGame, person: str) -> Occupant | None:
    """A person may play any number of slow matches at once."""
    return game.occupant_who_is(person) if game.is_waiting or (game.turn and game.snapshot.is_live) else None


def _purpose(match: Snapshot) -> str:
    """Matches with the same purpose share a ticket. Slow matches, and a key's pools, each have their own."""
    if not match.is_live:
        return f"pool {match.pool_id}"
    return f"key {match.pool}" if match.made_by_key and not match.shared.queue else "live"
