"""How the heuristic sheds.

A hand is a number of plays to be made. Winners are likely to take a trick, and so buy a lead; the rest are losers, and
need one. Losers go whenever they can, weakest first. Winners are kept until they can carry the hand out.
"""

from president_engine.bots.hand import SPADES, Hand, Shape
from president_engine.bots.order import JOKER_RUNG, TOP, Order, highest, lowest, rungs_from
from president_engine.bots.trick import Trick

W1 = rungs_from(12)
W2 = rungs_from(12)
W3 = rungs_from(8)
SPLIT = rungs_from(11)
SPLIT2 = rungs_from(10)
DEAR = rungs_from(11)
SPEND = 3
SPENDK = 1
DEARSPEND = 9
JSPEND = 0
JFILL = 0
KEEPLOW = 13
CLOSE = 1
CLOSEF = 1
PRESS = 2
PLEAD = 3
MULTI = 0
SPLITP = 2
REV = 0
RUNFIRST = 13
BIG = 0


def choose(hand: Hand, trick: Trick, fewest: int, own: bool) -> Shape | None:
    """The play to make, or None to pass.

    `fewest` is the smallest hand among the rivals, and `own` tells that the top play is this player's.
    """
    if not trick.size:
        return _lead(hand, trick.order, fewest)
    return _follow(hand, trick, fewest, own)


def _winners(hand: Hand, order: Order) -> int:
    at_least = hand.at_least
    return at_least[1] & (W1 | order.clearing) | at_least[2] & W2 | at_least[3] & W3 | at_least[4]


def _lead(hand: Hand, order: Order, fewest: int) -> Shape:
    rules = order.rules
    at_least = hand.at_least
    rungs = at_least[1]
    jokers = hand.jokers
    if not rungs:
        return min(hand.runs) if hand.runs else _lone_jokers(min(jokers, order.largest_set))
    winners = _winners(hand, order)
    losers = rungs & ~winners
    if order.revolts_for_good and at_least[4] and rungs & rungs - 1:
        rest = rungs & ~at_least[4]
        if (rest & 63).bit_count() > (rest >> 7).bit_count() + REV:
            return _whole_set(hand, lowest(at_least[4]), order)
        if rest & rest - 1:
            winners &= rest
    if hand.runs and (not losers & losers - 1 or min(hand.runs)[0] <= lowest(losers) + RUNFIRST):
        return min(hand.runs)
    if jokers and rules.foul_finish and rules.lone_jokers and not losers & losers - 1:
        return _lone_jokers(1)
    if losers.bit_count() <= CLOSE and winners:
        return _whole_set(hand, highest(winners) if rules.foul_finish else lowest(winners), order)
    if fewest == 1 and PLEAD:
        if losers & at_least[2]:
            return _whole_set(hand, lowest(losers & at_least[2]), order)
        if PLEAD == 2:
            return _whole_set(hand, highest(losers or rungs), order)
        if PLEAD == 3:
            return _whole_set(hand, lowest(losers & losers - 1 or losers or rungs), order)
    if 1 < losers.bit_count() <= KEEPLOW and (winners or jokers):
        losers &= losers - 1
    if MULTI and losers and (several := losers & at_least[2] & ~rungs_from(min(13, lowest(losers) + MULTI))):
        losers = several
    return _whole_set(hand, lowest(losers or rungs), order)


