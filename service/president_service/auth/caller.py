"""Who is calling, as known before a game is loaded: nobody known, an API key, a person, or a token's holder."""

from dataclasses import dataclass
from typing import Final

from president_service.auth.guests import is_guest_id
from president_service.settings import ALL_SCOPES, ApiKey, Scope

SHORT_KEY_LENGTH: Final = 16
"""An API key shorter than this can be guessed. Every token is longer."""


@dataclass(slots=True)
class Caller:
    token: str = ""
    """The bearer credential, if that is a game's token. It is verified once its game is loaded."""
    user: str = ""
    """The external id of a guest, or of a user whose JWT has been verified."""
    has_key: bool = False
    is_trusted: bool = False
    """Whether the caller is exempt from limits: true with a key, or on a loopback-only server."""
    origin: str = ""
    """What rate limits are counted by: the user, or else the client's address. A guest's is their address."""
    signed_with: bytes | None = None
    """The key that verified `token`. It spares a signature check for each move on a stream."""
    key_name: str = ""
    scopes: Scope = ALL_SCOPES
    """Only an API key lacks any. A host token's are stored with its game."""

    @staticmethod
    def with_key(key: ApiKey) -> "Caller":
        return Caller(has_key=True, is_trusted=True, key_name=key.name, scopes=key.scopes)

    @property
    def is_guest(self) -> bool:
        return is_guest_id(self.user)

    @property
    def is_user(self) -> bool:
        return bool(self.user) and not self.is_guest

    @property
    def is_platform(self) -> bool:
        """Whether the caller may see and set the platform's fields."""
        return self.is_trusted and not self.user
