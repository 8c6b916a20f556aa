"""A commit on its way to this process's streams."""

from typing import Any, TypeVar

from president.store.v1.store_pb2 import Commit
from president.v1.game_service_pb2 import PlayGameResponse, WatchGameResponse
from president_service.convert.audience import SPECTATORS, Audience
from president_service.convert.events import events_for, last_sequence, reveal

Update = TypeVar("Update", WatchGameResponse, PlayGameResponse)


class News:
    """All viewers but one or two are sent the same update, so it is built once for them."""

    __slots__ = ("_insiders", "_updates", "_with_secrets", "commit", "id", "last_sequence")

    def __init__(self, commit: Commit) -> None:
        self.commit = commit
        self.id = commit.id
        self.last_sequence = last_sequence(commit)
        self._insiders = SPECTATORS
        self._with_secrets = [(index, logged) for index, logged in enumerate(commit.events) if logged.private_parts]
        for _, logged in self._with_secrets:
            for part in logged.private_parts:
                self._insiders |= part.audience
        self._updates: dict[tuple[type, Audience], Any] = {}

    def update_for(self, audience: Audience, update_type: type[Update]) -> Update:
        """It is shared, so it must not be changed."""
        audience &= self._insiders
        update: Update | None = self._updates.get((update_type, audience))
        if update is None:
            update = self._updates[update_type, audience] = self._build(audience, update_type)
        return update

    def _build(self, audience: Audience, update_type: type[Update]) -> Update:
        if audience == SPECTATORS:
            return update_type(events=events_for(self.commit, SPECTATORS))
        update = update_type()
        update.CopyFrom(self.update_for(SPECTATORS, update_type))
        for index, logged in self._with_secrets:
            reveal(update.events[index], logged, audience)
        return update
