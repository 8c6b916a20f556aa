"""What a bot knows of the trick on the table."""

from president_engine.bots.hand import Shape, shape_of
from president_engine.bots.order import JOKER_RUNG, Order, order_for
from president_engine.rules import TOP
from president_engine.views import View


class Trick:
    __slots__ = ("beaten_by", "depth", "flipped", "is_run", "lock", "order", "rung", "size", "suits")

    def __init__(self, order: Order) -> None:
        self.order = order
        self.size = 0  # Of the top play; 0 before the lead.
        self.rung = -1  # The strongest of the top play.
        self.beaten_by = 0  # The rungs whose sets may follow.
        self.suits = 0
        self.is_run = False
        self.depth = 0  # How many cards of one rank lie on top.
        self.lock = 0
        self.flipped = False  # Whether jacks have the order the other way round from how they found it.

    def cover(self, shape: Shape) -> None:
        rung, size, _, self.suits, is_run = shape
        self.depth = 0 if is_run else size + (self.depth if rung == self.rung else 0)
        self.rung = rung + size - 1 if is_run else rung
        self.beaten_by = 0 if is_run else self.order.beaten_by[rung]
        self.size = size
        self.is_run = is_run

    def reverse(self) -> None:
        self.order = self.order.turned()
        if self.size and self.rung != JOKER_RUNG:
            self.rung = TOP - self.rung + (self.size - 1 if self.is_run else 0)
            self.beaten_by = 0 if self.is_run else self.order.beaten_by[self.rung]

    def copy(self) -> "Trick":
        twin = Trick(self.order)
        twin.size, twin.rung, twin.suits, twin.is_run = self.size, self.rung, self.suits, self.is_run
        twin.beaten_by, twin.depth, twin.lock, twin.flipped = self.beaten_by, self.depth, self.lock, self.flipped
        return twin


def read_trick(view: View) -> Trick:
    order = order_for(view.rules, view.reversed)
    trick = Trick(order)
    looks_back = view.rules.jack_reverses or view.rules.four_on_table_clears
    for play in view.table if looks_back else view.table[-1:]:
        trick.cover(shape_of(play.cards, play.joker_as, order))
        trick.flipped ^= view.rules.jack_reverses and trick.rung == order.jack and not trick.is_run
    trick.lock = sum(1 << suit for suit in view.locked_suits)
    return trick
