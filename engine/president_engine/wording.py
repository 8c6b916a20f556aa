"""English for cards, shared by refusals and narration."""

from collections.abc import Iterable, Sequence
from typing import Final

from president_engine.playing_cards import RANK_NAMES, Card, Rank, Suit, card_names

_RANK_WORDS: Final = (*RANK_NAMES[:9], "jack", "queen", "king", "ace", "joker")
_SIZE_WORDS: Final = ("three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


def spelled(cards: Iterable[Card]) -> str:
    return " ".join(card_names(cards))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def suit_words(suits: Iterable[Suit]) -> str:
    return listed([suit.name.lower() for suit in suits])


def set_words(rank: Rank, size: int) -> str:
    """For example "an ace", "a pair of 7s" or "a set of three kings"."""
    word = _RANK_WORDS[rank]
    if size == 1:
        return f"an {word}" if word in ("8", "ace") else f"a {word}"
    if size == 2:
        return f"a pair of {word}s"
    return f"a set of {_SIZE_WORDS[size - 3]} {word}s"
