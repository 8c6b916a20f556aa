"""Format numbers on stored data."""

from typing import Final, TypeVar

from google.protobuf.message import DecodeError

from president.store.v1.store_pb2 import Commit, FeedItem, Snapshot
from president_service.errors import ApiError, Fault, game_corrupt

FORMAT: Final = 1

Stored = TypeVar("Stored", Snapshot, Commit, FeedItem)


def encode(message: Stored) -> bytes:
    message.format = FORMAT
    return message.SerializeToString()


def decode(kind: type[Stored], data: bytes) -> Stored:
    try:
        message = kind.FromString(data)
    except DecodeError:
        raise game_corrupt() from None
    if message.format > FORMAT:
        # Passing it through this release's engine would drop what the newer one added.
        raise ApiError(Fault.STORE_UNAVAILABLE, "this needs a newer release of the server; try again", retry_after=1)
    if message.format < 1:
        raise game_corrupt()
    return message
