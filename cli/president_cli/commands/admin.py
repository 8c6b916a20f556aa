"""`president admin`: the tool of a platform's support staff."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import wraps
from itertools import islice
from typing import Any, Final

import click

from president.v1.game_pb2 import Game, GameStatus
from president.v1.platform_service_pb2 import ListGamesRequest, ListGamesResponse
from president_cli.address import Address, credential
from president_cli.admin import tables
from president_cli.admin.desk import Desk, confirm
from president_cli.commands.environment import SecretOption
from president_cli.commands.repeats import StrictCommand
from president_cli.commands.server_options import grpc_option, tls_ca_option
from president_cli.connection import NoServer, Server, connect
from president_cli.durations import rounded, time_span
from president_cli.plain_text import argument, plain, spell_out_unencodable
from president_client import Client, NotAllowed, PresidentError, Unavailable

_STATUSES: Final = [name.removeprefix("GAME_STATUS_").lower() for name in GameStatus.keys()[1:]]
_FEED_WAIT: Final = timedelta(seconds=25)

_game: Final = click.argument("game_id", metavar="GAME", type=argument)
_person: Final = click.argument("external_id", metavar="ID", type=argument)
_yes: Final = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")


class _Commands(click.Group):
    command_class = StrictCommand

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Lets a command's options come before its name too, as in an alias for `president admin --grpc HOST`."""
        at = next((index for index, each in enumerate(args) if each in self.commands), 0)
        return super().parse_args(ctx, [*args[at : at + 1], *args[:at], *args[at + 1 :]])


@click.group(cls=_Commands)
def admin() -> None:
    """Look into games and act on them, with an API key.

    Every command takes --grpc, --tls-ca, --api-key and --json. A player's ID is their external id.
    """


