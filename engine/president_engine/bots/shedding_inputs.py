"""Encodes a shedding position, as one seat sees it, as a network's inputs. After any change here, retrain the network.

The inputs have the size of each rival's hand, and the cards that the rivals hold between them. They say who holds
which card only in a game with a collecting phase, which reveals nearly every card.
"""

from functools import lru_cache
from typing import Final

from president_engine.bots.hand_inputs import LAYOUT as HAND_LAYOUT
from president_engine.bots.hand_inputs import NEXT, PREVIOUS, ROLES, of_open_hand, of_own_hand, of_rivals_cards, of_suit
from president_engine.bots.network import Group, InputLayout, Inputs, joined
from president_engine.bots.order import Order, order_in
from president_engine.kernel.packing import Hand, Ranks, Seat, Seats, ranks_by_suit, ranks_in_suit, ranks_with, size_of
from president_engine.kernel.position import Position
from president_engine.kernel.trick import Trick, next_trick
from president_engine.rules import TOP, Completion, FollowCount, FollowRank, Revolution

LAYOUT: Final[InputLayout] = InputLayout(after=HAND_LAYOUT)

_SWITCHES: Final = LAYOUT.row(24)
_TOP_BY_SIZE_AND_STRENGTH: Final = LAYOUT.grid(4, TOP + 2)
_MAY_FALL, _TOP_PLAYER_IS_OUT = LAYOUT.row(2)

_PLAYERS_LEFT: Final = LAYOUT.counts(7)
_FOLLOWERS_LEFT: Final = LAYOUT.grid_of_counts(2, 5)
_SHORTEST_HAND: Final = LAYOUT.counts(9)
_OWN_STANDING: Final = LAYOUT.row(8)
_RIVAL_SIZE: Final = LAYOUT.grid_of_counts(len(ROLES), 15)
_RIVAL_STANDING_AND_SIZE: Final = [LAYOUT.grid_of_counts(8, 4) for _ in ROLES]

_OWN_SETS_BY_SIZE_AND_RANKS_ABOVE: Final = LAYOUT.grid_of_counts(4, 10)
_LOSERS_AND_WINNERS: Final = LAYOUT.grid_of_counts(7, 4)
_LOSERS_BY_CONTROL: Final = LAYOUT.grid_of_counts(3, 5)

_OWN_ANSWERS: Final = LAYOUT.grid_of_counts(5, 4)
_RANKS_ABOVE_BEST_ANSWER: Final = LAYOUT.grid_of_counts(2, 4)
_RIVALS_ANSWERS: Final = LAYOUT.grid_of_counts(2, 8)
_LIKELY_ANSWERS: Final = LAYOUT.grid_of_counts(2, 10)
_OPEN_ANSWERS: Final = LAYOUT.grid_of_counts(len(ROLES), 4)
_RIVALS_LOCKS: Final = LAYOUT.counts(6)
_OWN_LOCKS_BY_RANKS_ABOVE: Final = LAYOUT.grid_of_counts(2, 3)


def inputs_for(position: Position, seat: Seat) -> Inputs:
    hands, trick, still_in = position.hands, position.trick, position.still_in
    hand, rules = hands[seat], position.rules
    rivals_cards = sum(hands) - hand
    now, lasting, of_trick = _of_trick(trick)
    own, sets, singles = of_own_hand(hand, lasting)
    rivals, theirs = of_rivals_cards(rivals_cards, lasting)
    on_top = position.on_top if now.size else -1
    sizes = [size_of(each) for each in hands]
    sizes[seat] = 0
    seats, longest, followers_share = _of_seats(seat, tuple(sizes), still_in, position.passed, on_top, position.on_turn)
    inputs = [of_trick, own, rivals, seats]
    if rules.president_falls and position.president >> seat & 1 and 1 not in position.places:
        inputs.append(_MAY_FALL)
    if rules.suit_lock:
        for in_hand, with_rivals in zip(ranks_by_suit(hand), ranks_by_suit(rivals_cards), strict=True):
            if in_hand:
                inputs.append(of_suit(in_hand, singles & in_hand, with_rivals, lasting))
    if rules.collect_phase:
        theirs = 0, 0, 0, 0
        for rival, role in _rivals_of(seat, still_in):
            group, its = of_open_hand(hands[rival], role, lasting)
            theirs = theirs[0] | its[0], theirs[1] | its[1], theirs[2] | its[2], theirs[3] | its[3]
            inputs.append(group)
            if now.size:
                inputs.append(_OPEN_ANSWERS[role][now.answers(hands[rival]).bit_count()])

    control = 2 * (position.on_turn == seat)
    if now.size:
        answers = now.answers(rivals_cards)
        likely = answers.bit_count() * followers_share**now.size if now.size <= longest else 0.0
        control = int(on_top == seat and not likely)
        inputs.append(_RIVALS_ANSWERS[on_top == seat][answers.bit_count()])
        inputs.append(_LIKELY_ANSWERS[on_top == seat][int(4 * likely**0.5 + 0.9)])
        if not (rules.pass_locks and position.passed >> seat & 1):
            inputs += _of_own_answers(hand, rivals_cards, answers, now)

    losers = 0
    for size, above in sets:
        ranks_above = (theirs[size] & above).bit_count()
        inputs.append(_OWN_SETS_BY_SIZE_AND_RANKS_ABOVE[size][ranks_above])
        if ranks_above and size < longest:
            losers += 1
    inputs.append(_LOSERS_AND_WINNERS[min(losers, 6)][len(sets) - losers])
    inputs.append(_LOSERS_BY_CONTROL[control][losers])
    return inputs


