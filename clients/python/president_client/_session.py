"""What the sync and the async session share: the view, the cursor and the server's clock. There is no I/O here."""

import copy
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Generic, TypeVar

from president.v1.events_pb2 import Event
from president.v1.game_pb2 import Game
from president.v1.game_service_pb2 import WatchGameResponse
from president_client._view import apply_event

AnyClient = TypeVar("AnyClient")


@dataclass(frozen=True, slots=True)
class Update:
    """One step of a session.

    `events` are the next ones, with no gap or repeat. `game` is the newest view, which may be ahead of them. `reset`
    says that the server lost moves in a failover: drop the earlier events, and go on from `game`.
    """

    game: Game
    events: Sequence[Event] = ()
    reset: bool = False


class BaseSession(Generic[AnyClient]):
    def __init__(self, client: AnyClient, game_id: str, after_sequence: int | None = None) -> None:
        self._client, self._game, self._cursor = client, Game(game_id=game_id), after_sequence
        self._lock = threading.Lock()
        self._connected_at = 0
        """The game's sequence when the stream last opened. Later events are fresh enough to tell the time."""
        self._clock_offset: float | None = None

    @property
    def game(self) -> Game:
        """The newest view. It has only its `game_id` until the first update."""
        return self._game

    def server_time(self) -> datetime:
        """Returns the time on the server's clock, to compare with `turn.deadline`.

        It is read from the events, so until one arrives it is this machine's time.
        """
        seconds = time.time() if self._clock_offset is None else time.monotonic() + self._clock_offset
        return datetime.fromtimestamp(seconds, UTC)

    def _connect(self, game: Game) -> Update | None:
        """Starts from a fetched view, since after a failover the same sequence can hold other moves.

        Returns None if there are missed events, which will bring the first update.
        """
        reset = self._cursor is not None and self._cursor > game.sequence
        self._game, self._connected_at = game, game.sequence
        if self._cursor is None or reset:
            self._cursor = game.sequence
        return Update(game, reset=reset) if self._cursor == game.sequence else None

    def _take(self, message: WatchGameResponse) -> bool:
        """Applies a stream's message. False if the game must be fetched."""
        with self._lock:
            if message.reset:
                self._game, self._cursor = message.game, message.game.sequence
            game = copy.copy(self._game)
            for event in message.events:
                if event.sequence > game.sequence and not apply_event(game, event):
                    return False
            self._game = game
            return True

    def _report(self, message: WatchGameResponse) -> Update:
        for event in message.events[-1:]:
            self._cursor = event.sequence
            if event.sequence > self._connected_at:
                # An event arrives after its time, so the largest offset is the closest.
                offset = event.time.ToMilliseconds() / 1000 - time.monotonic()
                self._clock_offset = max(offset, self._clock_offset or offset)
        return Update(self._game, message.events, message.reset)

    def _adopt(self, game: Game) -> Game:
        """Takes a call's view, unless the stream is further on."""
        with self._lock:
            if game.sequence >= self._game.sequence:
                self._game = game
            return self._game
