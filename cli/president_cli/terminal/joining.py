"""Getting a seat: creating a game, joining one, or finding a seat again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

import grpc

from president.v1 import game_service_pb2 as api
from president.v1.game_pb2 import Game
from president_cli.terminal.claims import Claim
from president_cli.terminal.seats import NoSeat, Seat, Server, saved_seats
from president_client import Client, PresidentError, Refused, Unavailable

_PATIENCE: Final = 60
_HOW_TO_SIGN_IN: Final = " (give the key with --api-key, or a user's JWT with --token)"


class Arrival(NamedTuple):
    seat: Seat
    from_the_start: bool = False
    """Whether to narrate the game from its first event. Someone who arrives mid-game sees only its current state."""
    note: str = ""


def connect(server: Server) -> Client:
    """Fails at once if nothing answers, since a wrong address is likelier than a short outage."""
    try:
        roots = Path(server.tls_ca).read_bytes() if server.tls_ca else None
    except OSError as error:
        raise NoSeat(f"cannot read {server.tls_ca}: {error.strerror}") from None
    tls = grpc.ssl_channel_credentials(roots) if server.tls else None
    client = Client(f"dns:///{server.address}", tls=tls, patience=_PATIENCE)
    try:
        client.with_options(patience=0).list_presets()
    except PresidentError as error:
        client.close()
        advice = (
            "check that it speaks TLS, and that --tls-ca or the system trusts its certificate"
            if server.tls
            else "start one with `president serve`, or give its gRPC address with --grpc (grpcs://… for TLS)"
        )
        cause = advice if isinstance(error, Unavailable) else error.message
        raise NoSeat(f"no game server answers at {server.address}: {cause}") from None
    return client


def create(client: Client, server: Server, request: api.CreateGameRequest) -> Arrival:
    with _explaining("create the game", _HOW_TO_SIGN_IN):
        created = client.send(request)
    return _arrival(server, created.game, created.credentials[0], created.host_token)


def quick_join(client: Client, server: Server, request: api.QuickJoinRequest) -> Arrival:
    with _explaining("find a game", _HOW_TO_SIGN_IN):
        joined = client.send(request)
    return _arrival(server, joined.game, joined.credential)


def rematch(client: Client, seat: Seat) -> Arrival:
    """Joins the rematch. The host token is kept, since it is valid there too."""
    with _explaining("play again"):
        joined = client.with_options(token=seat.token).rematch(game_id=seat.game_id)
    return _arrival(seat.server, joined.game, joined.credential, seat.host_token)


def enter(client: Client, server: Server, claim: Claim) -> Arrival:
    """Goes back to a seat, takes a new one, or else watches."""
    client = client.with_options(token=claim.jwt)
    with _explaining("join"):
        if claim.is_by_code_alone:
            claim = replace(claim, game_id=client.get_invite(invite_code=claim.invite_code).game.game_id)
        # Only the server knows which seat is a user's.
        if (claim.resume or not claim.jwt) and (saved := claim.saved_seat()):
            other = " To take another, give another --name." if claim.invite_code else ""
            note = f"Going back to your seat{saved.name and ' as '}{saved.name}.{other}"
            return Arrival(replace(saved, server=server), note=note)
        if claim.invite_code and not claim.seat_token:
            return _join(client, server, claim)
        if claim.jwt:
            return _return_or_watch(client, server, claim.game_id)
    return Arrival(Seat(server, claim.game_id, claim.name, claim.seat_token))


def _join(client: Client, server: Server, claim: Claim) -> Arrival:
    try:
        joined = client.join_game(game_id=claim.game_id, invite_code=claim.invite_code, name=claim.name)
    except Refused as error:
        if error.reason in ("GAME_FULL", "GAME_ALREADY_STARTED"):
            raise NoSeat(f"cannot join: the game is full. To watch it: {server.command(claim.game_id)}") from None
        raise
    return _arrival(server, joined.game, joined.credential)


def _return_or_watch(client: Client, server: Server, game_id: str) -> Arrival:
    """JoinGame with no name returns the user's current or former seat, and never takes a new one."""
    try:
        joined = client.join_game(game_id=game_id)
    except Refused as error:
        if error.code in ("UNAUTHENTICATED", "NOT_FOUND"):
            raise
        return Arrival(Seat(server, game_id))
    return _arrival(server, joined.game, joined.credential)


def _arrival(server: Server, game: Game, issued: api.Credential, host_token: str = "") -> Arrival:
    # A user who is given their seat again must not lose the host token that was saved with it.
    host_token = host_token or next((seat.host_token for seat in saved_seats() if seat.token == issued.token), "")
    seat = Seat(server, game.game_id, game.players[issued.player - 1].name, issued.token, host_token)
    return Arrival(seat, from_the_start=game.turn.number <= 1 and not game.results)


@contextmanager
def _explaining(action: str, if_not_allowed: str = "") -> Iterator[None]:
    try:
        yield
    except PresidentError as error:
        cause = error.message + (if_not_allowed if error.reason in ("NOT_ALLOWED", "BAD_CREDENTIAL") else "")
        if error.reason == "CREDENTIAL_EXPIRED":
            cause = "the JWT has expired. Give a new one with --token, or go back to a saved seat with --resume"
        raise NoSeat(f"cannot {action}: {cause}") from None
