"""Gives a person one seat at a time among quick matches, even if their calls race on two replicas.

A call holds the person's ticket from before it looks at their current seat until its own commit is done.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Final

from president_service.errors import ApiError, Fault, StoreUnavailable
from president_service.game import lobby
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.limits.refusals import limited
from president_service.runtime.games import Games, Outcome
from president_service.schema.store_pb2 import Occupant, Snapshot
from president_service.store.tickets import Ticket

_PATIENCE_SECONDS: Final = 5


class Search:
    """One call's search for a seat."""

    def __init__(self, games: Games, ticket: Ticket | None, person: str, current: str) -> None:
        self._games = games
        self._ticket = ticket
        self._person = person
        self.game_id = current
        """The game in which the person last asked for a seat."""
        self.has_aimed = False

    async def keep_or_leave(self, is_wanted: Callable[[StoredGame], bool]) -> Outcome | None:
        """The person's current seat, if it is wanted. Otherwise they leave it, or get ALREADY_PLAYING."""

        def decide(change: Change) -> None:
            if not (own := _seat_that_counts(change, self._person)):
                return
            if is_wanted(change):
                change.grant(own)
            elif change.is_waiting:
                lobby.leave(change, own)
            else:
                message = f"this person is playing in the game {change.game_id}: finish or leave that first"
                raise ApiError(Fault.ALREADY_PLAYING, message, game_id=change.game_id)

        if not (self._person and self.game_id):
            return None
        try:
            outcome = await self._games.change(self.game_id, decide)
        except ApiError as error:
            if error.reason in (Fault.GAME_NOT_FOUND, Fault.GAME_CORRUPT):
                return None
            raise
        return outcome if outcome.grants else None

    async def give_up(self) -> None:
        def decide(change: Change) -> None:
            if own := _seat_that_counts(change, self._person):
                lobby.leave(change, own)

        await self._games.change(self.game_id, decide)

    async def aim_at(self, game_id: str) -> None:
        """Call it before each commit that may seat the person."""
        if self._ticket and self._person:
            self.game_id, self.has_aimed = game_id, True
            await self._ticket.point_to(game_id)


class OneSeat:
    def __init__(self, games: Games, new_ticket: Callable[[str, str], Ticket]) -> None:
        self._games = games
        self._new_ticket = new_ticket

    @asynccontextmanager
    async def search(self, match: Snapshot, person: str, request: str = "") -> AsyncIterator[Search]:
        """`match` is a quick match or its plan. Calls with no person take turns only if they repeat one `request`."""
        if not (person or request):
            yield Search(self._games, None, "", "")
            return
        ticket = self._new_ticket(person, _purpose(match)) if person else self._new_ticket(request, "request")
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                search = Search(self._games, ticket, person, await ticket.take())
        except TimeoutError:
            message = "another call is still finding this person a seat; send the same request again"
            raise limited("quick_match", message, 1, Fault.OVERLOADED) from None
        # If the store fails or the call is cancelled, a commit may still be on its way, so the lease stays.
        try:
            yield search
        except ApiError as error:
            if not isinstance(error, StoreUnavailable):
                with suppress(StoreUnavailable):
                    await ticket.release()
            raise
        if await ticket.release() != search.game_id and search.has_aimed:
            await self._yield_to_later_call(search, ticket)

    async def _yield_to_later_call(self, search: Search, ticket: Ticket) -> None:
        """This call stalled past its lease, so a later one may have seated the person elsewhere."""
        has_moved = await ticket.take() != search.game_id
        if has_moved:
            await search.give_up()
        await ticket.release()
        if has_moved:
            raise StoreUnavailable("this call took too long to find a seat; try again")


def _seat_that_counts(game: StoredGame, person: str) -> Occupant | None:
    """A person may play any number of slow matches at once."""
    return game.occupant_who_is(person) if game.is_waiting or (game.turn and game.snapshot.is_live) else None


def _purpose(match: Snapshot) -> str:
    """Matches with the same purpose share a ticket. Slow matches, and a key's pools, each have their own."""
    if not match.is_live:
        return f"pool {match.pool_id}"
    return f"key {match.pool}" if match.made_by_key and not match.shared.queue else "live"
