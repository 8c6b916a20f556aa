"""How the heuristic sheds.

Each set in a hand is a winner or a loser. A winner is likely to take a trick, and so gain the lead. A loser is any
other set, and may need the lead to be played. The bot plays losers whenever it can, and saves winners until they gain
enough leads to play the rest of the hand. The thresholds were tuned by self-play.
"""

from typing import Final

from president_engine.bots.order import Order, order_in
from president_engine.bots.sets import set_from, set_runs_aside
from president_engine.kernel.combinations import PASS, Combination, combine
from president_engine.kernel.constraints import first_violation
from president_engine.kernel.offers import completions, legal_moves
from president_engine.kernel.packing import (
    Hand,
    Ranks,
    Seat,
    count_of,
    group_of,
    holds,
    joker_count,
    may_have_run,
    pack,
    ranks_by_count,
    ranks_in_suit,
    ranks_with,
    size_of,
    unpack,
)
from president_engine.kernel.position import Position
from president_engine.kernel.steps import cards_due
from president_engine.kernel.trick import SPADE_THREE
from president_engine.playing_cards import JOKER, Card, Cards, rank_of
from president_engine.rules import TOP, Completion, Ladder, Revolution

# Thresholds of strength, which runs from 0 to 12.
_WINNING_PAIR: Final = 10
_WINNING_TRIPLE: Final = 8
_WORTH_SPLITTING: Final = 11
_MIDDLE: Final = 6

_NEARLY_OUT: Final = 2  # A rival with this many cards or fewer must be stopped at any cost.
_NO_RUNS: Final[list[Combination]] = []


def choose(position: Position) -> Combination:
    """Returns the play or the pass for the seat on turn. It reads only the sizes of the other hands."""
    trick, rules = position.trick, position.rules
    whole_hand = hand = position.hands[position.on_turn]
    order, runs = order_in(trick), _NO_RUNS
    if rules.runs and may_have_run(hand):
        hand, runs = set_runs_aside(rules.ladder, hand)
    if not order.size:
        move = _lead(position, hand, runs, order)
        if trick.lead_card_due and first_violation(trick, move):
            return max(legal_moves(position, position.on_turn), key=_natural_size)
        return move
    if trick.same_rank_count and (move := completion(position, position.on_turn)) is not PASS:
        return move
    move = _follow(position, hand, runs, order)
    return PASS if move is PASS or _strands_jokers(position, whole_hand - move.packed) else move


def completion(position: Position, seat: Seat) -> Combination:
    """The play that makes four of the rank on top, on turn or not. It gains the lead, so it is nearly always good."""
    if position.rules.completion is not Completion.OFF:
        for offer in completions(position.trick, position.hands[seat]):
            if not _strands_jokers(position, position.hands[seat] - offer.move.packed):
                return offer.move
    return PASS


def worst_cards(position: Position) -> Hand:
    """The cards for the gift or the discard that is due from the seat on turn."""
    ladder = position.rules.ladder
    hand = unpack(ladder, position.hands[position.on_turn])
    return pack(ladder, worst_first(ladder, hand, hand, position.trick.reversed)[: cards_due(position)])


def worst_first(ladder: Ladder, cards: Cards, held: Cards, is_reversed: bool = False) -> Cards:
    """Sorts cards by how little they would be missed: weak single cards before any that would break up a set."""
    ranks = [rank_of(card) for card in held]

    def worth(card: Card) -> int:
        height = ladder.height_of[card]
        return (TOP - height if is_reversed and card != JOKER else height) + 3 * min(ranks.count(rank_of(card)), 3)

    return tuple(sorted(cards, key=worth))


def _strands_jokers(position: Position, rest: Hand) -> bool:
    return bool(rest) and not position.rules.lone_jokers and not ranks_with(rest, 1)


def _natural_size(move: Combination) -> int:
    return move.size - 2 * move.cards.count(JOKER)


def _fewest_cards(position: Position) -> int:
    """The size of the shortest hand among the rivals who are still in."""
    rivals = position.hands[:]
    del rivals[position.on_turn]
    return size_of(min(filter(None, rivals)))


def _winners(held: Ranks, pairs: Ranks, triples: Ranks, fours: Ranks, order: Order) -> Ranks:
    winners = held & (order.top_rank | order.clearing) | triples & order.from_strength[_WINNING_TRIPLE] | fours
    # Under `pass_locks` a pass lasts the whole trick, so a high pair is not worth holding back.
    return winners if order.rules.pass_locks else winners | pairs & order.from_strength[_WINNING_PAIR]


def _lead(position: Position, hand: Hand, runs: list[Combination], order: Order) -> Combination:
    rules, jokers = order.rules, joker_count(hand)
    held, pairs, triples, fours = ranks_by_count(hand)
    winners = _winners(held, pairs, triples, fours, order)
    losers = held & ~winners
    if fours and rules.revolution is Revolution.DEAL:
        rest = held & ~fours
        if (rest & ~order.from_strength[_MIDDLE]).bit_count() > (rest & order.from_strength[_MIDDLE + 1]).bit_count():
            return _whole_set(hand, order.weakest(fours), order)
        if rest.bit_count() > 1:
            winners &= rest  # A revolution would turn the other winners into losers.
    if runs:
        return min(runs, key=lambda run: (min(order.strength(run.low), order.strength(run.high)), run.size))
    if not held:
        return _lone_jokers(min(jokers, order.largest_set), order)
    if losers.bit_count() <= 1:
        if jokers and rules.lone_jokers and rules.foul_finish:
            return _lone_jokers(1, order)
        if winners:
            return _whole_set(hand, order.strongest(winners) if rules.foul_finish else order.weakest(winners), order)
    elif losers & pairs and ((losers.bit_count() == 2 and not winners) or _fewest_cards(position) <= _NEARLY_OUT):
        losers &= pairs  # Several cards are harder to follow than one.
    elif (order.is_exact and (winners or jokers)) or _fewest_cards(position) == 1:
        losers ^= order.weakest(losers)  # The very last play need not win, so the worst set can wait for it.
    return _whole_set(hand, order.weakest(losers or held), order)


