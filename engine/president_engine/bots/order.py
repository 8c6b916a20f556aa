"""The ranks in order of strength.

A rank's strength runs from 0 for the weakest to 12 for the strongest in the current order. Unlike a `Ladder` height it
follows reversals, so tactics never check for them. A set of strengths is a bit mask.
"""

from functools import lru_cache
from typing import Final

from president_engine.playing_cards import Card, card, rank_of
from president_engine.rules import TOP, FollowCount, FollowRank, Revolution, Rules

JOKER_STRENGTH: Final = TOP + 1
LARGEST_SET: Final = 12  # Two decks and their jokers.
_ALL: Final = (1 << JOKER_STRENGTH) - 1


def strengths_from(strength: int) -> int:
    """A bit mask of `strength` and all above it, without the joker."""
    return _ALL >> strength << strength


def lowest(strengths: int) -> int:
    return (strengths & -strengths).bit_length() - 1


def highest(strengths: int) -> int:
    return strengths.bit_length() - 1


class Order:
    """One direction of the rank order, with the strengths of the ranks that have special rules."""

    def __init__(self, rules: Rules, *, reversed_order: bool) -> None:
        ranks = rules.ladder.ranks[: TOP + 1]
        self.ranks = ranks[::-1] if reversed_order else ranks
        self.strength_of_rank = [*(self.ranks.index(rank) for rank in range(TOP + 1)), JOKER_STRENGTH]
        self.rules = rules
        self.reversed = reversed_order
        self.two, self.three, self.eight, self.jack = (self.strength(card(name)) for name in ("2C", "3C", "8C", "JC"))
        self.clearing = (rules.top_rank_clears and not reversed_order) << TOP | rules.eight_clears << self.eight
        self.exact = rules.follow_count is FollowCount.EXACT
        step = int(rules.follow_rank is FollowRank.HIGHER)
        self.beaten_by = [strengths_from(strength + step) for strength in range(JOKER_STRENGTH + 1)]
        self.skips = rules.follow_rank is FollowRank.EQUAL_SKIPS
        self.has_revolution = rules.revolution is not Revolution.OFF
        self.revolution_lasts_deal = rules.revolution is Revolution.DEAL
        self.largest_set = rules.set_limit or LARGEST_SET

    def strength(self, of: Card) -> int:
        return self.strength_of_rank[rank_of(of)]

    def opposite(self) -> "Order":
        return order_for(self.rules, not self.reversed)


@lru_cache(maxsize=256)
def order_for(rules: Rules, reversed_order: bool) -> Order:
    return Order(rules, reversed_order=reversed_order)
