"""Who held each seat of a recorded game. A record with no `holders` has only the names of those who began."""

from collections.abc import Iterator
from typing import Final

from president.v1.game_pb2 import DEPARTURE_LEFT, DEPARTURE_REMOVED, PLAYER_KIND_BOT
from president.v1.record_pb2 import GameRecord, RecordedMove, SeatHolder
from president_cli.records.reading import BadRecord

_DEPARTURES: Final = {DEPARTURE_LEFT: "left", DEPARTURE_REMOVED: "was removed"}


def check_holders(record: GameRecord) -> None:
    seats = len(record.names)
    if 0 < len(record.holders) < seats:
        raise BadRecord(f"holders must begin with one for each of the {seats} seats, but has {len(record.holders)}")
    for index, holder in enumerate(record.holders):
        if index < seats and holder.player != index + 1:
            raise BadRecord(f"holders[{index}].player is {holder.player}, but must be {index + 1}: it began the game")
        if not 1 <= holder.player <= seats:
            raise BadRecord(f"holders[{index}].player is {holder.player}, but must be from 1 to {seats}")


def check_holder(move: RecordedMove, record: GameRecord, last_holder: int) -> None:
    """`last_holder` is the holder who made this seat's previous move."""
    count = len(record.holders)
    if not min(1, count) <= move.holder <= count:
        allowed = f"a position in holders, from 1 to {count}" if count else "0 in a record with no holders"
        raise BadRecord(f"holder is {move.holder}, but must be {allowed}")
    if count and (seat := record.holders[move.holder - 1].player) != move.player:
        raise BadRecord(f"holder {move.holder} held seat {seat}, but the move is player {move.player}'s")
    if move.holder < last_holder:
        raise BadRecord(f"holder {move.holder} had already given way to holder {last_holder}")


def mover(move: RecordedMove, record: GameRecord) -> str:
    """The name of whoever made a move. If the move's holder is invalid, it falls back on the seat's name or number."""
    if 1 <= move.holder <= len(record.holders) and (holder := record.holders[move.holder - 1]).player == move.player:
        return holder.name
    return record.names[move.player - 1] if 1 <= move.player <= len(record.names) else f"player {move.player}"


class Seats:
    """Follows the seats through a record whose holders have been checked."""

    def __init__(self, record: GameRecord) -> None:
        self._record = record
        self._seated = list(record.holders[: len(record.names)])
        self._next = len(self._seated)
        self.names = [holder.name for holder in self._seated] or list(record.names)

    def changes(self, before: RecordedMove | None = None) -> Iterator[str]:
        """Yields a line for each change of holder before a move, or with no move, for all the remaining changes."""
        for holder in self._record.holders[self._next :]:
            if before and self._next >= before.holder and not _came_before(holder, before):
                break
            self._next += 1
            seat = holder.player - 1
            old, self._seated[seat], self.names[seat] = self._seated[seat], holder, holder.name
            new = f"{holder.name}, a bot," if holder.kind == PLAYER_KIND_BOT else holder.name
            yield f"{new} takes over from {old.name}{_how_gone(old)}."
        if before and before.player:
            self.names[before.player - 1] = mover(before, self._record)

    def title(self, player: int) -> str:
        """Labels a seat's points with the name of its first holder, and those of any later ones."""
        first = self._record.names[player - 1]
        later = [holder.name for holder in self._record.holders[len(self.names) :] if holder.player == player]
        return f"{first} (then {', '.join(later)})" if later else first


def _how_gone(holder: SeatHolder) -> str:
    how = " and ".join(filter(None, (_DEPARTURES.get(holder.departure), "forfeited" * holder.forfeited)))
    return how and f", who {how}"


def _came_before(holder: SeatHolder, move: RecordedMove) -> bool:
    return holder.HasField("start_time") and holder.start_time.ToNanoseconds() < move.time.ToNanoseconds()
