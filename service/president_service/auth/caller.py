"""Who is calling, as known before a game is loaded: anonymous, an API key, a user, or the holder of a game's token."""

from dataclasses import dataclass
from typing import Final

SHORT_KEY_LENGTH: Final = 16
"""An API key shorter than this can be guessed. Every token is longer."""


@dataclass(slots=True)
class Caller:
    token: str = ""
    """The bearer credential, unless that is an API key or a JWT. It is verified once its game is loaded."""
    user: str = ""
    """The external id of a user, whose JWT has been verified."""
    has_key: bool = False
    is_trusted: bool = False
    """Whether the caller may use the platform's calls and fields: true with a key, or on a loopback-only server."""
    origin: str = ""
    """What rate limits are counted by: the user, or else the client's address."""
    signed_with: bytes | None = None
    """The key that verified `token`. It spares a signature check for each move on a stream."""


KEY_HOLDER: Final = Caller(has_key=True, is_trusted=True)
