"""Getting a seat: creating a game, joining one, or finding a seat again."""

from pathlib import Path
from typing import Final
from urllib.parse import parse_qs

import grpc

from president.v1 import game_service_pb2 as api
from president_cli.terminal.seats import Seat, Server, saved_seats
from president_client import Client, PresidentError, Unavailable

_PATIENCE: Final = 60


class NoSeat(Exception):
    """Its message says why, and what to try."""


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


def create(client: Client, server: Server, request: api.CreateGameRequest, api_key: str) -> Seat:
    try:
        created = client.with_options(token=api_key).send(request)
    except PresidentError as error:
        advice = " (give the key with --api-key)" if error.reason in ("NOT_ALLOWED", "BAD_CREDENTIAL") else ""
        raise NoSeat(f"cannot create the game: {error.message}{advice}") from None
    name, token = request.players[0].name, created.credentials[0].token
    return Seat(server, created.game.game_id, name, token, created.host_token)


def join(client: Client, server: Server, request: api.JoinGameRequest) -> Seat:
    try:
        joined = client.send(request)
    except PresidentError as error:
        match error.reason:
            case "GAME_FULL" | "GAME_ALREADY_STARTED":
                cause = f"the game is full. To watch it: {server.command(request.game_id)}"
            case "BAD_CREDENTIAL" | "NOT_ALLOWED":
                cause = "the invite code is wrong, or no longer works. Ask the host for a new one."
            case _:
                cause = error.message
        raise NoSeat(f"cannot join: {cause}") from None
    return Seat(server, joined.game.game_id, request.name, joined.credential.token)


def find_seat(game_id: str, name: str) -> Seat | None:
    """The saved seat that was used last, in this game and under this name if they are given."""
    in_game = (seat for seat in saved_seats() if game_id.upper() in ("", seat.game_id.upper()))
    return next((seat for seat in in_game if name.casefold() in ("", seat.name.casefold())), None)


def read_invitation(game: str, invite_code: str) -> tuple[str, str]:
    """A game's id and invite code, given as they are or as a link from the web table."""
    if "#" in game:
        fields = parse_qs(game.partition("#")[2])
        game, invite_code = fields.get("game", [""])[0], fields.get("invite", [invite_code])[0]
    game_id, invite_code = ("".join(filter(str.isalnum, each)) for each in (game, invite_code))
    if not game_id:
        raise NoSeat("that names no game: give its id, or an invite link in quotes")
    return game_id, invite_code
