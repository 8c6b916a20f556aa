"""Presence and signals in Redis. A seat is named by its occupant's id, which outlasts a change of player numbers."""

import secrets
from collections.abc import Iterable
from typing import Final

from president_service.schema.store_pb2 import SentSignal
from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_ANNOUNCE: Final = Script("announce")
_RENEW_LEASE: Final = Script("renew_lease")


class PresenceStore:
    def __init__(self, link: Link, keys: Keys) -> None:
        self.process = secrets.token_urlsafe(9)
        """This process's unique name."""
        self._link = link
        self._keys = keys

    async def announce(self, game_id: str, seats: Iterable[str]) -> None:
        channel = self._keys.presence_channel(game_id)
        await _ANNOUNCE.run(self._link, (self._keys.game(game_id),), channel, self.process, " ".join(seats))

    async def read(self, game_id: str) -> tuple[dict[str, list[str]], set[str]]:
        """The latest announcement, and every seat that has ever had a stream."""
        presence, seen = await self._link.send("HMGET", self._keys.game(game_id), "presence", "seen")
        return read_announcement(presence or b""), set((seen or b"").decode(errors="replace").split())

    async def renew_lease(self, seconds: float) -> set[str]:
        """Returns the processes that are alive. This one is missing if its lease had lapsed."""
        alive = await _RENEW_LEASE.run(self._link, (self._keys.leases,), self.process, round(seconds * 1000))
        return {process.decode(errors="replace") for process in alive}

    async def publish(self, game_id: str, signal: SentSignal) -> None:
        await self._link.send("PUBLISH", self._keys.signal_channel(game_id), signal.SerializeToString())


def read_announcement(message: bytes) -> dict[str, list[str]]:
    """The seats that have a stream, by process. A damaged message names only unknown ones, and is harmless."""
    lines = (line.partition(" ") for line in message.decode(errors="replace").split("\n"))
    return {process: seats.split() for process, _, seats in lines}
