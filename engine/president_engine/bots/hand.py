"""A bot's compact form of a hand, grouped into sets, runs and jokers."""

from collections.abc import Iterable
from typing import Final, TypeAlias

from president_engine.bots.order import JOKER_STRENGTH, LARGEST_SET, Order, highest, lowest
from president_engine.playing_cards import JOKER, SUITS, Card, Cards, card_of, rank_of, suit_of
from president_engine.rules import TOP

Shape: TypeAlias = tuple[int, int, int, int, bool]
"""A play, as (lowest strength, size, jokers, suits, is a run). A plain tuple, since a search builds thousands.

Suits are a bit mask, with four more bits for a second deck. They include those that jokers stand for.
"""

SPADES: Final = 0b1000_1000


class Hand:
    __slots__ = ("at_least", "count", "jokers", "runs", "suits")

    def __init__(self, suits: list[int], at_least: list[int], runs: tuple[Shape, ...], jokers: int, count: int) -> None:
        self.suits = suits  # A suit mask for each strength, without the cards of runs.
        self.at_least = at_least  # `at_least[n]` is a mask of the strengths with n or more cards.
        self.runs = runs
        self.jokers = jokers
        self.count = count

    def copy(self) -> "Hand":
        return Hand(self.suits[:], self.at_least[:], self.runs, self.jokers, self.count)

    def strengths_with(self, suits: int) -> int:
        """A bit mask of the strengths at which the hand holds all of `suits`."""
        strengths = 0
        for strength, held in enumerate(self.suits):
            if held & suits == suits:
                strengths |= 1 << strength
        return strengths

    def part_of_set(self, strength: int, size: int) -> Shape:
        """Picks `size` cards of a set. It takes spades last, in case `3S` is needed against a joker."""
        suits = self.suits[strength]
        while suits.bit_count() > size:
            suits ^= 1 << highest(suits & SPADES or suits)
        return strength, size, 0, suits, False

    def remove(self, shape: Shape) -> None:
        strength, size, jokers, suits, is_run = shape
        self.count -= size
        self.jokers -= jokers
        if is_run:
            self.runs = tuple(run for run in self.runs if run != shape)
        elif size > jokers:
            held = self.suits[strength].bit_count()
            self.suits[strength] &= ~suits
            for count in range(held - size + jokers + 1, held + 1):
                self.at_least[count] ^= 1 << strength

    def reverse_order(self) -> None:
        """Updates the hand after the rank order has reversed."""
        self.suits.reverse()
        self.at_least = _masks_by_size(self.suits)
        self.runs = tuple((TOP + 1 - strength - size, size, 0, suit, True) for strength, size, _, suit, _ in self.runs)


def lone_jokers(count: int) -> Shape:
    return JOKER_STRENGTH, count, count, 0, False


def with_jokers(suits: int, jokers: int) -> int:
    """Adds to the mask `suits`, for each joker, the first suit that it lacks."""
    for _ in range(jokers):
        suits |= (suits + 1) & 0b1111
    return suits


def sort_hand(cards: Iterable[Card], order: Order) -> Hand:
    suits = [0] * (TOP + 1)
    strength_of_rank = order.strength_of_rank
    jokers = count = 0
    for card in cards:
        count += 1
        if card == JOKER:
            jokers += 1
        else:
            strength, suit = strength_of_rank[rank_of(card)], 1 << suit_of(card)
            suits[strength] |= suit << 4 if suits[strength] & suit else suit
    runs = _set_runs_aside(suits) if order.rules.runs else ()
    return Hand(suits, _masks_by_size(suits), runs, jokers, count)


def cards_of(shape: Shape, hand: Hand, order: Order) -> Cards:
    strength, size, jokers, suits, is_run = shape
    if is_run:
        return tuple(card_of(order.ranks[step], SUITS[lowest(suits)]) for step in range(strength, strength + size))
    if strength == JOKER_STRENGTH:
        return (JOKER,) * jokers
    held = suits & hand.suits[strength]
    return (
        *(card_of(order.ranks[strength], SUITS[bit % 4]) for bit in range(8) if held >> bit & 1),
        *(JOKER,) * jokers,
    )


def shape_of(cards: Cards, joker_as: Cards, order: Order) -> Shape:
    naturals = [card for card in cards if card != JOKER]
    jokers = len(cards) - len(naturals)
    if not naturals:
        return lone_jokers(jokers)
    suits = strengths = 0
    for card in (*naturals, *joker_as):
        suits |= 1 << suit_of(card)
        strengths |= 1 << order.strength(card)
    return lowest(strengths), len(cards), jokers, suits, strengths.bit_count() > 1


def _masks_by_size(suits: list[int]) -> list[int]:
    at_least = [0] * (LARGEST_SET + 2)
    for strength, held in enumerate(suits):
        count = held.bit_count()
        while count:
            at_least[count] |= 1 << strength
            count -= 1
    return at_least


def _set_runs_aside(suits: list[int]) -> tuple[Shape, ...]:
    """Removes from `suits`, and returns, the runs that save plays: those that use up two or more single cards."""
    runs = []
    for suit in (1, 2, 4, 8):
        size = singles = 0
        for strength, held in enumerate((*suits, 0)):
            if held & suit:
                size += 1
                singles += held == suit
            elif size:
                if size >= 3 and singles >= 2:
                    runs.append((strength - size, size, 0, suit, True))
                    suits[strength - size : strength] = [rest ^ suit for rest in suits[strength - size : strength]]
                size = singles = 0
    return tuple(runs)
