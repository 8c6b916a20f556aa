"""`president play`: a game in the terminal."""

import getpass
from contextlib import suppress
from functools import partial
from typing import Any, Final

import click
from rich.console import Console

from president.v1.game_service_pb2 import CreateGameRequest, QuickJoinRequest
from president_cli.address import Address, credential
from president_cli.commands.repeats import StrictCommand
from president_cli.commands.server_options import grpc_option, tls_ca_option
from president_cli.connection import NoServer, Server, connect
from president_cli.durations import time_span
from president_cli.plain_text import argument, plain, spell_out_unencodable
from president_cli.terminal.arrival import Arrival
from president_cli.terminal.claims import Claim, read_invitation
from president_cli.terminal.guests import GuestLocks
from president_cli.terminal.joining import Visitor
from president_cli.terminal.new_game import new_game
from president_cli.terminal.returning import own_seat
from president_cli.terminal.screen import Screen, Tone
from president_cli.terminal.seats import NoSeat, Seat
from president_cli.terminal.sitting import sit
from president_client import Client, PresidentError, Unavailable
from president_engine import Refusal

_SEATS: Final = click.IntRange(0, 99)
_BOT_LEVELS: Final = click.Choice(("random", "heuristic", "search"), case_sensitive=False)


@click.command(cls=StrictCommand)
@click.argument("game", required=False, type=argument)
@click.argument("invite_code", default="", type=argument)
@click.option("--name", default="", type=argument, metavar="NAME", help="Your name.  [default: your login]")
@click.option("--resume", is_flag=True, help="Go back to the seat that you last had.")
@click.option("--quick", is_flag=True, help="Play with whoever else asks for the same game.")
@click.option(
    "--pool", default="", type=argument, metavar="NAME", help="With --quick, meet only those who name this pool."
)
@click.option("--queue", type=argument, metavar="NAME", help="Play with others in one of the server's queues.")
@click.option("--party", type=click.IntRange(1, 99), metavar="N", help="Queue as N friends, who join by a code.")
@click.option(
    "--token",
    default="",
    type=credential,
    metavar="TOKEN",
    envvar="PRESIDENT_TOKEN",
    help="A user's JWT, or the token of a seat in GAME.",
)
@grpc_option
@tls_ca_option
@click.option(
    "--api-key", default="", type=credential, metavar="KEY", envvar="PRESIDENT_API_KEY", help="Creates games."
)
@click.option("--preset", type=argument, metavar="NAME", help="The game to create.  [default: president]")
@click.option("--rule", multiple=True, type=argument, metavar="OPTION=VALUE", help="Change a rule. May be repeated.")
@click.option(
    "--open-seats",
    type=_SEATS,
    metavar="N",
    help="Seats for people to join.  [default: 0; with --quick, the rest of four]",
)
@click.option("--bots", type=_SEATS, metavar="N", help="Seats for bots.  [default: the rest of four]")
@click.option("--bot-level", type=_BOT_LEVELS, help="How well they play.  [default: heuristic]")
@click.option("--bot-delay", type=time_span, metavar="TIME", help="Their pause before a move.  [default: 0.6s]")
@click.option("--deals", type=click.IntRange(1, 100), metavar="N", help="Deals in the game.  [default: 3]")
@click.option("--target-points", type=click.IntRange(1, 10**8), metavar="N", help="Play until someone leads with N.")
@click.option(
    "--turn-timeout",
    type=time_span,
    metavar="TIME",
    help="The time allowed for a move.  [default: any; with --quick, 30s]",
)
def play(
    game: str | None,
    invite_code: str,
    name: str,
    resume: bool,
    quick: bool,
    pool: str,
    queue: str | None,
    party: int | None,
    token: str,
    grpc: Address | None,
    tls_ca: str | None,
    api_key: str,
    **settings: Any,
) -> None:
    """Play in the terminal, against bots or people.

    \b
    president play                      a new game against three bots
    president play --open-seats 1       a new game, with a seat for a friend
    president play --quick              a game with whoever else is looking for one
    president play --queue NAME         the same, by the rules of a server's queue
    president play INVITE_CODE          join; a web table's invite link will do too
    president play GAME                 go back to your seat, or watch
    """
    settings = {option: value for option, value in settings.items() if value not in (None, ())}
    user_token, seat_token = (token, "") if "." in token or token.startswith("guest_") else ("", token)
    creating = game is None and not resume
    _check_options(creating, quick, pool, queue, party, settings)
    if seat_token and game is None:
        raise click.UsageError("--token needs the GAME that it is for, unless it is a user's JWT")

    spell_out_unencodable()
    screen = Screen(Console(highlight=False))
    with_flags = partial(Server.with_flags, address=grpc, tls_ca=tls_ca)
    server = with_flags(Server())

    def open_client(server: Server) -> Client:
        return connect(server).with_options(on_retry=partial(_report_retry, screen))

    try:
        game_id, invite_code = ("", "") if game is None else read_invitation(game, invite_code)
        name = name or (_login() if creating or invite_code else "")
        claim = Claim(game_id, invite_code, name, user_token, seat_token, resume)
        request = _request(name, quick, pool, queue, party, settings) if creating else None
        if claim.is_by_code_alone:
            if resume:
                raise click.UsageError("--resume takes a game's id, not an invite code")
            with open_client(server) as client:
                claim = Visitor(client.with_options(token=user_token), server).look_up(claim)
        with GuestLocks() as locks:
            only_on = server if grpc or invite_code else None
            own = None if creating or seat_token else own_seat(claim, locks, with_flags, only_on)
            if resume and not own:
                raise NoSeat("there is no unfinished game to go back to")
            server = own.seat.server if own else server
            with open_client(server) as client:
                if request is None:
                    arrival = _enter(client, server, claim, own, locks)
                else:
                    visitor = Visitor.signed_in(client, server, user_token or api_key, locks)
                    arrival = (
                        visitor.create(request)
                        if isinstance(request, CreateGameRequest)
                        else visitor.quick_join(request)
                    )
                sit(client, screen, arrival)
    except (NoSeat, NoServer, Refusal, PresidentError) as error:
        raise click.ClickException(plain(str(error))) from None


