"""`suit_lock`: once a play has the same suits as the one before it, the rest of the trick must too."""

from president_engine.playing_cards import JOKER_RANK, Suit
from president_engine.shedding.combinations import Combination, combine
from president_engine.state import State


def locked_suits(state: State) -> tuple[Suit, ...]:
    if not state.setup.rules.suit_lock or state.is_collecting():
        return ()
    previous: tuple[Suit, ...] = ()
    for play in state.table:
        suits = combine(state.setup.rules.ladder, play.cards, play.joker_as).suits
        # Lone jokers have no suits, so they start no lock.
        if suits and suits == previous:
            return suits
        previous = suits
    return ()


def obeys_lock(locked: tuple[Suit, ...], play: Combination) -> bool:
    return play.suits == locked or play.is_set_of(JOKER_RANK)