def _of_own_answers(hand: Hand, rivals_cards: Hand, rivals_answers: Ranks, order: Order) -> Inputs:
    """How the seat could go on in this trick, and whether that would win it."""
    answers = order.answers(hand)
    whole = answers & ~ranks_with(hand, order.size + 1)
    inputs = [_OWN_ANSWERS[min(answers.bit_count(), 4)][whole.bit_count()]]
    if answers:
        above = rivals_answers & order.above(order.strongest(answers))
        inputs.append(_RANKS_ABOVE_BEST_ANSWER[order.size > 1][above.bit_count()])
    if order.rules.suit_lock and not order.trick.locked_suits:
        for suit in order.top_suits:
            answers &= ranks_in_suit(hand, suit)
            rivals_answers &= ranks_in_suit(rivals_cards, suit)
        inputs.append(_RIVALS_LOCKS[rivals_answers.bit_count()])
        if answers:
            above = rivals_answers & order.above(order.strongest(answers))
            inputs.append(_OWN_LOCKS_BY_RANKS_ABOVE[answers.bit_count() > 1][above.bit_count()])
    return inputs


@lru_cache(maxsize=512)
def _of_seats(
    seat: Seat, sizes: tuple[int, ...], still_in: Seats, passed: Seats, on_top: Seat, on_turn: Seat
) -> tuple[Group, int, float]:
    """Also returns the longest rival hand's size, and the share of the rivals' cards that may follow the top play."""
    inputs = [_PLAYERS_LEFT[still_in.bit_count()], _OWN_STANDING[_standing(seat, passed, on_top, on_turn)]]
    if on_top >= 0 and not still_in >> on_top & 1:
        inputs.append(_TOP_PLAYER_IS_OUT)
    followers = []
    for rival, role in _rivals_of(seat, still_in):
        size = sizes[rival]
        inputs.append(_RIVAL_SIZE[role][size - 1])
        inputs.append(_RIVAL_STANDING_AND_SIZE[role][_standing(rival, passed, on_top, on_turn)][size - 1])
        if rival != on_top and not passed >> rival & 1:
            followers.append(size)
    inputs.append(_FOLLOWERS_LEFT[on_top == seat][len(followers)])
    inputs.append(_SHORTEST_HAND[min(filter(None, sizes)) - 1])
    return joined(inputs), max(sizes), sum(followers) / sum(sizes)


def _standing(seat: Seat, passed: Seats, on_top: Seat, on_turn: Seat) -> int:
    return (passed >> seat & 1) + 2 * (on_top == seat) + 4 * (on_turn == seat)


@lru_cache(maxsize=1024)
def _rivals_of(seat: Seat, still_in: Seats) -> list[tuple[Seat, int]]:
    """Each rival's seat and role, clockwise."""
    seats = [other for other in range(still_in.bit_length()) if other != seat and still_in >> other & 1]
    seats.sort(key=lambda other: other < seat)
    roles = [min(index, PREVIOUS - 1) for index in range(len(seats) - 1)]
    return list(zip(seats, [*roles, PREVIOUS if roles else NEXT], strict=True))


@lru_cache(maxsize=8192)
def _of_trick(trick: Trick) -> tuple[Order, Order, Group]:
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
    return now, lasting, joined(inputs)
