"""The platform's own database: the games that it has planned, their results, and its place in the feed."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from president.v1.game_pb2 import END_REASON_COMPLETED
from president.v1.game_service_pb2 import CreateGameRequest
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FeedEntry, ReadFeedResponse

_SCHEMA = """
CREATE TABLE IF NOT EXISTS planned (
    request_id TEXT PRIMARY KEY, request BLOB, tournament TEXT, board TEXT, game_id TEXT UNIQUE
);
CREATE TABLE IF NOT EXISTS results (
    game_id TEXT, seat INTEGER, entrant TEXT, points INTEGER, PRIMARY KEY (game_id, seat)
);
CREATE TABLE IF NOT EXISTS feed (id INTEGER PRIMARY KEY CHECK (id = 1), cursor TEXT);
INSERT OR IGNORE INTO feed VALUES (1, '');
"""

# An entrant's score on a board is their points, less the mean of all who held the same hand, bots included.
# Only planned games count: players can make a rematch, which has the same labels.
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
    def __init__(self, path: Path) -> None:
        # Request ids bring back tokens, so the file is for its owner alone.
        path.touch(mode=0o600)
        self._db = sqlite3.connect(path)
        self._db.executescript(_SCHEMA)

    def plan(self, tournament: str, requests: Iterable[CreateGameRequest]) -> bool:
        """Stores the requests before any is sent, so that a crash can only repeat them. False if it has a plan."""
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            if self._db.execute("SELECT 1 FROM planned WHERE tournament = ?", [tournament]).fetchone():
                return False
            self._db.executemany(
                "INSERT INTO planned VALUES (?, ?, ?, ?, NULL)",
                ((each.request_id, each.SerializeToString(), tournament, each.labels["board"]) for each in requests),
            )
        return True

    def games_to_create(self, tournament: str) -> list[CreateGameRequest]:
        rows = self._db.execute("SELECT request FROM planned WHERE tournament = ? AND game_id IS NULL", [tournament])
        return [CreateGameRequest.FromString(request) for (request,) in rows]

    def note_created(self, request: CreateGameRequest, game_id: str) -> None:
        with self._db:
            self._db.execute("UPDATE planned SET game_id = ? WHERE request_id = ?", [game_id, request.request_id])

    def cursor(self) -> str:
        return str(self._db.execute("SELECT cursor FROM feed").fetchone()[0])

    def rewind(self) -> None:
        with self._db:
            self._db.execute("UPDATE feed SET cursor = ''")

    def record(self, page: ReadFeedResponse) -> None:
        """Exactly once: results and cursor are one transaction, and an entry that comes again replaces itself."""
        rows = [
            (entry.game_id, seat.number, seat.external_id, seat.points)
            for entry in filter(_is_result, page.entries)
            for seat in entry.players
        ]
        with self._db:
            self._db.executemany("INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", rows)
            self._db.execute("UPDATE feed SET cursor = ?", [page.cursor])

    def standings(self, tournament: str) -> list[Standing]:
        return [Standing(*row) for row in self._db.execute(_STANDINGS, [tournament])]


def _is_result(entry: FeedEntry) -> bool:
    """The feed has every game on the server, and ends that are no result, such as expiry."""
    return (
        entry.kind == FEED_ENTRY_KIND_GAME_ENDED
        and entry.end_reason == END_REASON_COMPLETED
        and "tournament" in entry.labels
    )
