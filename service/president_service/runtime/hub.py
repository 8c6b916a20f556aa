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
class _Subscription:
    inboxes: list[Inbox] = field(default_factory=list)
    recent_ids: deque[bytes] = field(default_factory=lambda: deque(maxlen=16))
    """To drop duplicates: this process's own commits arrive both directly and through pub/sub, in either order."""


class Hub:
    def __init__(self, new_connection: ConnectionFactory, keys: Keys, max_streams: int, max_game_streams: int) -> None:
        self.subscriber = Subscriber(new_connection, keys, self.deliver)
        self.is_closing = False
        self._max_streams = max_streams
        self._max_game_streams = max_game_streams
        self._subscriptions: dict[str, _Subscription] = {}
        self._stream_count = 0

    def deliver(self, game_id: str, commit: Commit | None) -> None:
        subscription = self._subscriptions.get(game_id)
        if subscription is None:
            return
        broadcast = None
        if commit is not None:
            if commit.id in subscription.recent_ids:
                return
            subscription.recent_ids.append(commit.id)
            broadcast = Broadcast(commit)
        for inbox in subscription.inboxes:
            inbox.put(broadcast)

    @contextmanager
    def listen(self, game_id: str, inbox: Inbox) -> Iterator[None]:
        self._check_capacity(game_id, inbox.player)
        if game_id not in self._subscriptions:
            self._subscriptions[game_id] = _Subscription()
            self.subscriber.add(game_id)
        inboxes = self._subscriptions[game_id].inboxes
        inboxes.append(inbox)
        self._count_streams(+1)
        try:
            yield
        finally:
            self._count_streams(-1)
            inboxes.remove(inbox)
            if not inboxes:
                del self._subscriptions[game_id]
                self.subscriber.discard(game_id)

    def close(self) -> None:
        """Ends every stream, and takes no more."""
        self.is_closing = True
        for subscription in self._subscriptions.values():
            for inbox in subscription.inboxes:
                inbox.fail(_shutting_down())

    def _check_capacity(self, game_id: str, player: Player) -> None:
        if self.is_closing:
            raise _shutting_down()
        if self._stream_count >= self._max_streams:
            raise ApiError(Fault.RATE_LIMITED, "this server has as many streams open as it allows", retry_after=5)
        inboxes = self._subscriptions[game_id].inboxes if game_id in self._subscriptions else []
        # A player's first stream is exempt, so that spectators cannot lock them out of their own game.
        if len(inboxes) >= self._max_game_streams and (not player or any(each.player == player for each in inboxes)):
            raise ApiError(Fault.RATE_LIMITED, "this game has as many streams open as it allows", retry_after=5)

    def _count_streams(self, change: int) -> None:
        self._stream_count += change
        metrics.OPEN_STREAMS.set(self._stream_count)


def _shutting_down() -> ApiError:
    return ApiError(Fault.SHUTTING_DOWN, "this server is shutting down; reconnect and carry on", retry_after=0.5)