def _at_desk(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that all commands share, and calls the command with the `Desk` that they describe."""

    @grpc_option
    @tls_ca_option
    @click.option(
        "--api-key",
        cls=SecretOption,
        default="",
        type=credential,
        metavar="KEY",
        envvar="PRESIDENT_API_KEY",
        help="Also PRESIDENT_API_KEY, or the file that PRESIDENT_API_KEY_FILE names.",
    )
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @wraps(command)
    def run(grpc: Address | None, tls_ca: str | None, api_key: str, as_json: bool, **arguments: Any) -> None:
        spell_out_unencodable()
        try:
            with connect(Server().with_flags(grpc, tls_ca)) as client:
                command(Desk(client.with_options(token=api_key, on_retry=_report_retry), as_json), **arguments)
        except NoServer as error:
            raise click.ClickException(plain(str(error))) from None
        except PresidentError as error:
            is_keyless = isinstance(error, NotAllowed) and not api_key
            cause = "this needs a key: give --api-key, or set PRESIDENT_API_KEY" if is_keyless else str(error)
            raise click.ClickException(plain(cause)) from None

    return run


def _report_retry(error: Unavailable, retry: int) -> None:
    if retry == 1:
        click.echo(plain(f"Trying again after {error.reason}…"), err=True)


@admin.command("list")
@click.option("--status", type=click.Choice(_STATUSES, case_sensitive=False), help="Only games with this status.")
@click.option("--idle-for", type=time_span, metavar="TIME", help="Only games with no event for this long.")
@click.option("--player", default="", type=argument, metavar="ID", help="Only this person's games.")
@click.option("--label", default="", type=argument, metavar="KEY=VALUE", help="Only games with this label.")
@click.option("--limit", type=click.IntRange(1, 10**6), default=50, show_default=True, help="The most to print.")
@_at_desk
def list_games(desk: Desk, status: str | None, idle_for: timedelta | None, player: str, label: str, limit: int) -> None:
    """List games, newest first."""
    request = ListGamesRequest(
        status=status and f"GAME_STATUS_{status.upper()}", idle_for=idle_for, external_id=player, label=label
    )
    request.page_size = limit + 1
    games = list(islice(_all_pages(desk.client, request), limit + 1))
    desk.print(ListGamesResponse(games=games[:limit]), tables.game_list(games[:limit], datetime.now(UTC)))
    if games[limit:]:
        click.echo("More games match: raise --limit to see them.", err=True)


def _all_pages(client: Client, request: ListGamesRequest) -> Iterator[Game]:
    while True:
        page = client.send(request)
        yield from page.games
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


@admin.command()
@_game
@_at_desk
def show(desk: Desk, game_id: str) -> None:
    """Show what a game waits for, and who is connected."""
    session = desk.client.session(game_id, include_signals=True)
    update = next(each for each in session if each.presence is not None or each.game.end_reason)
    lines = tables.game_details(update.game, update.presence, session.server_time())
    desk.print({"game": update.game, "presence": update.presence}, lines)


@admin.command()
@_game
@click.option("--unfinished", is_flag=True, help="Add the deal in which the game was stopped or paused.")
@_at_desk
def export(desk: Desk, game_id: str, unfinished: bool) -> None:
    """Print a game's record, for `president replay`."""
    exported = desk.client.export_game(game_id=game_id, include_unfinished_deal=unfinished, include_external_ids=True)
    Desk(desk.client, as_json=True).print(exported, ())


@admin.command()
@_game
@_at_desk
def pause(desk: Desk, game_id: str) -> None:
    """Pause a game. The turn keeps its time left."""
    answer = desk.client.set_paused(game_id=game_id, paused=True)
    desk.print(answer, [f"Game {answer.game.game_id} is paused."])


@admin.command()
@_game
@_at_desk
def resume(desk: Desk, game_id: str) -> None:
    """Lift a game's pause."""
    answer = desk.client.set_paused(game_id=game_id, paused=False)
    desk.print(answer, [f"Game {answer.game.game_id} is playing."])


@admin.command()
@_game
@click.option("--note", default="", type=argument, metavar="TEXT", help="Why, for the feed. Keep personal data out.")
@_yes
@_at_desk
def end(desk: Desk, game_id: str, note: str, yes: bool) -> None:
    """End a game early."""
    if not yes:
        confirm(f"End game {game_id} for all its players?")
    answer = desk.client.end_game(game_id=game_id, note=note)
    desk.print(answer, [f"Game {answer.game.game_id} has ended."])


@admin.command()
@_game
@click.argument("seat", type=click.IntRange(1, 99))
@_yes
@_at_desk
def remove(desk: Desk, game_id: str, seat: int, yes: bool) -> None:
    """Remove the person in SEAT, and put a bot there."""
    game = desk.client.get_game(game_id=game_id).game
    names = {each.number: each.newcomer.name if each.bot else each.name for each in game.players}
    if not (name := names.get(seat)):
        raise click.ClickException(f"no person has seat {seat} of game {game.game_id}")
    if not yes:
        confirm(f"Remove {name} from game {game.game_id}?{' They may forfeit it.' * bool(game.forfeit_after)}")
    answer = desk.client.seat_bot(game_id=game_id, player=seat, expected_name=name)
    desk.print(answer, [f"{name} is removed from game {game.game_id}."])


@admin.command()
@_person
@click.option("--for", "length", type=time_span, metavar="TIME", help="How long the ban lasts.  [default: for good]")
@_yes
@_at_desk
def ban(desk: Desk, external_id: str, length: timedelta | None, yes: bool) -> None:
    """Ban a person. Bots take their seats."""
    if length == timedelta():
        raise click.BadParameter("it must be above 0", param_hint="--for")
    term = f"for {rounded(length)}" if length else "for good"
    if not yes:
        confirm(f"Ban {external_id} {term}, and remove them from their games?")
    until = datetime.now(UTC) + length if length else None
    answer = desk.client.set_banned(external_id=external_id, banned=True, until=until)
    desk.print(answer, [f"{external_id} is banned {term}."])


@admin.command()
@_person
@_at_desk
def unban(desk: Desk, external_id: str) -> None:
    """Lift a person's ban."""
    desk.print(desk.client.set_banned(external_id=external_id, banned=False), [f"{external_id} is not banned."])


@admin.command()
@_person
@_yes
@_at_desk
def forget(desk: Desk, external_id: str, yes: bool) -> None:
    """Erase a person from every game and from the feed."""
    if not yes:
        confirm(f"Erase {external_id} from every game? This cannot be undone.")
    desk.print(desk.client.forget_player(external_id=external_id), [f"{external_id} is erased."])


@admin.command()
@click.option("--follow", "-f", is_flag=True, help="Wait for new entries, until Ctrl-C.")
@click.option("--cursor", default="", type=argument, metavar="CURSOR", help="Go on where an earlier run stopped.")
@_at_desk
def feed(desk: Desk, follow: bool, cursor: str) -> None:
    """Print the feed with its notices, oldest first."""
    client = desk.client.with_options(patience=math.inf if follow else None)
    with suppress(KeyboardInterrupt):
        while True:
            page = client.read_feed(cursor=cursor, wait=_FEED_WAIT if follow else None, include_notices=True)
            for entry in page.entries:
                desk.print(entry, [tables.feed_line(entry)])
            cursor = page.cursor
            if not (page.entries or follow):
                break
    click.echo(plain(f"To go on from here: --cursor={cursor}"), err=True)
