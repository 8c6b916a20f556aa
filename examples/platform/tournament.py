"""A back end that runs duplicate tournaments, and keeps their standings from the feed. See README.md."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import click
from backend import Platform, program, run
from feed import collect_command
from ledger import SCHEMA, Ledger, record
from schedule import TABLE_SIZE, arguments_of, draw_up
from simulation import play_out

from president.v1.game_pb2 import BOT_LEVEL_HEURISTIC
from president_client import Client, Conflict

LONGEST_NAME = 64
CALLS_AT_ONCE = 32

main = program("Run duplicate tournaments.", "tournaments.db", SCHEMA)
main.add_command(collect_command(record))


@main.command()
@click.argument("tournament")
@click.argument("entrants", nargs=-1)
@click.option("--boards", type=click.IntRange(1, 100), default=4, show_default=True, help="Deals that everyone plays.")
@click.option("--simulate", is_flag=True, help="Deal every board, and play for the entrants: every second at random.")
@click.pass_obj
def start(platform: Platform, tournament: str, entrants: tuple[str, ...], boards: int, simulate: bool) -> None:
    """Create the games, held, and print each entrant's token for each. After a crash, run it again."""
    if len(entrants) <= TABLE_SIZE or len(set(entrants)) < len(entrants):
        raise click.UsageError(f"name more than {TABLE_SIZE} entrants, each once: it takes two tables to compare")
    if not all(name.strip() and len(name) <= LONGEST_NAME for name in (tournament, *entrants)):
        raise click.UsageError(f"a name must have 1 to {LONGEST_NAME} characters")
    ledger = Ledger(platform.db)
    plan = list(draw_up(tournament, entrants, boards, in_a_hurry=simulate))
    if earlier := ledger.plan(tournament, plan):
        if arguments_of(earlier) != arguments_of(plan):
            raise click.ClickException(
                f"{tournament!r} is already planned, with other entrants or options. "
                f"Choose another name, or repeat these: {arguments_of(earlier)}"
            )
        click.echo("This tournament is already planned: creating only the games that it lacks.", err=True)

    for board, requests in groupby(ledger.games_to_create(tournament), lambda request: request.labels["board"]):
        tables = [(request, platform.client.send(request)) for request in requests]
        if simulate:
            start_together(platform.client, [created.game.game_id for _, created in tables])
        for request, created in tables:
            seated = {player: each.external_id for player, each in enumerate(request.players, 1)}
            for credential in created.credentials:
                click.echo(f"{board}\t{seated[credential.player]}\t{created.game.game_id}\t{credential.token}")
            if simulate:
                careless = [player for player, entrant in seated.items() if entrant in sorted(entrants)[1::2]]
                play_out(platform.client, created, careless)
            ledger.note_created(request, created.game.game_id)


@main.command()
@click.argument("tournament")
@click.argument("board", type=int)
@click.pass_obj
def deal(platform: Platform, tournament: str, board: int) -> None:
    """Start all of a board's tables together. After a crash, run it again."""
    tables = Ledger(platform.db).tables_of(tournament, board)
    if not tables or not all(tables):
        raise click.ClickException(f"{tournament!r} has no board {board} that is ready: check both, or run `start`")
    start_together(platform.client, filter(None, tables))


def start_together(client: Client, game_ids: Iterable[str]) -> None:
    """Then nobody can learn the cards from a table that played them earlier. A bot sits in for whoever has left."""

    def start_table(game_id: str) -> None:
        try:
            client.start_game(game_id=game_id, bot=BOT_LEVEL_HEURISTIC)
        except Conflict as error:
            if error.reason not in ("GAME_ALREADY_STARTED", "GAME_NOT_PLAYING"):
                raise

    with ThreadPoolExecutor(CALLS_AT_ONCE) as pool:
        calls = [pool.submit(start_table, game_id) for game_id in game_ids]
    for call in calls:
        call.result()


@main.command()
@click.argument("tournament")
@click.pass_obj
def standings(platform: Platform, tournament: str) -> None:
    """Print the standings so far."""
    rows = Ledger(platform.db).standings(tournament)
    if not rows:
        raise click.ClickException(f"no results for {tournament!r} yet: check the name, or run `collect`")
    click.echo(" Score  Points  Boards  Entrant")
    for row in rows:
        click.echo(f"{row.score:+6.2f}  {row.points:6}  {row.boards:6}  {row.entrant}")


if __name__ == "__main__":
    run(main)
