"""The part of `shedding_inputs` that describes cards: the seat's own, all its rivals', and one rival's open hand.

After any change here, retrain the networks.
"""

from functools import lru_cache
from typing import Final, TypeAlias

from president_engine.bots.network import Group, InputLayout, Inputs, joined
from president_engine.bots.order import Order
from president_engine.bots.sets import set_runs_aside
from president_engine.kernel.packing import (
    Hand,
    Ranks,
    count_of,
    holds,
    joker_count,
    may_have_run,
    near_runs,
    ranks_by_count,
    ranks_in_suit,
    ranks_with,
    size_of,
    stretches,
)
from president_engine.kernel.trick import SPADE_THREE
from president_engine.playing_cards import SUITS
from president_engine.rules import TOP

RanksByCount: TypeAlias = tuple[Ranks, Ranks, Ranks, Ranks]

ROLES: Final = range(4)
"""Where a rival sits: next, second, anywhere else, or previous."""
NEXT: Final = 0
PREVIOUS: Final = 3

LAYOUT: Final[InputLayout] = InputLayout()
_STRENGTHS: Final = TOP + 1

_OWN_SIZE: Final = LAYOUT.counts(19)
_OWN_JOKERS: Final = LAYOUT.counts(3)
_OWN_EIGHTS: Final = LAYOUT.counts(4)
_OWN_SET_COUNT: Final = LAYOUT.counts(12)
_OWN_SINGLE_COUNT: Final = LAYOUT.counts(8)
_OWN_SETS_BY_STRENGTH: Final = LAYOUT.grid(_STRENGTHS, 4)
_OWN_SPADE_THREE, _RIVALS_SPADE_THREE = LAYOUT.row(2)

_SET_COUNT_WITHOUT_RUNS: Final = LAYOUT.counts(10)
_RUNS_BY_SIZE_AND_CLEARING: Final = LAYOUT.grid(3, 2)
_CARDS_IN_RUNS: Final = LAYOUT.row(_STRENGTHS)
_SPARE_RUNS_BY_SINGLES_AND_CLEARING: Final = LAYOUT.grid(2, 2)
_NEAR_RUNS: Final = LAYOUT.row(_STRENGTHS)

_SUITS_BY_LENGTH_AND_CARDS_ABOVE: Final = LAYOUT.grid_of_counts(3, 3)
_SINGLES_BY_STRENGTH_AND_CARDS_ABOVE: Final = LAYOUT.grid_of_counts(5, 4)

_RIVALS_JOKERS: Final = LAYOUT.counts(3)
_RIVALS_EIGHTS: Final = LAYOUT.counts(4)
_RIVALS_CARDS_BY_STRENGTH: Final = LAYOUT.grid_of_counts(_STRENGTHS, 4)

_OPEN_SETS_BY_STRENGTH: Final = [LAYOUT.grid_of_counts(_STRENGTHS, 3) for _ in ROLES]
_OPEN_SET_COUNT: Final = LAYOUT.grid_of_counts(len(ROLES), 10)
_OPEN_JOKERS: Final = LAYOUT.grid_of_counts(len(ROLES), 3)


@lru_cache(maxsize=512)
def of_own_hand(hand: Hand, order: Order) -> tuple[Group, list[tuple[int, Ranks]], Ranks]:
    """Also returns each set's size less one with the ranks that beat it, and the ranks of the single cards."""
    rules = order.rules
    inputs = [
        _OWN_SIZE[size_of(hand)],
        _OWN_JOKERS[joker_count(hand)],
        _OWN_EIGHTS[_clearing_eights(hand, order)],
    ]
    if rules.spade_three_beats_joker and holds(rules.ladder, hand, SPADE_THREE):
        inputs.append(_OWN_SPADE_THREE)
    if rules.runs and may_have_run(hand):
        hand = _add_runs(inputs, hand, order)
    held, pairs, triples, fours = ranks_by_count(hand)
    singles = held ^ pairs
    if rules.runs and joker_count(hand):
        for suit in SUITS:
            inputs += _by_strength(_NEAR_RUNS, near_runs(ranks_in_suit(hand, suit) & singles), order)
    inputs.append(_OWN_SET_COUNT[held.bit_count()])
    inputs.append(_OWN_SINGLE_COUNT[singles.bit_count()])
    sets = []
    for strength, rank, above in order.ladder:
        if held & rank:
            size = 0 if singles & rank else 1 if not triples & rank else 2 if not fours & rank else 3
            inputs.append(_OWN_SETS_BY_STRENGTH[strength][size])
            sets.append((size, 0 if order.clearing & rank else above))
    return joined(inputs), sets, singles


