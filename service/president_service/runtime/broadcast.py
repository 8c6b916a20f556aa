"""Encodes a commit as the updates that this process's streams send."""

from typing import NewType, Protocol

from president.v1.game_service_pb2 import PlayGameResponse, WatchGameResponse
from president_service import limits
from president_service.convert.audience import SPECTATORS, Audience
from president_service.convert.events import add_events, last_sequence, reveal
from president_service.schema.store_pb2 import Commit

Update = NewType("Update", bytes)
"""A stream's message, already encoded. Streams can share it, and an idle stream's last one takes little memory.

On the wire, a `WatchGameResponse` is also a `PlayGameResponse`.
"""


class Outlet(Protocol):
    """A stream's connection, if it can be written to at once. That saves waking the stream's task for each commit."""

    @property
    def is_writable(self) -> bool: ...
    def send(self, update: Update) -> None: ...


def encoded(message: WatchGameResponse | PlayGameResponse) -> Update:
    return Update(message.SerializeToString())


class Broadcast:
    """One commit's updates. Viewers with no private part in it, which is most of them, share one encoded update."""

    __slots__ = (
        "_private_audience",
        "_public",
        "_public_update",
        "_size",
        "_with_secrets",
        "commit",
        "id",
        "last_sequence",
    )

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.id = commit.id
        self._size = commit.ByteSize()
        self.last_sequence = last_sequence(commit)
        self._public = WatchGameResponse()
        add_events(self._public, commit, SPECTATORS)
        self._public_update = encoded(self._public)
        self._with_secrets = [(index, logged) for index, logged in enumerate(commit.events) if logged.private_parts]
        self._private_audience = SPECTATORS
        for _, logged in self._with_secrets:
            for part in logged.private_parts:
                self._private_audience |= part.audience

    @property
    def is_ordinary(self) -> bool:
        """False if it ends a stream, or is so large that its sending must be paced."""
        return not self.commit.ends_game and self._size <= limits.LARGE_MESSAGE_BYTES

    def update_for(self, audience: Audience) -> Update:
        if not audience & self._private_audience:
            return self._public_update
        private = WatchGameResponse()
        private.CopyFrom(self._public)
        for index, logged in self._with_secrets:
            reveal(private.events[index], logged, audience)
        return encoded(private)
