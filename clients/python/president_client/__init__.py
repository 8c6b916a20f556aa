"""The Python SDK for President: calls that retry safely, and sessions that keep a game's view current."""

from president_client._async import AsyncClient, AsyncSession
from president_client._choices import fits, move_from
from president_client._errors import (
    Conflict,
    InvalidRequest,
    NotAllowed,
    NotFound,
    PresidentError,
    Refused,
    ServerError,
    Unavailable,
)
from president_client._session import Update
from president_client._sync import Client, Session

__all__ = [
    "AsyncClient",
    "AsyncSession",
    "Client",
    "Conflict",
    "InvalidRequest",
    "NotAllowed",
    "NotFound",
    "PresidentError",
    "Refused",
    "ServerError",
    "Session",
    "Unavailable",
    "Update",
    "fits",
    "move_from",
]
