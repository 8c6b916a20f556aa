"""Encodes a play or a pass as inputs of the policy network. After any change here, retrain that network."""

from functools import lru_cache
from typing import Final

from president_engine.bots import shedding_inputs
from president_engine.bots.network import Group, InputLayout, Inputs, joined
from president_engine.bots.order import Order, order_in
from president_engine.bots.sets import set_runs_aside
from president_engine.kernel.combinations import PASS, Combination
from president_engine.kernel.packing import Ranks, count_of, ranks_at, ranks_with, share_a_card
from president_engine.kernel.position import Position
from president_engine.kernel.trick import Trick, after_play, next_trick
from president_engine.playing_cards import JOKER
from president_engine.rules import TOP

LAYOUT: Final = InputLayout(after=shedding_inputs.LAYOUT)
_PASS, _GOES_OUT = LAYOUT.row(2)
_EFFECTS: Final = LAYOUT.row(9)
_SIZE: Final = LAYOUT.counts(6)
_STRENGTH: Final = LAYOUT.row(TOP + 2)
_STRENGTH_BY_SIZE: Final = LAYOUT.grid(3, TOP + 2)
_LEFT_OF_RANK: Final = LAYOUT.counts(4)
_RANKS_EMPTIED_BY_RUN: Final = LAYOUT.counts(5)
_RIVALS_ANSWERS: Final = LAYOUT.counts(8)
_OWN_ANSWERS: Final = LAYOUT.grid_of_counts(2, 4)
_OWN_WEAKER_RANKS: Final = LAYOUT.counts(4)
_BREAKS_RUN: Final = LAYOUT.row(2)


def inputs_for(position: Position, moves: list[Combination]) -> Inputs:
    """One group for each move of the seat on turn. The network adds it to the position's `shedding_inputs`."""
    trick, hand = position.trick, position.hands[position.on_turn]
    held, rivals_cards = ranks_with(hand, 1), sum(position.hands) - hand
    in_runs = hand - set_runs_aside(trick.rules.ladder, hand)[0] if trick.rules.runs else 0
    groups = []
    for move in moves:
        if move is PASS:
            groups.append(_PASS)
            continue
        group, rank, weaker, after = _of_play(trick, move)
        rest = hand - move.packed
        if not rest:
            group += _GOES_OUT
        elif move.is_run:
            group += _RANKS_EMPTIED_BY_RUN[(held ^ ranks_with(rest, 1)).bit_count()]
        elif rank:
            group += _LEFT_OF_RANK[count_of(rest, rank)]
        if in_runs:
            group += _BREAKS_RUN[share_a_card(in_runs, move.packed)]
        answers, own_answers = after.answers(rivals_cards), after.answers(rest)
        can_retake = own_answers != 0 and not answers & after.above(after.strongest(own_answers))
        counts = _of_counts(answers.bit_count(), own_answers.bit_count(), can_retake, (held & weaker).bit_count())
        groups.append(group + counts)
    return groups


@lru_cache(maxsize=1024)
def _of_counts(answers: int, own_answers: int, can_retake: bool, weaker: int) -> Group:
    own = _OWN_ANSWERS[can_retake][own_answers] + _OWN_WEAKER_RANKS[weaker]
    return _RIVALS_ANSWERS[answers] + own


@lru_cache(maxsize=16384)
def _of_play(trick: Trick, play: Combination) -> tuple[Group, Ranks, Ranks, Order]:
    """Also returns the play's rank, the weaker ranks, and the order after it."""
    after, order = after_play(trick, play), order_in(trick)
    strength = min(order.strength(play.low), order.strength(play.high))
    effects = [
        play.is_run,
        JOKER in play.cards,
        play.cards.count(JOKER) > 1,
        after.clears is not None,
        after.is_foul,
        after.skips > 0,
        after.handover is not None,
        bool(after.locked_suits),
        after.reversed != trick.reversed,
    ]
    inputs = [each for each, is_on in zip(_EFFECTS, effects, strict=True) if is_on]
    inputs += [_SIZE[play.size - 1], _STRENGTH[strength], _STRENGTH_BY_SIZE[min(play.size, 3) - 1][strength]]
    rank = ranks_at([play.low]) if play.low <= TOP else 0
    weaker = ~order.from_strength[min(strength, TOP)]
    return joined(inputs), rank, weaker, order_in(next_trick(after) if after.clears else after)
