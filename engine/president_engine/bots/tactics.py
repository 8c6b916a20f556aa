"""How the heuristic sheds.

Each set in a hand is a winner or a loser. A winner is likely to take a trick, and so gain the lead. A loser is any
other set, and may need the lead to be played. The bot plays losers whenever it can, and saves winners until they gain
enough leads to play the rest of the hand. The thresholds were tuned by self-play.
"""

from typing import Final

from president_engine.bots.hand import SPADES, Hand, Shape, lone_jokers, with_jokers
from president_engine.bots.order import JOKER_STRENGTH, Order, highest, lowest, strengths_from
from president_engine.bots.trick import Trick
from president_engine.rules import TOP

_WINNING_PAIRS: Final = strengths_from(10)
_WINNING_TRIPLES: Final = strengths_from(8)
_WORTH_SPLITTING: Final = strengths_from(11)
_LOWER_HALF: Final = strengths_from(0) ^ strengths_from(6)
_UPPER_HALF: Final = strengths_from(7)
_NEARLY_OUT: Final = 2  # A rival with this many cards or fewer must be stopped at any cost.


def choose(hand: Hand, trick: Trick, fewest: int, on_top: bool) -> Shape | None:
    """The play to make, or None to pass.

    `fewest` is the size of the smallest hand among the rivals. `on_top` is whether this player made the top play.
    """
    if not trick.size:
        return _lead(hand, trick.order, fewest)
    shape = _follow(hand, trick, fewest, on_top)
    return None if shape and hand.jokers and _strands_jokers(hand, shape, trick.order) else shape


def _strands_jokers(hand: Hand, shape: Shape, order: Order) -> bool:
    _, size, jokers, _, _ = shape
    return not order.rules.lone_jokers and 0 < hand.count - size == hand.jokers - jokers


def _winners(hand: Hand, order: Order) -> int:
    at_least = hand.at_least
    winners = at_least[1] & (1 << TOP | order.clearing) | at_least[3] & _WINNING_TRIPLES | at_least[4]
    # Under `pass_locks` a pass lasts the whole trick, so a high pair is not worth holding back.
    return winners if order.rules.pass_locks else winners | at_least[2] & _WINNING_PAIRS


def _lead(hand: Hand, order: Order, fewest: int) -> Shape:
    rules = order.rules
    strengths = hand.at_least[1]
    winners = _winners(hand, order)
    losers = strengths & ~winners
    if order.revolution_lasts_deal and hand.at_least[4]:
        rest = strengths & ~hand.at_least[4]
        if (rest & _LOWER_HALF).bit_count() > (rest & _UPPER_HALF).bit_count():
            return _whole_set(hand, lowest(hand.at_least[4]), order)
        if rest.bit_count() > 1:
            winners &= rest  # A revolution would turn the other winners into losers.
    if hand.runs:
        return min(hand.runs)
    if not strengths:
        return lone_jokers(min(hand.jokers, order.largest_set))
    if losers.bit_count() <= 1:
        if hand.jokers and rules.lone_jokers and rules.foul_finish:
            return lone_jokers(1)
        if winners:
            return _whole_set(hand, highest(winners) if rules.foul_finish else lowest(winners), order)
    elif losers & hand.at_least[2] and (fewest <= _NEARLY_OUT or (losers.bit_count() == 2 and not winners)):
        losers &= hand.at_least[2]  # Several cards are harder to follow than one.
    elif fewest == 1 or (order.exact and (winners or hand.jokers)):
        losers &= losers - 1  # The very last play need not win, so the worst set can wait for it.
    return _whole_set(hand, lowest(losers or strengths), order)


