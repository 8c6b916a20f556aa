"""Guests' tokens. One is a random secret whose hash is the guest's external id, so nothing has to be stored."""

import hashlib
import secrets
from functools import lru_cache
from typing import Final

from president_service.errors import ApiError, Fault

TOKEN_PREFIX: Final = "guest_"
_ID_PREFIX: Final = "president-guest:"
_CHECKSUM_LENGTH: Final = 8
_SECRET_BYTES: Final = 24
_TOKEN_LENGTH: Final = len(TOKEN_PREFIX) + _SECRET_BYTES * 4 // 3 + _CHECKSUM_LENGTH


def new_token() -> str:
    secret = TOKEN_PREFIX + secrets.token_urlsafe(_SECRET_BYTES)
    return secret + _digest(secret, b"checksum")[:_CHECKSUM_LENGTH]


@lru_cache(maxsize=16_384)
def guest_id(token: str) -> str:
    """The checksum keeps a damaged token from passing for a new guest who has no games."""
    secret, checksum = token[:-_CHECKSUM_LENGTH], token[-_CHECKSUM_LENGTH:]
    if len(token) != _TOKEN_LENGTH or checksum != _digest(secret, b"checksum")[:_CHECKSUM_LENGTH]:
        raise ApiError(Fault.BAD_CREDENTIAL, "the guest token is damaged: send it exactly as CreateGuest gave it")
    return _ID_PREFIX + _digest(secret, b"id")


def is_guest_id(external_id: str) -> bool:
    return external_id.startswith(_ID_PREFIX)


def _digest(secret: str, purpose: bytes) -> str:
    return hashlib.blake2b(secret.encode(errors="replace"), digest_size=16, person=purpose).hexdigest()
