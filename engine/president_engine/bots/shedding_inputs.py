"""Encodes a shedding position, as one seat sees it, as a network's inputs. After any change here, retrain the network.

The inputs have the size of each rival's hand, and the cards that the rivals hold between them. They say who holds
which card only in a game with a collecting phase, which reveals nearly every card.
"""

from functools import lru_cache
from typing import Final

from president_engine.bots.network import InputLayout, Inputs
from president_engine.bots.order import Order, order_in
from president_engine.bots.sets import set_runs_aside
from president_engine.kernel.packing import (
    Hand,
    Seat,
    count_of,
    joker_count,
    ranks_by_count,
    ranks_in_suit,
    ranks_with,
    size_of,
)
from president_engine.kernel.position import Position
from president_engine.kernel.trick import Trick, next_trick
from president_engine.rules import TOP, Completion, FollowCount, FollowRank, Revolution

LAYOUT: Final = InputLayout()
_STRENGTHS: Final = TOP + 1
_RIVALS: Final = range(3)
_NEXT, _MIDDLE, _PREVIOUS = 0, 1, 2

# A row is indexed by a count, and its last input stands for any higher count too.
_SWITCHES: Final = LAYOUT.row(24)
_TOP_BY_SIZE_AND_STRENGTH: Final = LAYOUT.grid(4, _STRENGTHS + 1)
_PLAYERS_LEFT: Final = LAYOUT.row(7)
_OWN_STANDING: Final = LAYOUT.row(8)
_OWN_SIZE: Final = LAYOUT.row(19)
_OWN_SET_COUNT: Final = LAYOUT.row(12)
_OWN_JOKERS: Final = LAYOUT.row(3)
_OWN_EIGHTS: Final = LAYOUT.row(4)
_OWN_SETS_BY_STRENGTH: Final = LAYOUT.grid(_STRENGTHS, 4)
_OWN_SETS_BY_SIZE_AND_RANKS_ABOVE: Final = LAYOUT.grid(4, 8)
_OWN_RUNS_BY_SIZE_AND_STRENGTH: Final = LAYOUT.grid(3, 4)
_OWN_ANSWERS: Final = LAYOUT.row(5)
_RIVALS_JOKERS: Final = LAYOUT.row(3)
_RIVALS_EIGHTS: Final = LAYOUT.row(4)
_RIVALS_CARDS_BY_STRENGTH: Final = LAYOUT.grid(_STRENGTHS, 4)
_RIVALS_ANSWERS: Final = LAYOUT.grid(2, 8)
_RIVAL_SIZE: Final = LAYOUT.grid(len(_RIVALS), 15)
_RIVAL_STANDING_AND_SIZE: Final = [LAYOUT.grid(8, 4) for _ in _RIVALS]
_OPEN_SETS_BY_STRENGTH: Final = [LAYOUT.grid(_STRENGTHS, 3) for _ in _RIVALS]
_OPEN_SET_COUNT: Final = LAYOUT.grid(len(_RIVALS), 10)
_OPEN_JOKERS: Final = LAYOUT.grid(len(_RIVALS), 3)
_OPEN_ANSWERS: Final = LAYOUT.grid(len(_RIVALS), 4)
_MAY_FALL, _TOP_PLAYER_IS_OUT = LAYOUT.row(2)


def inputs_for(position: Position, seat: Seat) -> Inputs:
    hands, trick, still_in = position.hands, position.trick, position.still_in
    hand = hands[seat]
    rivals_cards = sum(hands) - hand
    now, lasting, inputs = _of_trick(trick)
    inputs = inputs + _of_own_hand(hand, rivals_cards, lasting) + _of_rivals_cards(rivals_cards, lasting)
    inputs.append(_capped(_PLAYERS_LEFT, still_in.bit_count()))
    inputs.append(_OWN_STANDING[_standing(position, seat)])
    if now.size:
        inputs.append(_capped(_OWN_ANSWERS, _answer_count(hand, now)))
        inputs.append(_capped(_RIVALS_ANSWERS[position.on_top == seat], _answer_count(rivals_cards, now)))
        if not still_in >> position.on_top & 1:
            inputs.append(_TOP_PLAYER_IS_OUT)
    if position.rules.president_falls and position.president >> seat & 1 and 1 not in position.places:
        inputs.append(_MAY_FALL)
    for rival, role in _rivals_of(seat, still_in):
        size = size_of(hands[rival])
        inputs.append(_capped(_RIVAL_SIZE[role], size - 1))
        inputs.append(_capped(_RIVAL_STANDING_AND_SIZE[role][_standing(position, rival)], size - 1))
        if position.rules.collect_phase:
            inputs += _of_open_hand(hands[rival], role, now, lasting)
    return inputs


def _capped(row: list[int], count: int) -> int:
    return row[count] if count < len(row) else row[-1]


