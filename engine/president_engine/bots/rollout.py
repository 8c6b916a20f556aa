"""Estimates a seat's place in one sampled deal: plays on for a few tricks, and then asks the shedding network."""

from random import Random
from typing import Final, NamedTuple

from president_engine.bots.playout import play_on
from president_engine.bots.policy import best_option, likely_move
from president_engine.bots.tactics import choose
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.packing import Seat, Seats
from president_engine.kernel.position import Position
from president_engine.kernel.steps import step

_ESTIMATE_SHARES: Final = [1 / 6, 2 / 6, 3 / 6]  # mypyc cannot read a final tuple of floats.
"""One for each of the bot's choices in a playout. A later estimate knows more, but has more luck in it."""
_HEURISTIC_SHARE: Final = 0.25
_MOST_MOVES_TO_SCORE: Final = 100  # Jokers can make thousands of runs, and to score them would overrun the budget.


class Rivals(NamedTuple):
    """How the rivals play in one deal: by the policy network with this seed, but for the seats of `heuristic`."""

    seed: int
    heuristic: Seats


def random_rivals(seat_count: int, rng: Random) -> Rivals:
    heuristic = sum([1 << seat for seat in range(seat_count) if rng.random() < _HEURISTIC_SHARE])
    return Rivals(rng.randrange(1, 2**16), heuristic)


def play_out(position: Position, seat: Seat, rivals: Rivals) -> float:
    """The weighted mean of the seat's expected place after each of its next choices. Changes `position`."""
    estimate, shares, by_network = 0.0, list(_ESTIMATE_SHARES), 1 << seat | ~rivals.heuristic
    while shares:
        play_on(position, 1 << seat, stop_at=by_network)
        if position.places[seat]:
            return estimate + sum(shares) * position.places[seat]
        mover = position.on_turn
        moves = legal_moves(position, mover)
        if len(moves) == 1:
            step(position, mover, moves[0])
        elif len(moves) > _MOST_MOVES_TO_SCORE:
            step(position, mover, choose(position))
        elif mover != seat:
            step(position, mover, likely_move(position, moves, rivals.seed * (mover + 1)))
        else:
            # The policy network alone blunders now and then, which would count against the move that is being tried.
            place, position = best_option(position, moves)
            estimate += shares.pop(0) * place
    return estimate
