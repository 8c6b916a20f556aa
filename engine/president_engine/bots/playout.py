"""Plays a position on with the heuristic, with every hand known."""

from president_engine.bots.tactics import choose, completion, worst_cards
from president_engine.kernel.combinations import PASS
from president_engine.kernel.packing import Seats
from president_engine.kernel.position import Position
from president_engine.kernel.steps import hand_over, step


def play_on(position: Position, watched: Seats, stop_at: Seats) -> None:
    """Plays until every seat of `watched` has a place, or a seat of `stop_at` is to play or pass."""
    while position.still_in & watched:
        if position.is_handing_over:
            hand_over(position, worst_cards(position))
        elif position.trick.invites_jumping_in and _jump_in(position):
            continue
        elif stop_at >> position.on_turn & 1:
            return
        else:
            step(position, position.on_turn, choose(position))


def _jump_in(position: Position) -> bool:
    for seat in range(len(position.hands)):
        if seat != position.on_turn and (move := completion(position, seat)) is not PASS:
            step(position, seat, move)
            return True
    return False
