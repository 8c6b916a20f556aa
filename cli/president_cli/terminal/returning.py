"""Finds a seat that the user has already: one of a guest's, which the server knows, or a saved one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from president.v1.game_pb2 import GAME_STATUS_PLAYING, GAME_STATUS_WAITING
from president_cli.connection import NoServer, Server, connect
from president_cli.terminal.arrival import Arrival
from president_cli.terminal.claims import Claim
from president_cli.terminal.guests import Guest, GuestLocks, saved_guests
from president_cli.terminal.seats import Seat, saved_seats
from president_client import Client, Refused


def own_seat(
    claim: Claim, locks: GuestLocks, with_flags: Callable[[Server], Server], only_on: Server | None
) -> Arrival | None:
    """The latest seat that fits the claim. One that is open in another terminal comes last.

    `with_flags` applies the command line to a saved server. A guest's token goes to no server but their own.
    """
    in_use = None
    for kept in _latest_first():
        if isinstance(kept, Seat):
            if claim.is_for(kept.game_id) and claim.is_by(kept.name):
                return _back_to(claim, replace(kept, server=with_flags(kept.server)))
        elif (claim.resume or not claim.user_token) and (not only_on or kept.is_on(only_on)):
            guest = replace(kept, server=with_flags(kept.server))
            if seat := _seat_of(guest, claim):
                with suppress(OSError):
                    if not locks.take(guest.server, guest.number):
                        in_use = in_use or _back_to(claim, seat, guest)
                        continue
                return _back_to(claim, seat, guest)
    # With an invite code, a second terminal is a second player.
    return None if claim.invite_code else in_use


def seat_in(client: Client, guest: Guest, game_id: str) -> Seat | None:
    """The seat that the guest has or is promised."""
    as_guest = client.with_options(token=guest.token)
    with suppress(Refused):
        issued = as_guest.issue_credential(game_id=game_id).credential
        player = as_guest.get_game(game_id=game_id).game.players[issued.player - 1]
        return Seat(guest.server, game_id, player.newcomer.name or player.name, issued.token)
    return None


def _latest_first() -> list[Seat | Guest]:
    kept: list[tuple[int, Seat | Guest]] = [*saved_seats(), *saved_guests()]
    return [each for _, each in sorted(kept, key=lambda timed: (not timed[1].game_id, -timed[0]))]


def _seat_of(guest: Guest, claim: Claim) -> Seat | None:
    try:
        client = connect(guest.server)
    except NoServer:
        if guest.game_id and claim.is_for(guest.game_id):
            raise
        return None
    with client:
        found = (seat_in(client, guest, game_id) for game_id in _games_of(client, guest) if claim.is_for(game_id))
        return next((seat for seat in found if seat and claim.is_by(seat.name)), None)


def _games_of(client: Client, guest: Guest) -> Iterator[str]:
    """The guest's last game, which may have ended since, and then their unfinished games."""
    if guest.game_id:
        yield guest.game_id
    as_guest = client.with_options(token=guest.token)
    with suppress(Refused):
        for status in GAME_STATUS_PLAYING, GAME_STATUS_WAITING:
            page = as_guest.list_my_games(status=status)
            yield from (game.game_id for game in page.games)
            while page.next_page_token:
                page = as_guest.list_my_games(status=status, page_token=page.next_page_token)
                yield from (game.game_id for game in page.games)


def _back_to(claim: Claim, seat: Seat, guest: Guest | None = None) -> Arrival:
    other = " To take another, give another --name." if claim.invite_code else ""
    return Arrival(seat, guest, note=f"Going back to your seat{seat.name and ' as '}{seat.name}.{other}")
