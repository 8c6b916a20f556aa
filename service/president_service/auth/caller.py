"""Who is calling, before any game is loaded."""

from dataclasses import dataclass


@dataclass(slots=True)
class Caller:
    token: str = ""
    """Their bearer credential, unless it is an API key."""
    has_key: bool = False
    is_trusted: bool = False
    """Whether they may use the platform's calls and fields: with a key, or on a loopback-only server."""
    address: str = ""
