"""`president play`: a game in the terminal."""

import getpass
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, Final

import click
from rich.console import Console

from president.v1 import game_service_pb2 as api
from president_cli.address import Address, credential
from president_cli.commands.repeats import StrictCommand
from president_cli.durations import duration
from president_cli.house_rules import overrides
from president_cli.plain_text import plain, spell_out_unencodable
from president_cli.terminal import joining
from president_cli.terminal.claims import Claim, read_invitation
from president_cli.terminal.screen import Screen, Tone
from president_cli.terminal.seats import NoSeat, Seat, Server
from president_cli.terminal.sitting import sit
from president_client import Unavailable
from president_engine import Refusal

_GRPC_PORT: Final = 50051
_USUAL_SEATS: Final = 4
_SEATS: Final = click.IntRange(0, 99)
_BOT_LEVELS: Final = click.Choice(("random", "heuristic", "search"), case_sensitive=False)


def _address(text: str) -> Address:
    return Address.parse(text, _GRPC_PORT)


def _text(text: str) -> str:
    """Replaces any bytes that are invalid in the terminal's encoding, which protobuf would refuse."""
    return text.encode(errors="replace").decode().strip()


def _time(text: str) -> timedelta:
    return timedelta(seconds=duration(text))


@click.command(cls=StrictCommand)
@click.argument("game", required=False, type=_text)
@click.argument("invite_code", default="", type=_text)
@click.option("--name", default="", type=_text, metavar="NAME", help="Your name.  [default: your login]")
@click.option("--resume", is_flag=True, help="Go back to the seat that you last had.")
@click.option("--quick", is_flag=True, help="Play with whoever else asks for the same game.")
@click.option(
    "--pool", default="", type=_text, metavar="NAME", help="With --quick, meet only those who name this pool."
)
@click.option(
    "--token",
    default="",
    type=credential,
    metavar="TOKEN",
    envvar="PRESIDENT_TOKEN",
    help="A user's JWT, or the token of a seat in GAME.",
)
@click.option("--grpc", type=_address, metavar="HOST:PORT", help="grpcs://… for TLS.  [default: 127.0.0.1:50051]")
@click.option("--tls-ca", type=click.Path(exists=True, dir_okay=False), help="Use TLS, and trust these certificates.")
@click.option(
    "--api-key", default="", type=credential, metavar="KEY", envvar="PRESIDENT_API_KEY", help="Creates games."
)
@click.option("--preset", type=_text, metavar="NAME", help="The game to create.  [default: president]")
@click.option("--rule", multiple=True, type=_text, metavar="OPTION=VALUE", help="Change a rule. May be repeated.")
@click.option(
    "--open-seats",
    type=_SEATS,
    metavar="N",
    help="Seats for people to join.  [default: 0; with --quick, the rest of four]",
)
@click.option("--bots", type=_SEATS, metavar="N", help="Seats for bots.  [default: the rest of four]")
@click.option("--bot-level", type=_BOT_LEVELS, help="How well they play.  [default: heuristic]")
@click.option("--bot-delay", type=_time, metavar="TIME", help="Their pause before a move.  [default: 0.6s]")
@click.option("--deals", type=click.IntRange(1, 100), metavar="N", help="Deals in the game.  [default: 3]")
@click.option("--target-points", type=click.IntRange(1, 10**8), metavar="N", help="Play until someone leads with N.")
@click.option(
    "--turn-timeout",
    type=_time,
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
    token: str,
    grpc: Address | None,
    tls_ca: str | None,
    api_key: str,
    **new_game: Any,
) -> None:
    """Play in the terminal, against bots or people.

    \b
    president play                      a new game against three bots
    president play --open-seats 1       a new game, with a seat for a friend
    president play --quick              a game with whoever else is looking for one
    president play INVITE_CODE          join; a web table's invite link will do too
    president play GAME                 go back to your seat, or watch
    """
    new_game = {option: value for option, value in new_game.items() if value not in (None, ())}
    jwt, seat_token = (token, "") if "." in token else ("", token)
    creating = game is None and not resume
    if (quick or new_game) and not creating:
        option = "quick" if quick else next(iter(new_game)).replace("_", "-")
        raise click.UsageError(f"--{option} is only for a new game")
    if pool and not quick:
        raise click.UsageError("--pool needs --quick")
    if seat_token and game is None:
        raise click.UsageError("--token needs the GAME that it is for, unless it is a user's JWT")

    spell_out_unencodable()
    screen = Screen(Console(highlight=False))
    try:
        game_id, invite_code = ("", "") if game is None else read_invitation(game, invite_code)
        name = name or (_login() if creating or invite_code else "")
        request = _new_game(name, quick, **new_game) if creating else None
        claim = Claim(game_id, invite_code, name, jwt, seat_token, resume)
        if resume and claim.is_by_code_alone:
            raise click.UsageError("--resume takes a game's id, not an invite code")
        saved = None if creating else claim.saved_seat()
        if resume and not saved:
            raise NoSeat("there is no unfinished game to go back to")
        server = _server(grpc, tls_ca, saved)
        with joining.connect(server).with_options(on_retry=partial(_report_retry, screen)) as client:
            creator = client.with_options(token=jwt or api_key)
            if quick:
                arrival = joining.quick_join(creator, server, api.QuickJoinRequest(name=name, pool=pool, game=request))
            elif request:
                arrival = joining.create(creator, server, request)
            else:
                arrival = joining.enter(client, server, claim)
            sit(client, screen, arrival)
    except (NoSeat, Refusal) as error:
        raise click.ClickException(plain(str(error))) from None


def _new_game(
    name: str,
    quick: bool,
    preset: str = "president",
    rule: tuple[str, ...] = (),
    open_seats: int | None = None,
    bots: int | None = None,
    bot_level: str = "heuristic",
    deals: int = 0,
    target_points: int = 0,
    **times: timedelta,
) -> api.CreateGameRequest:
    if open_seats is None:
        open_seats = max(1, _USUAL_SEATS - 1 - (bots or 0)) if quick else 0
    if quick and not open_seats:
        raise click.UsageError("--quick needs a seat for someone else, so --open-seats cannot be 0")
    bot = api.NewPlayer(bot=f"BOT_LEVEL_{bot_level.upper()}")
    bots = _USUAL_SEATS - 1 - open_seats if bots is None else bots
    return api.CreateGameRequest(
        preset=preset,
        rules=overrides(rule),
        players=[api.NewPlayer(name="" if quick else name), *[api.NewPlayer()] * open_seats, *[bot] * bots],
        deal_count=deals,
        target_points=target_points,
        bot_delay=times.get("bot_delay"),
        turn_timeout=times.get("turn_timeout"),
        fill_with=bot.bot if quick else None,
    )


def _server(address: Address | None, tls_ca: str | None, saved: Seat | None) -> Server:
    server = saved.server if saved else Server(f"127.0.0.1:{_GRPC_PORT}")
    if address and (address.authority != server.address or address.tls):
        server = Server(address.authority, address.tls, server.tls_ca if address.tls else "")
    return replace(server, tls=True, tls_ca=str(Path(tls_ca).resolve())) if tls_ca else server


def _report_retry(screen: Screen, error: Unavailable, retry: int) -> None:
    if retry == 1:
        cause = error.message if error.reason == "RATE_LIMITED" else "The server does not answer"
        screen.say(f"{cause}. Trying again…", tone=Tone.NOTICE)


def _login() -> str:
    with suppress(OSError, KeyError):
        return _text(getpass.getuser())
    return "Player"
