"""A commit on its way to this process's streams."""

from typing import Any, TypeVar

from president.store.v1.store_pb2 import Commit
from president.v1.game_service_pb2 import PlayGameResponse, WatchGameResponse
from president_service.convert.audience import SPECTATORS, Audience
from president_service.convert.events import events_for, last_sequence

Update = TypeVar("Update", WatchGameResponse, PlayGameResponse)


class News:
    """All viewers but one or two are sent the same update, so it is built once for them."""

    __slots__ = ("_insiders", "_updates", "commit", "id", "last_sequence")

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.id = commit.id
        self.last_sequence = last_sequence(commit)
        self._insiders = SPECTATORS
        for logged in commit.events:
            for part in logged.private_parts:
                self._insiders |= part.audience
        self._updates: dict[tuple[type, Audience], Any] = {}

    def update_for(self, audience: Audience, update_type: type[Update]) -> Update:
        """It is shared, so it must not be changed."""
        key = (update_type, audience & self._insiders)
        update: Update | None = self._updates.get(key)
        if update is None:
            update = self._updates[key] = update_type(events=events_for(self.commit, audience))
        return update