def _standing(position: Position, seat: Seat) -> int:
    is_on_top = position.on_top == seat and position.trick.top is not None
    return (position.passed >> seat & 1) + 2 * is_on_top + 4 * (position.on_turn == seat)


def _answer_count(hand: Hand, order: Order) -> int:
    """How many of the hand's ranks could follow the top play."""
    ranks = ranks_with(hand, order.size) & order.beaten_by
    for suit in order.trick.locked_suits:
        ranks &= ranks_in_suit(hand, suit)
    return ranks.bit_count()


@lru_cache(maxsize=1024)
def _rivals_of(seat: Seat, still_in: int) -> list[tuple[Seat, int]]:
    seats = [other for other in range(still_in.bit_length()) if other != seat and still_in >> other & 1]
    seats.sort(key=lambda other: other < seat)
    return [(other, _NEXT if other == seats[0] else _PREVIOUS if other == seats[-1] else _MIDDLE) for other in seats]


@lru_cache(maxsize=8192)
def _of_trick(trick: Trick) -> tuple[Order, Order, Inputs]:
    """The rank order in this trick, the order in the next trick, and the inputs for the rules and the top play."""
    rules, top, now, lasting = trick.rules, trick.top, order_in(trick), order_in(next_trick(trick))
    switches = [
        rules.pass_locks,
        rules.may_top_own,
        rules.follow_count is not FollowCount.EXACT,
        rules.follow_count is FollowCount.MORE_WINS,
        rules.follow_rank is not FollowRank.HIGHER,
        rules.follow_rank is FollowRank.EQUAL_SKIPS,
        rules.revolution is Revolution.DEAL,
        rules.completion is not Completion.OFF,
        rules.top_rank_clears,
        rules.two_clears,
        rules.eight_clears,
        rules.lone_jokers,
        rules.runs,
        rules.suit_lock,
        rules.foul_finish,
        rules.jack_reverses,
        rules.seven_gives,
        rules.ten_discards,
        rules.collect_phase,
        top is None,
        top is not None and top.is_run,
        bool(trick.locked_suits),
        lasting.trick.reversed,
        trick.reversed != lasting.trick.reversed,
    ]
    inputs = [each for each, is_on in zip(_SWITCHES, switches, strict=True) if is_on]
    if top:
        inputs.append(
            _TOP_BY_SIZE_AND_STRENGTH[min(top.size, 4) - 1][max(now.strength(top.low), now.strength(top.high))]
        )
    return now, lasting, inputs


def _of_own_hand(hand: Hand, rivals_cards: Hand, order: Order) -> Inputs:
    inputs = [
        _capped(_OWN_SIZE, size_of(hand)),
        _capped(_OWN_JOKERS, joker_count(hand)),
        _capped(_OWN_EIGHTS, _clearing_eights(hand, order)),
    ]
    if order.rules.runs:
        hand, runs = set_runs_aside(order.rules.ladder, hand)
        inputs += [_OWN_RUNS_BY_SIZE_AND_STRENGTH[min(run.size - 3, 2)][order.strength(run.low) // 4] for run in runs]
    held, theirs = ranks_by_count(hand), ranks_by_count(rivals_cards)
    inputs.append(_capped(_OWN_SET_COUNT, held[0].bit_count()))
    for strength, rank, above in order.ladder:
        if held[0] & rank:
            size = 0 if not held[1] & rank else 1 if not held[2] & rank else 2 if not held[3] & rank else 3
            inputs.append(_OWN_SETS_BY_STRENGTH[strength][size])
            inputs.append(_capped(_OWN_SETS_BY_SIZE_AND_RANKS_ABOVE[size], (theirs[size] & above).bit_count()))
    return inputs


@lru_cache(maxsize=4096)
def _of_rivals_cards(cards: Hand, order: Order) -> Inputs:
    counts = [_capped(_RIVALS_JOKERS, joker_count(cards)), _capped(_RIVALS_EIGHTS, _clearing_eights(cards, order))]
    return counts + _of_sets(_RIVALS_CARDS_BY_STRENGTH, cards, order)


@lru_cache(maxsize=4096)
def _of_open_hand(hand: Hand, role: int, now: Order, lasting: Order) -> Inputs:
    sets = _of_sets(_OPEN_SETS_BY_STRENGTH[role], hand, lasting)
    return [
        *sets,
        _capped(_OPEN_SET_COUNT[role], len(sets)),
        _capped(_OPEN_JOKERS[role], joker_count(hand)),
        _capped(_OPEN_ANSWERS[role], _answer_count(hand, now)),
    ]


def _of_sets(by_strength: list[list[int]], hand: Hand, order: Order) -> Inputs:
    held = ranks_with(hand, 1)
    return [
        _capped(by_strength[strength], count_of(hand, rank) - 1) for strength, rank, _ in order.ladder if held & rank
    ]


def _clearing_eights(hand: Hand, order: Order) -> int:
    return count_of(hand, order.eights) if order.rules.eight_clears else 0
