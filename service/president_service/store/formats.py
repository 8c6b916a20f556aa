"""Reading and writing stored data: its format number, and whether it is whole."""

from functools import lru_cache
from typing import Final, TypeVar

from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from president.v1.rules_pb2 import Rules
from president_engine.playing_cards import JOKER
from president_service.errors import NeedsNewerRelease, game_corrupt
from president_service.schema.store_pb2 import Commit, FeedItem, Snapshot

FORMAT: Final = 4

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
        raise NeedsNewerRelease
    if message.format < 1:
        raise game_corrupt()
    return message


def decode_snapshot(game_id: str, data: bytes) -> Snapshot:
    snapshot = decode(Snapshot, data)
    if snapshot.shared.game_id != game_id or not _is_whole(snapshot):
        raise game_corrupt()
    if not _are_known(snapshot.shared.rules.SerializeToString()):
        raise NeedsNewerRelease
    return snapshot


@lru_cache(maxsize=256)
def _are_known(encoded_rules: bytes) -> bool:
    """A new rule needs no new format, because a release refuses the games that use a rule it does not know."""
    rules = Rules.FromString(encoded_rules)
    return not UnknownFieldSet(rules) and all(
        value in option.enum_type.values_by_number for option, value in rules.ListFields() if option.enum_type
    )


def _is_whole(snapshot: Snapshot) -> bool:
    """A truncated message can still parse, so check that its parts agree."""
    numbers = [number for seat in snapshot.seats for number in (seat.occupant, seat.starter, seat.newcomer)]
    if not snapshot.expiry_ms or not all(0 <= number <= len(snapshot.occupants) for number in numbers):
        return False
    if snapshot.format == FORMAT and not snapshot.revision:
        return False
    if not snapshot.HasField("play"):
        return True
    play, seat_count = snapshot.play, len(snapshot.seats)
    return (
        len(play.hands) == len(play.points) == len(play.seating) == seat_count
        and 0 <= play.turn.player <= seat_count
        and max(b"".join(play.hands), default=JOKER) <= JOKER
    )
