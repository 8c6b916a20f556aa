"""A back end that runs duplicate tournaments, and keeps their standings from the feed. See docs/platform.md."""

import os
import sqlite3
import sys
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import click
from ledger import Ledger
from schedule import TABLE_SIZE, draw_up

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC, BOT_LEVEL_RANDOM
from president_client import Client, PresidentError

LONG_POLL = timedelta(seconds=30)
LONGEST_NAME = 64


@dataclass
class Platform:
    ledger: Ledger
    client: Client


@click.group()
@click.option("--server", default="127.0.0.1:50051", show_default=True, help="The service's gRPC address.")
@click.option(
    "--database", type=click.Path(dir_okay=False, path_type=Path), default="tournaments.db", show_default=True
)
@click.pass_context
def main(context: click.Context, server: str, database: Path) -> None:
    """Run duplicate tournaments. If the service needs an API key, set PRESIDENT_API_KEY."""
    try:
        ledger = Ledger(database)
    except (OSError, sqlite3.Error) as error:
        raise click.ClickException(f"cannot use {database}: {error}") from None
    context.obj = Platform(ledger, context.with_resource(Client(server, os.environ.get("PRESIDENT_API_KEY", ""))))


@main.command()
@click.argument("tournament")
@click.argument("entrants", nargs=-1)
@click.option("--boards", type=click.IntRange(1, 100), default=4, show_default=True, help="Deals that everyone plays.")
@click.option("--simulate", is_flag=True, help="Have bots play for the entrants: every second one at random.")
@click.pass_obj
def start(platform: Platform, tournament: str, entrants: tuple[str, ...], boards: int, simulate: bool) -> None:
    """Create the games, and print each entrant's token for each. After a crash, run it again."""
    if len(entrants) <= TABLE_SIZE or len(set(entrants)) < len(entrants):
        raise click.UsageError(f"name more than {TABLE_SIZE} entrants, each once: it takes two tables to compare")
    if not all(name.strip() and len(name) <= LONGEST_NAME for name in (tournament, *entrants)):
        raise click.UsageError(f"a name must have 1 to {LONGEST_NAME} characters")
    if not platform.ledger.plan(tournament, draw_up(tournament, entrants, boards, in_a_hurry=simulate)):
        click.echo("This tournament is already planned: creating only the games that it lacks.", err=True)

    for request in platform.ledger.games_to_create(tournament):
        created = platform.client.send(request)
        game_id = created.game.game_id
        for credential in created.credentials:
            entrant = request.players[credential.player - 1].external_id
            click.echo(f"{request.labels['board']}\t{entrant}\t{game_id}\t{credential.token}")
            if simulate:
                level = BOT_LEVEL_HEURISTIC if entrant in entrants[::2] else BOT_LEVEL_RANDOM
                # With a request id, a repeat succeeds even if the bots have finished the game meanwhile.
                request_id = f"{request.request_id}-{credential.player}"
                platform.client.seat_bot(game_id=game_id, player=credential.player, bot=level, request_id=request_id)
        platform.ledger.note_created(request, game_id)


@main.command()
@click.option("--follow", is_flag=True, help="Keep waiting for new results.")
@click.option("--rewind", is_flag=True, help="Start from the oldest entry, as after an expired cursor.")
@click.option("--page-size", type=click.IntRange(1, 1000), default=500, show_default=True)
@click.pass_obj
def collect(platform: Platform, follow: bool, rewind: bool, page_size: int) -> None:
    """Read results from the feed. It can be killed at any moment."""
    if rewind:
        platform.ledger.rewind()
    while True:
        wait = LONG_POLL if follow else None
        page = platform.client.read_feed(cursor=platform.ledger.cursor(), page_size=page_size, wait=wait)
        platform.ledger.record(page)
        if not page.entries and not follow:
            return


@main.command()
@click.argument("tournament")
@click.pass_obj
def standings(platform: Platform, tournament: str) -> None:
    """Print the standings so far."""
    rows = platform.ledger.standings(tournament)
    if not rows:
        raise click.ClickException(f"no results for {tournament!r} yet: check the name, or run `collect`")
    click.echo(" Score  Points  Boards  Entrant")
    for row in rows:
        click.echo(f"{row.score:+6.2f}  {row.points:6}  {row.boards:6}  {row.entrant}")


if __name__ == "__main__":
    try:
        main()
    except PresidentError as error:
        sys.exit(f"Error: {error.code}: {error.message}")