def _follow(hand: Hand, trick: Trick, fewest: int, on_top: bool) -> Shape | None:
    order, size, at_least = trick.order, trick.size, hand.at_least
    rules = order.rules
    if trick.is_run:
        for run in hand.runs:
            strength, length, _, suit, _ = run
            if length == size and strength > trick.strength and trick.lock in (0, suit):
                return run
    elif (
        trick.strength == JOKER_STRENGTH
        and size == 1
        and rules.spade_three_beats_joker
        and hand.suits[order.three] & SPADES
    ):
        return order.three, 1, 0, 1 << lowest(hand.suits[order.three] & SPADES), False

    playable = at_least[size] & trick.beaten_by
    if not (playable or hand.jokers or rules.two_clears):
        return None
    if trick.lock:
        playable &= hand.strengths_with(trick.lock)
    winners = _winners(hand, order)
    losers = (at_least[1] & ~winners).bit_count()
    whole = playable & ~at_least[size + 1]
    if not order.exact:
        whole = whole & ~winners or playable
    cheap = whole & ~winners

    if on_top and losers > 1:
        return _follow_with_set(hand, lowest(cheap), trick, losers) if cheap and rules.pass_locks else None
    if losers <= 1 and playable & winners and (not cheap or winners.bit_count() == 1 or rules.foul_finish):
        return _follow_with_set(hand, highest(playable & winners), trick, losers)
    if cheap := cheap or playable & ~winners & _WORTH_SPLITTING:
        return _follow_with_set(hand, lowest(cheap), trick, losers)

    # Any other play spends a winner. Do that only if top cards and jokers can gain a lead for nearly every loser.
    uncovered = 0 if fewest <= _NEARLY_OUT else losers - hand.suits[TOP].bit_count() - hand.jokers
    if uncovered <= (3 if rules.pass_locks else 1):
        if costly := playable & winners & (whole | _WORTH_SPLITTING | order.clearing):
            return _follow_with_set(hand, lowest(costly), trick, losers)
        if rules.two_clears and hand.suits[order.two]:
            return hand.part_of_set(order.two, 1)
    if hand.jokers and (uncovered <= 0 or not rules.lone_jokers) and (shape := _follow_with_jokers(hand, trick)):
        return shape
    if playable and (fewest <= _NEARLY_OUT or losers <= 2):
        return _follow_with_set(hand, highest(playable), trick, losers)
    return None


def _follow_with_jokers(hand: Hand, trick: Trick) -> Shape | None:
    size, lock = trick.size, trick.lock
    for jokers in range(1, min(hand.jokers, size - 1) + 1):
        short = hand.at_least[size - jokers] & ~hand.at_least[size - jokers + 1] & trick.beaten_by
        while short:
            strength = highest(short)
            if not lock or not hand.suits[strength] & ~lock:
                return strength, size, jokers, lock or with_jokers(hand.suits[strength], jokers), False
            short ^= 1 << strength
    if trick.order.rules.lone_jokers and hand.jokers >= size and trick.strength < JOKER_STRENGTH and not trick.is_run:
        return lone_jokers(size)
    return None


def _follow_with_set(hand: Hand, strength: int, trick: Trick, losers: int) -> Shape:
    """Follows with the set at `strength`.

    Where a follower may add cards it plays the whole set, unless that rank clears the table and the hand needs several
    leads.
    """
    if trick.lock:
        return strength, trick.size, 0, trick.lock, False
    if trick.order.exact or (losers > 1 and trick.order.clearing >> strength & 1):
        return hand.part_of_set(strength, trick.size)
    return _whole_set(hand, strength, trick.order)


def _whole_set(hand: Hand, strength: int, order: Order) -> Shape:
    suits = hand.suits[strength]
    size = suits.bit_count()
    if size > order.largest_set:
        return hand.part_of_set(strength, order.largest_set)
    jokers = hand.jokers and _jokers_to_unload(hand, strength, order)
    return strength, size + jokers, jokers, with_jokers(suits, jokers), False


def _jokers_to_unload(hand: Hand, strength: int, order: Order) -> int:
    """How many jokers to add to this set. They go with the last set, or the one before if the last can't take them."""
    room = order.largest_set - hand.suits[strength].bit_count()
    others = hand.at_least[1] ^ 1 << strength
    if others.bit_count() > 1:
        return 0
    can_wait = 0
    if others and not order.rules.foul_finish:
        can_wait = max(order.largest_set - hand.suits[lowest(others)].bit_count(), 0)
    return max(min(hand.jokers - can_wait, room), 0)
