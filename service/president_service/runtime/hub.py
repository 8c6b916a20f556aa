"""Fans each commit out to this process's streams."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from president_engine.moves import Player
from president_service import metrics
from president_service.errors import ApiError, Fault
from president_service.runtime.broadcast import Broadcast
from president_service.runtime.inbox import Inbox
from president_service.schema.store_pb2 import Commit
from president_service.store.keys import Keys
from president_service.store.link import ConnectionFactory
from president_service.store.subscriber import Subscriber


@dataclass(slots=True)
class _Room:
    inboxes: list[Inbox] = field(default_factory=list)
    recent_ids: deque[bytes] = field(default_factory=lambda: deque(maxlen=16))
    """This process hears of its own commits twice, from the reply and from the subscription, in either order."""


class Hub:
    def __init__(self, new_connection: ConnectionFactory, keys: Keys, max_streams: int, max_game_streams: int) -> None:
        self.subscriber = Subscriber(new_connection, keys, self.deliver)
        self.is_closing = False
        self._max_streams = max_streams
        self._max_game_streams = max_game_streams
        self._rooms: dict[str, _Room] = {}
        self._stream_count = 0

    def deliver(self, game_id: str, commit: Commit | None) -> None:
        room = self._rooms.get(game_id)
        if room is None:
            return
        broadcast = None
        if commit is not None:
            if commit.id in room.recent_ids:
                return
            room.recent_ids.append(commit.id)
            broadcast = Broadcast(commit)
        for inbox in room.inboxes:
            inbox.put(broadcast)

    @contextmanager
    def listen(self, game_id: str, inbox: Inbox) -> Iterator[None]:
        self._check_room(game_id, inbox.player)
        if game_id not in self._rooms:
            self._rooms[game_id] = _Room()
            self.subscriber.add(game_id)
        inboxes = self._rooms[game_id].inboxes
        inboxes.append(inbox)
        self._count_streams(+1)
        try:
            yield
        finally:
            self._count_streams(-1)
            inboxes.remove(inbox)
            if not inboxes:
                del self._rooms[game_id]
                self.subscriber.discard(game_id)

    def close(self) -> None:
        """Ends every stream, and takes no more."""
        self.is_closing = True
        for room in self._rooms.values():
            for inbox in room.inboxes:
                inbox.fail(_shutting_down())

    def _check_room(self, game_id: str, player: Player) -> None:
        if self.is_closing:
            raise _shutting_down()
        if self._stream_count >= self._max_streams:
            raise ApiError(Fault.RATE_LIMITED, "this server has as many streams open as it allows", retry_after=5)
        inboxes = self._rooms[game_id].inboxes if game_id in self._rooms else []
        # A player's first stream always gets in, so that a crowd cannot lock them out of their own game.
        if len(inboxes) >= self._max_game_streams and (not player or any(each.player == player for each in inboxes)):
            raise ApiError(Fault.RATE_LIMITED, "this game has as many streams open as it allows", retry_after=5)

    def _count_streams(self, change: int) -> None:
        self._stream_count += change
        metrics.OPEN_STREAMS.set(self._stream_count)


def _shutting_down() -> ApiError:
    return ApiError(Fault.SHUTTING_DOWN, "this server is shutting down; reconnect and carry on", retry_after=0.5)
