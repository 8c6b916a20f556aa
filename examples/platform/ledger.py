"""The tournaments' database: the games that are planned, and their results."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from feed import is_result

from president.v1.game_service_pb2 import CreateGameRequest, NewPlayer
from president.v1.platform_service_pb2 import FeedEntry

SCHEMA = """
CREATE TABLE IF NOT EXISTS planned (
    request_id TEXT PRIMARY KEY, request BLOB, tournament TEXT, board TEXT, game_id TEXT UNIQUE
);
CREATE TABLE IF NOT EXISTS results (
    game_id TEXT, seat INTEGER, entrant TEXT, points INTEGER, PRIMARY KEY (game_id, seat)
);
"""

# An entrant's score on a board is their points, less the mean of all who held the same hand, bots included.
# Only planned games count, since labels prove nothing.
_STANDINGS = """
SELECT entrant, count(*), sum(points), sum(points - par) AS score
FROM (
    SELECT entrant, points, avg(points) OVER (PARTITION BY board, seat) AS par
    FROM results JOIN planned USING (game_id)
    WHERE tournament = ?
)
WHERE entrant != ''
GROUP BY entrant
ORDER BY score DESC, entrant
"""


class Standing(NamedTuple):
    entrant: str
    boards: int
    points: int
    score: float


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def plan(self, tournament: str, requests: Iterable[CreateGameRequest]) -> list[CreateGameRequest]:
        """Stores the requests before any is sent, so that a crash can only repeat them.

        If the tournament has a plan already, it stores nothing and returns that plan.
        """
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if rows := self._db.execute("SELECT request FROM planned WHERE tournament = ?", [tournament]).fetchall():
                return [CreateGameRequest.FromString(request) for (request,) in rows]
            self._db.executemany(
                "INSERT INTO planned VALUES (?, ?, ?, ?, NULL)",
                ((each.request_id, each.SerializeToString(), tournament, each.labels["board"]) for each in requests),
            )
        return []

    def games_to_create(self, tournament: str) -> list[CreateGameRequest]:
        query = "SELECT request FROM planned WHERE tournament = ? AND game_id IS NULL ORDER BY rowid"
        return [CreateGameRequest.FromString(request) for (request,) in self._db.execute(query, [tournament])]

    def tables_of(self, tournament: str, board: int) -> list[str | None]:
        """The ids of a board's games. None is for one that is still to be created."""
        query = "SELECT game_id FROM planned WHERE tournament = ? AND board = ?"
        return [game_id for (game_id,) in self._db.execute(query, [tournament, str(board)])]

    def note_created(self, request: CreateGameRequest, game_id: str) -> None:
        with self._db:
            self._db.execute("UPDATE planned SET game_id = ? WHERE request_id = ?", [game_id, request.request_id])

    def standings(self, tournament: str) -> list[Standing]:
        return [Standing(*row) for row in self._db.execute(_STANDINGS, [tournament])]


def record(db: sqlite3.Connection, entry: FeedEntry) -> None:
    """A seat gets a point for each place below its own. Unlike `points`, `place` puts those who forfeited last."""
    if is_result(entry) and "tournament" in entry.labels:
        planned = db.execute("SELECT request FROM planned WHERE game_id = ?", [entry.game_id]).fetchone()
        invited = dict(enumerate(CreateGameRequest.FromString(planned[0]).players, 1)) if planned else {}
        for seat in entry.players:
            entrant, points = seat.external_id, len(entry.players) - seat.place
            if seat.bot and not seat.departure and (absentee := invited.get(seat.number, NewPlayer()).external_id):
                entrant, points = absentee, 0  # They left the table before its deal.
            row = (entry.game_id, seat.number, entrant, points)
            db.execute("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", row)
