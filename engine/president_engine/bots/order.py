"""The ranks in order of strength.

Bots think in rungs: 0 is the weakest rank just now and 12 the strongest, so their tactics never ask whether the order
is reversed. Several rungs make a bit mask.
"""

from functools import lru_cache
from typing import Final

from president_engine.playing_cards import Card, card, rank_of
from president_engine.rules import TOP, FollowCount, FollowRank, Revolution, Rules

JOKER_RUNG: Final = TOP + 1
LARGEST_SET: Final = 12  # Two decks and their jokers.
_ALL: Final = (1 << JOKER_RUNG) - 1


def rungs_from(rung: int) -> int:
    return _ALL >> rung << rung


def lowest(rungs: int) -> int:
    return (rungs & -rungs).bit_length() - 1


def highest(rungs: int) -> int:
    return rungs.bit_length() - 1


class Order:
    """One direction of the rank order, with the rungs on which the rules do something special."""

    def __init__(self, rules: Rules, *, reversed_order: bool) -> None:
        ranks = rules.ladder.ranks[: TOP + 1]
        self.ranks = ranks[::-1] if reversed_order else ranks
        self.rungs = [*(self.ranks.index(rank) for rank in range(TOP + 1)), JOKER_RUNG]
        self.rules = rules
        self.reversed = reversed_order
        self.two, self.three, self.eight, self.jack = (self.rung(card(name)) for name in ("2C", "3C", "8C", "JC"))
        self.clearing = (rules.top_rank_clears and not reversed_order) << TOP | rules.eight_clears << self.eight
        self.exact = rules.follow_count is FollowCount.EXACT
        step = int(rules.follow_rank is FollowRank.HIGHER)
        self.beaten_by = [rungs_from(rung + step) for rung in range(JOKER_RUNG + 1)]
        self.skips = rules.follow_rank is FollowRank.EQUAL_SKIPS
        self.revolts = rules.revolution is not Revolution.OFF
        self.revolts_for_good = rules.revolution is Revolution.DEAL
        self.largest_set = rules.set_limit or LARGEST_SET

    def rung(self, of: Card) -> int:
        return self.rungs[rank_of(of)]

    def turned(self) -> "Order":
        return order_for(self.rules, not self.reversed)


@lru_cache(maxsize=256)
def order_for(rules: Rules, reversed_order: bool) -> Order:
    return Order(rules, reversed_order=reversed_order)
