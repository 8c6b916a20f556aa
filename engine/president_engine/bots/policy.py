"""The search bot's networks: what they expect of a position, and which move they choose with no playouts."""

from collections.abc import Sequence
from functools import cache
from math import log
from random import Random
from typing import Final

from president_engine.bots import collecting_inputs, move_inputs, shedding_inputs
from president_engine.bots.network import SCORE_UNIT, Network, Scorer
from president_engine.bots.outlook import after, outlook
from president_engine.bots.weights import collecting, moves, shedding
from president_engine.events import Event, PileWon
from president_engine.kernel.combinations import Combination
from president_engine.kernel.packing import Seat
from president_engine.kernel.position import Position
from president_engine.playing_cards import Card
from president_engine.views import View

_MOST_FAVOURITES: Final = 3
_FAVOURITES_MARGIN: Final = 2 * SCORE_UNIT
"""A move whose score is this far below the highest is no favourite."""
_TEMPERATURE: Final = 0.6
_GUMBEL_NOISE: Final = [round(-log(-log((index + 0.5) / 251)) * _TEMPERATURE * SCORE_UNIT) for index in range(251)]
Random(0).shuffle(_GUMBEL_NOISE)


@cache
def shedding_network() -> Network:
    return Network(shedding.WEIGHTS)


@cache
def collecting_network() -> Network:
    return Network(collecting.WEIGHTS)


@cache
def policy_network() -> Scorer:
    return Scorer(moves.WEIGHTS)


def expected_place(position: Position, seat: Seat) -> float:
    seen = outlook(position, seat)
    if not seen.rivals:
        return seen.best_place
    return seen.best_place + seen.rivals * shedding_network().evaluate(seen.inputs)


def best_option(position: Position, legal: list[Combination]) -> tuple[float, Position]:
    """The best expected place that one of the policy network's favourite moves gives, and the position after it."""
    seat, scores = position.on_turn, _scores(position, legal)
    ranked = sorted(range(len(legal)), key=scores.__getitem__, reverse=True)
    least = scores[ranked[0]] - _FAVOURITES_MARGIN
    options = [after(position, legal[index]) for index in ranked[:_MOST_FAVOURITES] if scores[index] > least]
    places = [expected_place(each, seat) for each in options]
    return min(places), options[places.index(min(places))]


def likely_move(position: Position, legal: list[Combination], seed: int) -> Combination:
    """Draws a move for the seat on turn, by the policy network's odds.

    One seed always favours the same moves (the Gumbel-max trick), so playouts that share it stay alike.
    """
    scores = [
        score + _GUMBEL_NOISE[(seed + move.packed) % len(_GUMBEL_NOISE)]
        for score, move in zip(_scores(position, legal), legal, strict=True)
    ]
    return legal[scores.index(max(scores))]


def _scores(position: Position, legal: list[Combination]) -> list[int]:
    shared = shedding_inputs.inputs_for(position, position.on_turn)
    return policy_network().scores(shared, move_inputs.inputs_for(position, legal))


def card_to_collect_with(view: View, events: Sequence[Event]) -> Card:
    shares = [share for event in events if isinstance(event, PileWon) for share in event.shares]
    taken = tuple([card for share in shares if share.player != view.viewer for card in share.cards])
    network = collecting_network()
    return min(view.hand, key=lambda card: network.evaluate(collecting_inputs.inputs_for(view, taken, card)))
