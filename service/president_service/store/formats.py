"""Reading and writing stored data: its format number, and whether it is whole."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final, TypeVar

from google.protobuf.message import DecodeError, Message
from google.protobuf.unknown_fields import UnknownFieldSet

from president.v1.game_pb2 import REMATCH_AT_ONCE
from president.v1.rules_pb2 import Rules
from president_engine.playing_cards import JOKER
from president_service.errors import StoreUnavailable, game_corrupt
from president_service.schema.store_pb2 import Commit, FeedItem, Snapshot

NEWEST_FORMAT: Final = 3
_PRESETS_OF_FORMAT_1: Final = ("president", "presidentin_koira", "daifugo", "tycoon", "dutch", "french")


def _uses_format_2(snapshot: Snapshot) -> bool:
    shared = snapshot.shared
    return bool(
        snapshot.host_user
        or snapshot.among_strangers
        or snapshot.HasField("pool")
        or shared.HasField("start_after")
        or shared.allow_late_join
        or shared.auto_pass
        or shared.end_when_abandoned
        or shared.rematch > REMATCH_AT_ONCE
        or not (shared.allow_hints and shared.allow_autoplay)
        or shared.feed_turns
        or shared.paused
        or any(seat.metadata or seat.final_epoch or seat.HasField("late_joiner") for seat in snapshot.seats)
    )


def _uses_format_3(snapshot: Snapshot) -> bool:
    shared = snapshot.shared
    return bool(shared.place_points or shared.target_points or shared.preset not in _PRESETS_OF_FORMAT_1)


_USES_FORMAT: Final[dict[int, Callable[[Snapshot], bool]]] = {2: _uses_format_2, 3: _uses_format_3}
"""For each format after 1: whether a game uses something that replicas of the format before it would get wrong.

Bookkeeping that the log can rebuild, such as a count of moves, does not belong here. Nor does a rule: every replica
refuses one that it does not know.
"""

Stored = TypeVar("Stored", Snapshot, Commit, FeedItem)
Parsed = TypeVar("Parsed", bound=Message)


def format_for(snapshot: Snapshot, commit: Commit) -> int:
    """The lowest format that holds the game. It never falls, since the log keeps what the game once used.

    After a game's creation, only a change of seats or a pause can raise it.
    """
    if commit.parent and not commit.changes_seats and not snapshot.shared.paused:
        return snapshot.format
    return max(1, snapshot.format, *(number for number, uses in _USES_FORMAT.items() if uses(snapshot)))


def encode(message: Stored, format_number: int) -> bytes:
    message.format = format_number
    return message.SerializeToString()


def parse(kind: type[Parsed], data: bytes) -> Parsed:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise game_corrupt() from None


def decode(kind: type[Stored], data: bytes) -> Stored:
    message = parse(kind, data)
    if message.format > NEWEST_FORMAT:
        raise _needs_newer_release()
    if message.format < 1:
        raise game_corrupt()
    return message


def decode_snapshot(game_id: str, data: bytes) -> Snapshot:
    snapshot = decode(Snapshot, data)
    if snapshot.shared.game_id != game_id or not _is_whole(snapshot):
        raise game_corrupt()
    if not _are_known(snapshot.shared.rules.SerializeToString()):
        raise _needs_newer_release()
    if not snapshot.shared.HasField("allow_hints"):  # An earlier release created the game.
        snapshot.shared.allow_hints = snapshot.shared.allow_autoplay = True
    return snapshot


def _needs_newer_release() -> StoreUnavailable:
    """This release would play such a game by the wrong rules, or drop what the newer one added."""
    return StoreUnavailable("this needs a newer release of the server; try again")


@lru_cache(maxsize=256)
def _are_known(encoded_rules: bytes) -> bool:
    rules = Rules.FromString(encoded_rules)
    return not UnknownFieldSet(rules) and all(
        value in option.enum_type.values_by_number for option, value in rules.ListFields() if option.enum_type
    )


def _is_whole(snapshot: Snapshot) -> bool:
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
