"""Makes the public id of a person: a keyed hash of their external id, under one key that is kept in Redis."""

import base64
import hashlib
import secrets
import time
from collections.abc import Callable
from typing import Final

from president_service.store.keys import Keys
from president_service.store.link import Link

_ID_BYTES: Final = 12
PERSON_ID_LENGTH: Final = _ID_BYTES * 4 // 3
_CACHE_SECONDS: Final = 10


class PersonIds:
    def __init__(self, link: Link, keys: Keys) -> None:
        self._link = link
        self._name = keys.person_key
        self._key = secrets.token_bytes(32)
        self._stale_at = 0.0

    async def hasher(self) -> Callable[[str], str]:
        """If Redis has no key, it gets this process's. So a key that Redis loses is put back."""
        if time.monotonic() >= self._stale_at:
            stored = await self._link.send("GET", self._name)
            self._key = stored or await self._link.send("SET", self._name, self._key, "NX", "GET") or self._key
            self._stale_at = time.monotonic() + _CACHE_SECONDS
        return self._hash

    def _hash(self, person: str) -> str:
        hashed = hashlib.blake2b(person.encode(), key=self._key, digest_size=_ID_BYTES).digest()
        return person and base64.urlsafe_b64encode(hashed).decode()