def _check_options(
    creating: bool, quick: bool, pool: str, queue: str | None, party: int | None, settings: dict[str, Any]
) -> None:
    setting = next(iter(settings), "").replace("_", "-")
    if (option := "quick" if quick else "queue" if queue is not None else setting) and not creating:
        raise click.UsageError(f"--{option} is only for a new game")
    if queue == "":
        raise click.UsageError("--queue needs the name of a queue")
    if queue and (option := "pool" if pool else setting):
        raise click.UsageError(f"--{option} does not go with --queue, whose settings are the server's")
    if pool and not quick:
        raise click.UsageError("--pool needs --quick")
    if party and not (quick or queue):
        raise click.UsageError("--party needs --quick or --queue")
    if quick and settings.get("open_seats") == 0:
        raise click.UsageError("--quick needs a seat for someone else, so --open-seats cannot be 0")


def _request(
    name: str, quick: bool, pool: str, queue: str | None, party: int | None, settings: dict[str, Any]
) -> CreateGameRequest | QuickJoinRequest:
    if queue:
        return QuickJoinRequest(name=name, queue=queue, party_size=party)
    game = new_game(name, quick, **settings)
    return QuickJoinRequest(name=name, pool=pool, game=game, party_size=party) if quick else game


def _enter(client: Client, server: Server, claim: Claim, own: Arrival | None, locks: GuestLocks) -> Arrival:
    """Goes back to a seat, takes a new one, or else watches."""
    # Only the server knows which seat is a user's.
    if own and (claim.resume or not claim.user_token):
        return own
    if claim.invite_code and not claim.seat_token:
        return Visitor.signed_in(client, server, claim.user_token, locks, claim.game_id).join(claim)
    if claim.user_token:
        return Visitor.signed_in(client, server, claim.user_token, locks).return_or_watch(claim.game_id)
    return Arrival(Seat(server, claim.game_id, claim.name, claim.seat_token))


def _report_retry(screen: Screen, error: Unavailable, retry: int) -> None:
    if retry == 1:
        cause = error.message if error.reason == "RATE_LIMITED" else "The server does not answer"
        screen.say(f"{cause}. Trying again…", tone=Tone.NOTICE)


def _login() -> str:
    with suppress(OSError, KeyError):
        return argument(getpass.getuser())
    return "Player"
