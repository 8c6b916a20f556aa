"""A ticket names the game in which its owner last asked for a seat. One call at a time holds it, under a lease."""

import asyncio
import secrets
from typing import Final

from president_service.errors import StoreUnavailable
from president_service.store.keys import Keys, digest
from president_service.store.link import Link
from president_service.store.script import Script

_TICKET: Final = Script("ticket")
_LEASE_MS: Final = 4_000
_LIFETIME_MS: Final = 8 * 24 * 3_600_000
_POLL_SECONDS: Final = 0.01


class Ticket:
    def __init__(self, link: Link, keys: Keys, owner: str, purpose: str) -> None:
        self._link = link
        self._keys = (keys.person(owner, f"lease:{digest(purpose)}"), keys.person(owner, f"ticket:{digest(purpose)}"))
        self._call = secrets.token_hex(8)

    async def take(self) -> str:
        """Waits until no other call holds it, and returns its game's id."""
        delay = _POLL_SECONDS
        while (game_id := await self._run(_LEASE_MS)) is None:  # noqa: ASYNC110
            await asyncio.sleep(delay := min(2 * delay, 20 * _POLL_SECONDS))
        return game_id

    async def point_to(self, game_id: str) -> None:
        if await self._run(_LEASE_MS, game_id) is None:
            raise StoreUnavailable("this call took too long to find a seat; try again")

    async def release(self) -> str | None:
        """Returns its game's id, or None if the lease ran out and another call holds it now."""
        return await self._run(0)

    async def _run(self, lease_ms: int, game_id: str = "") -> str | None:
        answer = await _TICKET.run(self._link, self._keys, self._call, lease_ms, game_id, _LIFETIME_MS)
        return None if answer is None else answer.decode(errors="replace")
