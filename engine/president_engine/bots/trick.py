"""What a bot knows of the trick on the table."""

from president_engine.bots.hand import Shape, shape_of
from president_engine.bots.order import JOKER_STRENGTH, Order, order_for
from president_engine.rules import TOP
from president_engine.views import View


class Trick:
    __slots__ = ("beaten_by", "flipped", "is_run", "lock", "order", "same_rank_count", "size", "strength", "suits")

    def __init__(self, order: Order) -> None:
        self.order = order
        self.size = 0  # Of the top play; 0 before the lead.
        self.strength = -1  # Of the top play's strongest card.
        self.beaten_by = 0  # A mask of the strengths whose sets may follow.
        self.suits = 0
        self.is_run = False
        self.same_rank_count = 0  # How many cards of one rank lie on top.
        self.lock = 0
        self.flipped = False  # Whether `jack_reverses` has reversed the order an odd number of times.

    def add_play(self, shape: Shape) -> None:
        """Makes `shape` the top play."""
        strength, size, _, self.suits, is_run = shape
        self.same_rank_count = 0 if is_run else size + (self.same_rank_count if strength == self.strength else 0)
        self.strength = strength + size - 1 if is_run else strength
        self.beaten_by = 0 if is_run else self.order.beaten_by[strength]
        self.size = size
        self.is_run = is_run

    def reverse(self) -> None:
        self.order = self.order.opposite()
        if self.size and self.strength != JOKER_STRENGTH:
            self.strength = TOP - self.strength + (self.size - 1 if self.is_run else 0)
            self.beaten_by = 0 if self.is_run else self.order.beaten_by[self.strength]

    def copy(self) -> "Trick":
        copy = Trick(self.order)
        copy.size, copy.strength, copy.suits, copy.is_run = self.size, self.strength, self.suits, self.is_run
        copy.beaten_by, copy.same_rank_count, copy.lock, copy.flipped = (
            self.beaten_by,
            self.same_rank_count,
            self.lock,
            self.flipped,
        )
        return copy


def read_trick(view: View) -> Trick:
    order = order_for(view.rules, view.reversed)
    trick = Trick(order)
    looks_back = view.rules.jack_reverses or view.rules.four_on_table_clears
    for play in view.table if looks_back else view.table[-1:]:
        trick.add_play(shape_of(play.cards, play.joker_as, order))
        trick.flipped ^= view.rules.jack_reverses and trick.strength == order.jack and not trick.is_run
    trick.lock = sum(1 << suit for suit in view.locked_suits)
    return trick
