"""Encodes a commit as the updates that this process's streams send."""

from collections.abc import Callable
from typing import NamedTuple, NewType

from president.v1.game_service_pb2 import PlayGameResponse, WatchGameResponse
from president_service import limits
from president_service.convert.audience import Audience
from president_service.convert.events import add_events, last_sequence
from president_service.schema.store_pb2 import Commit
from president_service.streams.commit_ids import public_id

Update = NewType("Update", bytes)
"""A stream's message, already encoded. Streams can share it, and an idle stream's last one takes little memory.

On the wire, a `WatchGameResponse` is also a `PlayGameResponse`.
"""


class Outlet(NamedTuple):
    """A stream's connection, if it can be written to at once. That saves waking the stream's task for each commit."""

    is_writable: Callable[[], bool]
    send: Callable[[Update], None]


def encoded(message: WatchGameResponse | PlayGameResponse) -> Update:
    return Update(message.SerializeToString())


class Broadcast:
    """One commit's updates. Viewers with no private part in it, which is most of them, share one encoded update.

    What every stream asks of the commit is read from it once, since a message's fields are slow to read.
    """

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.id, self.ends_game, self.last_sequence = public_id(commit.id), commit.ends_game, last_sequence(commit)
        self.follows = None if commit.changes_seats else public_id(commit.parent)
        """The last commit that a stream must have sent, to send this one without reading the game again."""
        self.is_ordinary = not self.ends_game and commit.ByteSize() <= limits.SMALL_MESSAGE_BYTES
        """False if it ends a stream, or is so large that its sending must be paced."""
        public = WatchGameResponse(commit_id=self.id)
        add_events(public, commit, None)
        self._public_update = encoded(public)
        self._secrets = [
            (part.audience, index, part) for index, logged in enumerate(commit.events) for part in logged.private_parts
        ]

    def update_for(self, audience: Audience) -> Update:
        private = None
        for its_audience, index, part in self._secrets:
            if its_audience & audience:
                private = private or WatchGameResponse.FromString(self._public_update)
                private.events[index].MergeFrom(part.event)
        return encoded(private) if private else self._public_update
