"""Encodes cursors and page tokens with a checksum, so that a damaged one is refused instead of misread."""

import base64
import hashlib
from typing import Final

_CHECKSUM_BYTES: Final = 6


def seal(content: bytes, purpose: str) -> str:
    checksum = hashlib.blake2b(purpose.encode() + b"\0" + content, digest_size=_CHECKSUM_BYTES).digest()
    return base64.urlsafe_b64encode(checksum + content).decode().rstrip("=")


def unseal(cursor: str, purpose: str) -> bytes | None:
    """None unless `cursor` was sealed for this purpose."""
    try:
        content = base64.urlsafe_b64decode(cursor + "==")[_CHECKSUM_BYTES:]
    except ValueError:
        return None
    return content if seal(content, purpose) == cursor.strip() else None
