"""The naive player: a fixed rival to measure the bots against. Changing how it plays voids every published figure.

It uses none of the bots' code, so that it stays the same as they improve.
"""

from collections.abc import Sequence
from random import Random

from president_engine import JOKER, Action, Event, Move, Phase, View


def choose(view: View, events: Sequence[Event], rng: Random) -> Move | None:
    """Sheds as many cards of its lowest playable rank as it can. Any other move is its weakest. It never jumps in."""
    if not view.choices:
        return None
    moves = [choice.first_move() for choice in view.choices]
    if view.phase is not Phase.SHED or moves[0].action is not Action.PLAY:
        return moves[0]
    height_of = view.rules.ladder.height_of

    def heights(move: Move) -> set[int]:
        return {height_of[card] for card in move.cards + move.joker_as if card != JOKER}

    alike = [move for move in moves if move.cards and heights(move) == heights(moves[0])]
    return max(alike, key=lambda move: len(move.cards))
