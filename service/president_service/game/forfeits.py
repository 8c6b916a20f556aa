"""In a game with `forfeit_after`, a person who loses their seat is placed last, and cannot void the result."""

from president.v1.game_pb2 import END_REASON_FORFEIT
from president_engine.moves import Player
from president_service.game.change import Change
from president_service.game.stored import StoredGame


def note_departure(change: Change, player: Player) -> None:
    """Call it just before the event that announces the departure."""
    shared, seat = change.snapshot.shared, change.seat(player)
    if not shared.forfeit_after or not change.state or has_finished(change, player):
        return
    # With `target_points`, only its end shows whether a deal was the last.
    if shared.target_points and change.state.places[player - 1]:
        seat.may_forfeit = True
    else:
        seat.forfeit_sequence = change.sequence + 1


def has_finished(game: StoredGame, player: Player) -> bool:
    """Whether the player has gone out in the last deal."""
    is_last_deal = game.deal_number == game.snapshot.shared.deal_count
    return bool(is_last_deal and game.state and game.state.places[player - 1])


def is_closed(game: StoredGame, player: Player) -> bool:
    """Whether a bot has the seat for good."""
    seat = game.seat(player)
    return bool(seat.forfeit_sequence) or seat.may_forfeit


def end_if_decided(change: Change) -> None:
    people = [seat for seat in change.snapshot.seats if seat.starter or seat.occupant or seat.forfeit_sequence]
    remaining = sum(not seat.forfeit_sequence for seat in people)
    if remaining <= 1 and remaining < len(people):
        change.end_game(END_REASON_FORFEIT)