def _follow(hand: Hand, trick: Trick, fewest: int, own: bool) -> Shape | None:
    order, size, at_least = trick.order, trick.size, hand.at_least
    rules = order.rules
    above = 8191 >> trick.rung + order.step << trick.rung + order.step
    enough = at_least[size] & above
    if trick.is_run:
        for run in hand.runs:
            if run[1] == size and run[0] > trick.rung and trick.lock in (0, run[3]):
                return run
        enough = above = 0
    elif trick.rung == JOKER_RUNG and size == 1 and rules.spade_three_beats_joker:
        if spade := hand.suits[order.three] & SPADES:
            return order.three, 1, 0, spade & -spade, False
    if not enough and not hand.jokers and not rules.two_clears:
        return None
    if trick.lock:
        enough = sum(1 << r for r in range(TOP + 1) if enough >> r & 1 and hand.suits[r] & trick.lock == trick.lock)
    winners = _winners(hand, order)
    losers = (at_least[1] & ~winners).bit_count()
    whole = enough & ~at_least[size + 1] if order.exact else enough
    cheap = whole & ~winners
    if own and losers > 1:
        return _set(hand, lowest(cheap), size, trick.lock) if cheap and rules.pass_locks else None
    if (
        losers <= CLOSEF
        and enough & winners
        and (not cheap or losers > 1 or not winners & winners - 1 or rules.foul_finish)
    ):
        return _answer(hand, highest(enough & winners), trick, losers)
    pressed = fewest <= PRESS
    spare = losers - SPENDK * (hand.suits[TOP].bit_count() + hand.jokers)
    if cheap:
        if BIG and not order.exact and cheap & ~at_least[size + 1]:
            cheap &= ~at_least[size + 1]
        rung = lowest(cheap)
        if not 1 << rung & DEAR or pressed or spare <= DEARSPEND:
            return _answer(hand, rung, trick, losers)
        return None
    if split := enough & ~winners & (SPLIT if size == 1 else SPLIT2):
        return _answer(hand, lowest(split), trick, losers)
    if enough & winners & (SPLIT | order.clearing | whole) and (pressed or spare <= SPEND):
        return _answer(hand, lowest(enough & winners & (SPLIT | order.clearing | whole)), trick, losers)
    if rules.two_clears and hand.suits[order.two] and (pressed or spare <= SPEND):
        return _set(hand, order.two, 1, 0)
    if hand.jokers and not trick.is_run:
        if pressed or spare <= JFILL:
            for jokers in range(1, min(hand.jokers, size - 1) + 1):
                short = at_least[size - jokers] & ~at_least[size - jokers + 1] & above
                while short:
                    rung = highest(short)
                    short ^= 1 << rung
                    if not trick.lock or not hand.suits[rung] & ~trick.lock:
                        return rung, size, jokers, trick.lock or _with_jokers(hand.suits[rung], jokers), False
        if (pressed or spare <= JSPEND) and rules.lone_jokers and hand.jokers >= size and trick.rung < JOKER_RUNG:
            return _lone_jokers(size)
    if enough and fewest <= SPLITP:
        return _answer(hand, highest(enough), trick, losers)
    return None


def _answer(hand: Hand, rung: int, trick: Trick, losers: int) -> Shape | None:
    order = trick.order
    if not order.exact and (losers <= 1 or not order.clearing >> rung & 1):
        return _whole_set(hand, rung, order)
    shape = _set(hand, rung, trick.size, trick.lock)
    if hand.jokers == hand.count - trick.size > 0 and not order.rules.lone_jokers:
        return None
    return shape


def _set(hand: Hand, rung: int, size: int, lock: int) -> Shape:
    suits = lock or hand.suits[rung]
    while suits.bit_count() > size:
        suits ^= 1 << highest(suits)
    return rung, size, 0, suits, False


def _whole_set(hand: Hand, rung: int, order: Order) -> Shape:
    suits = hand.suits[rung]
    size = suits.bit_count()
    if size > order.largest_set:
        return _set(hand, rung, order.largest_set, 0)
    if hand.jokers:
        rest = hand.at_least[1] ^ 1 << rung
        if not hand.runs and not (rest & rest - 1 if order.rules.foul_finish else rest):
            jokers = min(hand.jokers, order.largest_set - size)
            return rung, size + jokers, jokers, _with_jokers(suits, jokers), False
    return rung, size, 0, suits, False


def _with_jokers(suits: int, jokers: int) -> int:
    for _ in range(jokers):
        suits |= suits + 1 & 15
    return suits


def _lone_jokers(count: int) -> Shape:
    return JOKER_RUNG, count, count, 0, False
