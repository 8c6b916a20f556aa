"""The ranks in order of strength.

A rank's strength runs from 0 for the weakest to 12 for the strongest in the current order. Unlike a `Ladder` height it
follows reversals, so tactics never check for them.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Final

from president_engine.kernel.combinations import combine
from president_engine.kernel.constraints import follows_rank
from president_engine.kernel.packing import HEIGHTS, Hand, Ranks, highest, lowest, ranks_at, ranks_in_suit, ranks_with
from president_engine.kernel.trick import Trick
from president_engine.playing_cards import EIGHT, TWO, Rank, Suit, card_of
from president_engine.rules import TOP, FollowCount

LARGEST_SET: Final = 12  # Two decks and their jokers.


class Order:
    """Which ranks are strong, clear the table or beat the top play, in one trick."""

    def __init__(self, trick: Trick) -> None:
        self.trick = trick
        self.rules = rules = trick.rules
        self.weakest: Callable[[Ranks], Ranks] = highest if trick.reversed else lowest
        self.strongest: Callable[[Ranks], Ranks] = lowest if trick.reversed else highest
        self.from_strength = _from_strength(trick.reversed)
        """For each strength, the ranks that have it or more."""
        self.ladder = _ladder(trick.reversed)
        """From the weakest up: each strength, its rank, and the ranks above it."""
        self.top_rank = self.from_strength[TOP]
        self.twos = self._ranks(TWO)
        self.eights = self._ranks(EIGHT)
        self.clearing = self.eights if rules.eight_clears else 0
        if rules.top_rank_clears and not trick.reversed:
            self.clearing |= self.top_rank
        self.size = trick.top.size if trick.top else 0
        self.top_suits = trick.top.suits if trick.top else ()
        self.beaten_by = self._ranks_that_follow()
        self.is_exact = rules.follow_count is FollowCount.EXACT
        self.more_wins = rules.follow_count is FollowCount.MORE_WINS
        self.largest_set = rules.set_limit or LARGEST_SET

    def rank_at(self, strength: int) -> Ranks:
        return self.ladder[strength][1]

    def above(self, rank: Ranks) -> Ranks:
        """A mask for the ranks that are stronger than `rank`."""
        return rank - 1 if self.trick.reversed else -2 * rank

    def answers(self, hand: Hand) -> Ranks:
        """The hand's ranks that could follow the top play with a set of the same size, and no joker."""
        ranks = ranks_with(hand, self.size) & self.beaten_by
        for suit in self.trick.locked_suits:
            ranks &= ranks_in_suit(hand, suit)
        return ranks

    def strength(self, height: int) -> int:
        """Converts a height to a strength. The function is its own inverse."""
        return TOP - height if self.trick.reversed and height <= TOP else height

    def _ranks(self, rank: Rank) -> Ranks:
        return ranks_at([self.rules.ladder.ranks.index(rank)])

    def _ranks_that_follow(self) -> Ranks:
        """The ranks that may follow the top play with a set of the same size."""
        ladder, top = self.rules.ladder, self.trick.top
        if top is None or top.is_run:
            return 0
        singles = [combine(ladder, (card_of(ladder.ranks[height], Suit.CLUBS),), ()) for height in HEIGHTS]
        return ranks_at([single.low for single in singles if follows_rank(self.trick, top, single)])


@lru_cache(maxsize=8192)
def order_in(trick: Trick) -> Order:
    return Order(trick)


@lru_cache(maxsize=2)
def _from_strength(is_reversed: bool) -> list[Ranks]:
    heights = HEIGHTS[::-1] if is_reversed else HEIGHTS
    return [ranks_at(heights[strength:]) for strength in HEIGHTS]


@lru_cache(maxsize=2)
def _ladder(is_reversed: bool) -> list[tuple[int, Ranks, Ranks]]:
    pairs = pairwise([*_from_strength(is_reversed), 0])
    return [(strength, ranks ^ above, above) for strength, (ranks, above) in enumerate(pairs)]
