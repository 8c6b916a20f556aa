"""Converts the snapshots of formats 1 to 3 to the current format. Their log and feed entries need no conversion.

A game is converted in memory each time it is loaded. Its next commit stores the result, so migrating writes nothing of
its own, and a crash or a race can leave no game half converted.
"""

from collections.abc import AsyncIterator, Callable
from copy import deepcopy
from typing import Final, TypeAlias

from president_service.convert import tally
from president_service.errors import game_corrupt
from president_service.schema.store_pb2 import Snapshot, Tally
from president_service.store.formats import LogPage

History: TypeAlias = Callable[[Snapshot, int], AsyncIterator[LogPage]]
"""Reads a game's log after a sequence."""

_CACHED_TALLIES: Final = 4096


class Migrator:
    def __init__(self, history: History) -> None:
        self._history = history
        self._tallies: dict[tuple[str, bytes], Tally] = {}
        """By game and commit, so that a game that is only read does not have its log read each time."""

    async def migrate(self, snapshot: Snapshot) -> None:
        """Raises GAME_CORRUPT if the game cannot be converted.

        The snapshot keeps its old format number, which tells the next commit to write the game's index entries again.
        """
        shared = snapshot.shared
        if not shared.HasField("allow_hints"):
            shared.allow_hints = shared.allow_autoplay = True
        # The release that wrote only format 1 kept no tally, and no list of former players.
        if snapshot.tally.sequence < shared.sequence:
            snapshot.lists_everyone = False
            snapshot.tally.CopyFrom(await self._full_tally(snapshot))
        if len(snapshot.tally.seats) != len(snapshot.seats):
            raise game_corrupt()
        snapshot.tally.ClearField("sequence")

    async def _full_tally(self, snapshot: Snapshot) -> Tally:
        version = (snapshot.shared.game_id, snapshot.commit_id)
        if version not in self._tallies:
            counts = deepcopy(snapshot.tally)
            try:
                async for page in self._history(snapshot, counts.sequence):
                    for commit in page.commits:
                        tally.count(counts, commit)
            except IndexError:  # An event names a seat that the game lacks.
                raise game_corrupt() from None
            if len(self._tallies) >= _CACHED_TALLIES:
                del self._tallies[next(iter(self._tallies))]
            self._tallies[version] = counts
        return self._tallies[version]
