"""Cursors and page tokens. Each has a checksum, so that a damaged one is refused and not taken for another place."""

import base64
import hashlib
from typing import Final

_CHECKSUM_BYTES: Final = 6


def seal(content: bytes, purpose: str) -> str:
    checksum = hashlib.blake2b(purpose.encode() + b"\0" + content, digest_size=_CHECKSUM_BYTES).digest()
    return base64.urlsafe_b64encode(checksum + content).decode().rstrip("=")


def unseal(bookmark: str, purpose: str) -> bytes | None:
    """None unless `bookmark` was sealed for this purpose."""
    try:
        content = base64.urlsafe_b64decode(bookmark + "==")[_CHECKSUM_BYTES:]
    except ValueError:
        return None
    return content if seal(content, purpose) == bookmark.strip() else None
