"""A back end that rates the players of an operator's queue from the feed, with OpenSkill. See README.md."""

import hashlib
import sqlite3
from collections import defaultdict
from itertools import groupby

import click
from backend import Platform, program, run
from feed import collect_command, is_result
from openskill.models import PlackettLuce, PlackettLuceRating

from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_PLAYER_FORGOTTEN, FeedEntry

# Results name a person by a digest, so erasing the id in `people` takes no win from those who beat them.
SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS people (digest TEXT PRIMARY KEY, user TEXT);
CREATE TABLE IF NOT EXISTS finishes (
    game_id TEXT, seat INTEGER, queue TEXT, end_ms INTEGER, digest TEXT, place INTEGER, PRIMARY KEY (game_id, seat)
);
"""
PLACES = "SELECT game_id, digest, place FROM finishes WHERE queue = ? ORDER BY end_ms, game_id"

main = program("Rate players by the games of a queue.", "ratings.db", SCHEMA)
queue_option = click.option("--queue", default="ranked", show_default=True, help="A queue of `serve --queues`.")


@main.command()
@click.argument("users", nargs=-1, required=True)
@queue_option
@click.pass_obj
def start(platform: Platform, users: tuple[str, ...], queue: str) -> None:
    """Put users in the queue, and print each one's game and token."""
    if len(set(users)) < len(users):
        raise click.UsageError("name each user once")
    for user in users:
        joined = platform.client.quick_join(queue=queue, name=user, external_id=user)
        click.echo(f"{user}\t{joined.game.game_id}\t{joined.credential.token}")


def record(db: sqlite3.Connection, entry: FeedEntry) -> None:
    if entry.kind == FEED_ENTRY_KIND_PLAYER_FORGOTTEN:
        # The row stays, because a result that names this person can still come after the notice.
        db.execute("INSERT OR REPLACE INTO people VALUES (?, NULL)", [digest_of(entry.external_id)])
    # Only `queue` proves that the operator's settings held: any user can name a pool, and a rematch inherits labels.
    elif is_result(entry) and entry.queue:
        # A bot has no id, and nor has a person whom ForgetPlayer has erased. `place` puts those who forfeited last.
        for seat in (each for each in entry.players if each.external_id):
            digest = digest_of(seat.external_id)
            db.execute("INSERT OR IGNORE INTO people VALUES (?, ?)", [digest, seat.external_id])
            row = (entry.game_id, seat.number, entry.queue, entry.time.ToMilliseconds(), digest, seat.place)
            db.execute("INSERT OR REPLACE INTO finishes VALUES (?, ?, ?, ?, ?, ?)", row)


def digest_of(user: str) -> str:
    return hashlib.sha256(user.encode()).hexdigest()


@main.command()
@queue_option
@click.pass_obj
def standings(platform: Platform, queue: str) -> None:
    """Print the ratings. They are worked out from the stored places, in the order in which the games ended."""
    model = PlackettLuce()
    ratings: dict[str, PlackettLuceRating] = defaultdict(model.rating)
    for _, rows in groupby(platform.db.execute(PLACES, [queue.lower()]), lambda row: row[0]):
        places = {digest: place for _, digest, place in rows}
        if len(places) > 1:
            teams = model.rate([[ratings[digest]] for digest in places], ranks=list(places.values()))
            ratings.update((digest, rating) for digest, (rating,) in zip(places, teams, strict=True))
    people = platform.db.execute("SELECT digest, user FROM people WHERE user IS NOT NULL")
    listed = {user: ratings[digest] for digest, user in people if digest in ratings}
    click.echo("Rating   Skill  User")
    for user, rating in sorted(listed.items(), key=lambda item: (-item[1].ordinal(), item[0])):
        click.echo(f"{rating.ordinal():6.2f}  {rating.mu:6.2f}  {user}")


main.add_command(collect_command(record))

if __name__ == "__main__":
    run(main)
