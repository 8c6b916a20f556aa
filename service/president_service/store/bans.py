"""Bans, and the claims of the calls that are seating a person now. Both are kept under a digest of the person's id."""

from typing import Final

from president_service.store.keys import Keys
from president_service.store.link import Link
from president_service.store.script import Script

_CLAIM: Final = Script("claim_person")
_RELEASE: Final = Script("release_person")
_LEASE_MS: Final = 10_000


class BanStore:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._keys = keys

    async def ban(self, person: str, until_ms: int) -> None:
        await self._link.send("SET", self._keys.person(person, "ban"), 1, *(("PXAT", until_ms) if until_ms else ()))

    async def lift(self, person: str) -> None:
        await self._link.send("UNLINK", self._keys.person(person, "ban"))

    async def claim(self, person: str, claim: str) -> bool:
        """False if the person is banned."""
        return bool(await _CLAIM.run(self._link, self._record(person), claim, _LEASE_MS))

    async def release(self, person: str, claim: str) -> bool:
        """True if a ban may have gone ahead without waiting for this claim, because its lease ran out."""
        return bool(await _RELEASE.run(self._link, self._record(person), claim))

    async def is_claimed(self, person: str) -> bool:
        return bool(await self._link.send("EXISTS", self._keys.person(person, "claims")))

    def _record(self, person: str) -> tuple[str, str]:
        return self._keys.person(person, "ban"), self._keys.person(person, "claims")
