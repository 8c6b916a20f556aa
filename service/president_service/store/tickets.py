"""A ticket names the game in which its owner last asked for a seat. One call at a time holds it, under a lease."""

import asyncio
import secrets
from typing import Final

from president_service.store.keys import Keys, digest
from president_service.store.link import Link
from president_service.store.script import Script

_TICKET: Final = Script("ticket")
_LEASE_MS: Final = 4_000
"""Longer than one command can take."""
_LIFETIME_MS: Final = 8 * 24 * 3_600_000
_POLL_SECONDS: Final = 0.005


class Ticket:
    def __init__(self, link: Link, keys: Keys, owner: str, purpose: str) -> None:
        self._link = link
        self._key = keys.person(owner, f"ticket:{digest(purpose)}")
        self._call = secrets.token_hex(8)

    async def take(self, patience_seconds: float) -> str | None:
        """Waits until no other call holds it, and returns its game's id. None if that takes too long."""
        delay = _POLL_SECONDS
        while (game_id := await self._run("take", _LEASE_MS)) is None and patience_seconds > 0:
            await asyncio.sleep(delay := min(2 * delay, 40 * _POLL_SECONDS))
            patience_seconds -= delay
        return game_id

    async def renew(self, game_id: str = "") -> bool:
        """Also sets its game, if one is given. False if the lease ran out, and another call has taken it since."""
        return await self._run("keep", _LEASE_MS, game_id) is not None

    async def release(self) -> bool:
        """False as for `renew`."""
        return await self._run("keep", 0) is not None

    async def _run(self, action: str, lease_ms: int, game_id: str = "") -> str | None:
        answer = await _TICKET.run(self._link, (self._key,), action, self._call, lease_ms, game_id, _LIFETIME_MS)
        return None if answer is None else answer.decode(errors="replace")
