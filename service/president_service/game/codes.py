"""A game's random names and keys. Ids and invite codes use Crockford's base 32, which is easy to read aloud."""

import hashlib
import secrets
from typing import Final

_ALPHABET: Final = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREADINGS: Final = str.maketrans("ILO", "110", "- ")
_GAME_ID_LENGTH: Final = 12
_INVITE_CODE_LENGTH: Final = 10
_TOKEN_EPOCH_BYTES: Final = 6


def new_game_id() -> str:
    return _spell(secrets.token_bytes(_GAME_ID_LENGTH))


def game_id_from(secret: bytes) -> str:
    """The same id on every replica, which tells nothing of `secret`."""
    return _spell(hashlib.blake2b(secret, digest_size=_GAME_ID_LENGTH, person=b"game id").digest())


def new_invite_code() -> str:
    return _spell(secrets.token_bytes(_INVITE_CODE_LENGTH))


def new_key() -> bytes:
    return secrets.token_bytes(32)


def new_token_epoch() -> str:
    return secrets.token_urlsafe(_TOKEN_EPOCH_BYTES)


def as_meant(typed: str) -> str:
    return typed.strip().upper().translate(_MISREADINGS)


def is_game_id(code: str) -> bool:
    return len(code) == _GAME_ID_LENGTH and not code.strip(_ALPHABET)


def _spell(entropy: bytes) -> str:
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in entropy)
