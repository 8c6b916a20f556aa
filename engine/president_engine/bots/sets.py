"""How the heuristic divides a hand into runs and sets, and which cards of a set it plays."""

from functools import lru_cache

from president_engine.kernel.combinations import Combination, as_sets, combine, naturals_of
from president_engine.kernel.constraints import first_violation
from president_engine.kernel.packing import Hand, height_of, lowest, ranks_in_suit, ranks_with, stretches, unpack
from president_engine.kernel.trick import Trick
from president_engine.playing_cards import JOKER, SUITS, Suit, card_of, suit_of
from president_engine.rules import Ladder


@lru_cache(maxsize=4096)
def set_runs_aside(ladder: Ladder, hand: Hand) -> tuple[Hand, list[Combination]]:
    """The rest of the hand, and the runs that save plays: those that use up two or more single cards."""
    runs = []
    for suit in SUITS:
        for ranks in stretches(ranks_in_suit(hand, suit)):
            if (ranks & ~ranks_with(hand, 2)).bit_count() >= 2:
                runs.append(_run(ladder, suit, height_of(lowest(ranks)), ranks.bit_count()))
                hand -= runs[-1].packed
    return hand, runs


@lru_cache(maxsize=1024)
def _run(ladder: Ladder, suit: Suit, low: int, size: int) -> Combination:
    return combine(ladder, tuple([card_of(rank, suit) for rank in ladder.ranks[low : low + size]]), ())


@lru_cache(maxsize=16384)
def set_from(trick: Trick, group: Hand, naturals: int, jokers: int) -> Combination:
    """A set of `naturals` natural cards and `jokers` jokers from the group, in the locked suits if there are any.

    It takes spades last, in case `3S` is needed against a joker, and otherwise one card of each suit before a second.
    """
    ladder, locked = trick.rules.ladder, trick.locked_suits
    held = naturals_of(unpack(ladder, group))
    order = [
        (bool(locked) and suit_of(card) not in locked, suit_of(card) is Suit.SPADES, card in held[:index], card)
        for index, card in enumerate(held)
    ]
    cards = ladder.weakest_first([each[-1] for each in sorted(order)[:naturals]]) + (JOKER,) * jokers
    readings = as_sets(ladder, cards, trick.rules.suit_lock)
    return next((each for each in readings if first_violation(trick, each) is None), readings[0])
