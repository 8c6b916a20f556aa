"""Turns a commit into the updates that this process's streams send."""

from collections.abc import Awaitable, Callable
from time import monotonic
from typing import NamedTuple, TypeAlias

from president.v1.game_service_pb2 import PlayGameResponse, WatchGameResponse
from president_service import limits
from president_service.convert.audience import SPECTATORS, Audience
from president_service.convert.payloads import payload_for
from president_service.convert.spliced import Spliced
from president_service.schema.log import Commit
from president_service.streams.commit_ids import public_id

Send: TypeAlias = Callable[[Spliced | None], Awaitable[None]]
"""Waits until the client keeps up. None says that the stream is open, but has nothing to send yet."""


class Outlet(NamedTuple):
    """A stream's connection."""

    send: Send
    is_writable: Callable[[], bool] = lambda: False
    write: Callable[[Spliced], None] = lambda _: None
    """Sends at once, while `is_writable`. That saves waking the stream's task for each commit."""


def encoded(message: WatchGameResponse | PlayGameResponse) -> Spliced:
    """An update with no events and no view."""
    return Spliced((), "", message.SerializeToString())


class Broadcast:
    """One commit's updates. Viewers with no private part in it, which is most of them, share one."""

    __slots__ = ("_public", "_secret_to", "commit", "follows", "id", "is_ordinary", "last_sequence", "time")

    def __init__(self, commit: Commit) -> None:
        self.commit, self.id, self.time = commit, public_id(commit.id), monotonic()
        self.follows = None if commit.changes_seats else public_id(commit.parent)
        """The last commit that a stream must have sent, to send this one without reading the game again."""
        events, secret_to, secret_size = [], SPECTATORS, 0
        for sequence, event in enumerate(commit.events, commit.first_sequence):
            events.append((sequence, commit.time_ms, event.kind, event.public))
            for audience, part in event.private:
                secret_to, secret_size = secret_to | audience, secret_size + len(part)
        self._public, self._secret_to = Spliced(events, self.id), secret_to
        self.last_sequence = self._public.sequence
        self.is_ordinary = not commit.ends_game and self._public.size + secret_size <= limits.SMALL_MESSAGE_BYTES
        """False if it ends a stream, or is so large that its sending must be paced."""

    def update_for(self, audience: Audience) -> Spliced:
        if not audience & self._secret_to:
            return self._public
        events = list(self._public.events)
        for position, event in enumerate(self.commit.events):
            if event.private:
                events[position] = (*events[position][:3], payload_for(event, audience))
        return Spliced(events, self.id)