def _add_runs(inputs: Inputs, hand: Hand, order: Order) -> Hand:
    """Returns the hand without the runs that save plays. The others, which would break up sets, are spare."""
    rest, runs = set_runs_aside(order.rules.ladder, hand)
    if runs:
        inputs.append(_SET_COUNT_WITHOUT_RUNS[ranks_with(hand, 1).bit_count()])
    for run in runs:
        ranks = ranks_with(run.packed, 1)
        inputs.append(_RUNS_BY_SIZE_AND_CLEARING[min(run.size - 3, 2)][bool(ranks & order.clearing)])
        inputs += _by_strength(_CARDS_IN_RUNS, ranks, order)
    singles = ~ranks_with(rest, 2)
    for suit in SUITS:
        for ranks in stretches(ranks_in_suit(rest, suit)):
            inputs.append(_SPARE_RUNS_BY_SINGLES_AND_CLEARING[bool(ranks & singles)][bool(ranks & order.clearing)])
    return rest


@lru_cache(maxsize=512)
def of_suit(own: Ranks, singles: Ranks, theirs: Ranks, order: Order) -> Group:
    """How the seat would fare in a trick that is locked to one suit, given the ranks in that suit."""
    above_best = theirs & order.above(order.strongest(own))
    inputs = [_SUITS_BY_LENGTH_AND_CARDS_ABOVE[min(own.bit_count(), 3) - 1][above_best.bit_count()]]
    if singles:
        for strength, rank, above in order.ladder:
            if singles & rank:
                inputs.append(_SINGLES_BY_STRENGTH_AND_CARDS_ABOVE[strength // 3][(theirs & above).bit_count()])
    return joined(inputs)


@lru_cache(maxsize=512)
def of_rivals_cards(cards: Hand, order: Order) -> tuple[Group, RanksByCount]:
    inputs = [_RIVALS_JOKERS[joker_count(cards)], _RIVALS_EIGHTS[_clearing_eights(cards, order)]]
    if order.rules.spade_three_beats_joker and holds(order.rules.ladder, cards, SPADE_THREE):
        inputs.append(_RIVALS_SPADE_THREE)
    return joined(inputs + _of_sets(_RIVALS_CARDS_BY_STRENGTH, cards, order)), ranks_by_count(cards)


@lru_cache(maxsize=512)
def of_open_hand(hand: Hand, role: int, order: Order) -> tuple[Group, RanksByCount]:
    sets = _of_sets(_OPEN_SETS_BY_STRENGTH[role], hand, order)
    counts = [_OPEN_SET_COUNT[role][len(sets)], _OPEN_JOKERS[role][joker_count(hand)]]
    return joined(sets + counts), ranks_by_count(hand)


def _of_sets(by_strength: list[list[Group]], hand: Hand, order: Order) -> Inputs:
    held = ranks_with(hand, 1)
    return [by_strength[strength][count_of(hand, rank) - 1] for strength, rank, _ in order.ladder if held & rank]


def _by_strength(row: list[Group], ranks: Ranks, order: Order) -> Inputs:
    return [row[strength] for strength, rank, _ in order.ladder if ranks & rank] if ranks else []


def _clearing_eights(hand: Hand, order: Order) -> int:
    return count_of(hand, order.eights) if order.rules.eight_clears else 0