def _follow(position: Position, hand: Hand, runs: list[Combination], order: Order) -> Combination:
    rules, trick, size = order.rules, order.trick, order.size
    if not order.beaten_by and (move := _follow_run_or_joker(hand, runs, order)) is not PASS:
        return move
    playable, jokers = ranks_with(hand, size) & order.beaten_by, joker_count(hand)
    if order.more_wins:
        playable |= ranks_with(hand, size + 1)
    if not (playable or jokers or rules.two_clears):
        return PASS
    for suit in trick.locked_suits:
        playable &= ranks_in_suit(hand, suit)
    held, pairs, triples, fours = ranks_by_count(hand)
    winners = _winners(held, pairs, triples, fours, order)
    losers = (held & ~winners).bit_count()
    whole = playable & ~ranks_with(hand, size + 1)
    if not order.is_exact:
        whole = whole & ~winners or playable
    cheap = whole & ~winners

    if position.on_turn == position.on_top and losers > 1:
        return _follow_with_set(hand, order.weakest(cheap), order, losers) if cheap and rules.pass_locks else PASS
    if losers <= 1 and playable & winners and (not cheap or winners.bit_count() == 1 or rules.foul_finish):
        return _follow_with_set(hand, order.strongest(playable & winners), order, losers)
    worth_splitting = order.from_strength[_WORTH_SPLITTING]
    if cheap := cheap or playable & ~winners & worth_splitting:
        return _follow_with_set(hand, order.weakest(cheap), order, losers)

    # Any other play spends a winner. Do that only if top cards and jokers can gain a lead for nearly every loser.
    is_urgent = _fewest_cards(position) <= _NEARLY_OUT
    uncovered = 0 if is_urgent else losers - count_of(hand, order.top_rank) - jokers
    if uncovered <= (3 if rules.pass_locks else 1):
        if costly := playable & winners & (whole | worth_splitting | order.clearing):
            return _follow_with_set(hand, order.weakest(costly), order, losers)
        if rules.two_clears and held & order.twos:
            return set_from(trick, group_of(hand, order.twos), 1, 0)
    if jokers and (uncovered <= 0 or not rules.lone_jokers) and (move := _follow_with_jokers(hand, order)) is not PASS:
        return move
    if playable and (is_urgent or losers <= 2):
        return _follow_with_set(hand, order.strongest(playable), order, losers)
    return PASS


def _follow_run_or_joker(hand: Hand, runs: list[Combination], order: Order) -> Combination:
    trick = order.trick
    if legal := [run for run in runs if first_violation(trick, run) is None]:
        return min(legal, key=lambda run: (run.suits, order.strength(run.low)))
    on_lone_joker = order.rules.spade_three_beats_joker and trick.top and trick.top.cards == (JOKER,)
    if on_lone_joker and holds(order.rules.ladder, hand, SPADE_THREE):
        return combine(order.rules.ladder, (SPADE_THREE,), ())
    return PASS


def _follow_with_jokers(hand: Hand, order: Order) -> Combination:
    trick, size = order.trick, order.size
    for jokers in range(1, min(joker_count(hand), size - 1) + 1):
        short = ranks_with(hand, size - jokers) & ~ranks_with(hand, size - jokers + 1) & order.beaten_by
        while short:
            rank = order.strongest(short)
            move = set_from(trick, group_of(hand, rank), size - jokers, jokers)
            if first_violation(trick, move) is None:
                return move
            short ^= rank
    top = trick.top
    if order.rules.lone_jokers and joker_count(hand) >= size and top and top.low <= TOP and not top.is_run:
        return _lone_jokers(size, order)
    return PASS


def _follow_with_set(hand: Hand, rank: Ranks, order: Order, losers: int) -> Combination:
    """Plays the whole rank where the rules allow, but saves spare clearing cards while the hand needs more leads."""
    if order.is_exact or (losers > 1 and rank & order.clearing & order.beaten_by):
        return set_from(order.trick, group_of(hand, rank), order.size, 0)
    return _whole_set(hand, rank, order)


def _whole_set(hand: Hand, rank: Ranks, order: Order) -> Combination:
    size = min(count_of(hand, rank), order.largest_set)
    return set_from(order.trick, group_of(hand, rank), size, joker_count(hand) and _jokers_to_unload(hand, rank, order))


def _lone_jokers(count: int, order: Order) -> Combination:
    return combine(order.rules.ladder, (JOKER,) * count, ())


def _jokers_to_unload(hand: Hand, rank: Ranks, order: Order) -> int:
    """How many jokers to add to this set. Jokers go with the hand's last set, or the one before if they don't fit."""
    others = ranks_with(hand, 1) ^ rank
    if others.bit_count() > 1:
        return 0
    can_wait = max(order.largest_set - count_of(hand, others), 0) if others and not order.rules.foul_finish else 0
    return max(min(joker_count(hand) - can_wait, order.largest_set - count_of(hand, rank)), 0)
