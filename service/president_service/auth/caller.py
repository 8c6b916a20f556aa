"""Who is calling, before any game is loaded: nobody known, a key, a user, or the holder of a game's token."""

from dataclasses import dataclass
from typing import Final

SHORT_KEY_LENGTH: Final = 16
"""An API key shorter than this can be guessed. Every token is longer."""


@dataclass(slots=True)
class Caller:
    token: str = ""
    """Their bearer credential, unless it is an API key or a user's. Only its game can check it."""
    user: str = ""
    """The external id of a user, whose JWT has been verified."""
    has_key: bool = False
    is_trusted: bool = False
    """Whether they may use the platform's calls and fields: with a key, or on a loopback-only server."""
    origin: str = ""
    """Whom limits count against: the user, or else the client's address."""
    signed_with: bytes | None = None
    """The key that `token` has been found to be signed with, so that a stream's moves need not check it again."""


KEY_HOLDER: Final = Caller(has_key=True, is_trusted=True)
