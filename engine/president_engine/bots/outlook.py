"""Prepares a position for the network that estimates a seat's final place."""

from dataclasses import dataclass

from president_engine.bots.network import Inputs
from president_engine.bots.shedding_inputs import inputs_for
from president_engine.bots.tactics import worst_cards
from president_engine.kernel.combinations import Combination
from president_engine.kernel.packing import Seat
from president_engine.kernel.position import Position
from president_engine.kernel.steps import hand_over, step


@dataclass(slots=True)
class Outlook:
    """The expected place is `best_place`, plus `rivals` times the network's output for `inputs`."""

    best_place: float
    rivals: int
    inputs: Inputs


def outlook(position: Position, seat: Seat) -> Outlook:
    if position.places[seat]:
        return Outlook(position.places[seat], 0, [])
    best_place = 1
    while best_place in position.places:
        best_place += 1
    return Outlook(best_place, position.still_in.bit_count() - 1, inputs_for(position, seat))


def after(position: Position, move: Combination) -> Position:
    """Returns a copy of the position after the move, and after any gift or discard that the move requires."""
    position = position.copy()
    step(position, position.on_turn, move)
    if position.is_handing_over:
        hand_over(position, worst_cards(position))
    return position
