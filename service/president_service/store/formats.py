"""Reading and writing stored data: its format number, and whether it is whole."""

from typing import Final, TypeVar

from google.protobuf.message import DecodeError, Message

from president_engine.playing_cards import JOKER
from president_service.errors import ApiError, Fault, game_corrupt
from president_service.schema.store_pb2 import Commit, FeedItem, Snapshot

FORMAT: Final = 1

Stored = TypeVar("Stored", Snapshot, Commit, FeedItem)
Parsed = TypeVar("Parsed", bound=Message)


def encode(message: Stored) -> bytes:
    message.format = FORMAT
    return message.SerializeToString()


def parse(kind: type[Parsed], data: bytes) -> Parsed:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise game_corrupt() from None


def decode(kind: type[Stored], data: bytes) -> Stored:
    message = parse(kind, data)
    if message.format > FORMAT:
        # Passing it through this release's engine would drop what the newer one added.
        raise ApiError(Fault.STORE_UNAVAILABLE, "this needs a newer release of the server; try again", retry_after=1)
    if message.format < 1:
        raise game_corrupt()
    return message


def is_whole(snapshot: Snapshot) -> bool:
    """Protobuf takes much damage for data: cut short between two fields, a message is still a message."""
    if not snapshot.expiry_ms:
        return False
    if not snapshot.HasField("play"):
        return True
    play, seat_count = snapshot.play, len(snapshot.seats)
    return (
        len(play.hands) == len(play.points) == len(play.seating) == seat_count
        and 0 <= play.turn.player <= seat_count
        and max(b"".join(play.hands), default=JOKER) <= JOKER
    )
