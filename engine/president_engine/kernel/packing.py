"""Hands, sets of ranks and sets of seats, each packed in an integer, since a search handles millions.

A `Hand` is the sum of its cards, so `+` and `-` add and remove cards, and an empty one is 0. From the lowest bit up:

- a 4-bit count for each `Ladder` height, and one for the jokers
- for each height, a 2-bit count of its clubs and one of its diamonds
- the same for hearts and spades
- the total number of cards

`Ranks` and `Seats` are bit masks: combine them with `&`, `|` and `~`. The joker is in no `Ranks`.
"""

from collections.abc import Iterable
from functools import cache
from typing import Final, TypeAlias

from president_engine.playing_cards import JOKER, SUITS, Card, Cards, Suit, card_of, suit_of
from president_engine.rules import TOP, Ladder

Hand: TypeAlias = int
Ranks: TypeAlias = int
Seat: TypeAlias = int
"""An index into the seating, which runs clockwise from 0."""
Seats: TypeAlias = int

HEIGHTS: Final = range(TOP + 1)
_ROW: Final = 4 * len(HEIGHTS)
_JOKERS_AT: Final = _ROW
_SUITS_AT: Final = [_ROW + 4, _ROW + 6, 2 * _ROW + 4, 2 * _ROW + 6]
_SIZE_AT: Final = 3 * _ROW + 4
_JOKERS: Final = 15 << _JOKERS_AT
_ONE_OF_EACH: Final = sum([1 << 4 * height for height in HEIGHTS])
_ONE_OF_EACH_CARD: Final = sum([_ONE_OF_EACH << at for at in _SUITS_AT])
_MOST: Final = 8
"""The most cards of one rank, with two decks. 8 is also the bit for the lowest rank in `Ranks`."""
_COUNTS: Final = _ONE_OF_EACH * 15
_ALL_RANKS: Final = _ONE_OF_EACH * _MOST
# Adding 8 - n to a count sets its highest bit if the count is n or more.
_LIFTS: Final = [_ONE_OF_EACH * (_MOST - count) for count in range(_MOST + 1)]
_PACKED: Final = [(1 + (1 << at) << 4 * height) + (1 << _SIZE_AT) for height in HEIGHTS for at in _SUITS_AT]
_PACKED.append((1 << _JOKERS_AT) + (1 << _SIZE_AT))
_GROUPS: Final = {_MOST << 4 * height: sum([3 << at + 4 * height for at in _SUITS_AT]) | _JOKERS for height in HEIGHTS}


def pack(ladder: Ladder, cards: Iterable[Card]) -> Hand:
    packed = _packed_cards(ladder)
    return sum([packed[card] for card in cards])


@cache
def _packed_cards(ladder: Ladder) -> dict[Card, Hand]:
    return dict(zip(ladder.weakest_first(range(JOKER + 1)), _PACKED, strict=True))


def unpack(ladder: Ladder, hand: Hand) -> Cards:
    """The cards of a hand, or of one of its groups, weakest first."""
    cards = [JOKER] * joker_count(hand)
    for suit in SUITS:
        counts = hand >> _SUITS_AT[suit] & 3 * _ONE_OF_EACH
        while counts:
            height = (lowest(counts).bit_length() - 1) // 4
            cards.append(card_of(ladder.ranks[height], suit))
            counts -= 1 << 4 * height
    return ladder.weakest_first(cards)


def hidden_hand(size: int) -> Hand:
    """A hand of which only the size is known."""
    return size << _SIZE_AT


def overfull_hand(cards: Hand, size: int) -> Hand:
    """A hand of `size` cards that has all of `cards`. It can make every play that any `size` of them can."""
    return cards + hidden_hand(size - size_of(cards))


def size_of(hand: Hand) -> int:
    """The size is in the highest bits, so `min` of several hands is the shortest."""
    return hand >> _SIZE_AT


def joker_count(hand: Hand) -> int:
    return (hand & _JOKERS) >> _JOKERS_AT


def ranks_with(hand: Hand, count: int) -> Ranks:
    """The ranks of which the hand has at least `count` cards."""
    return (hand + _LIFTS[count]) & _ALL_RANKS if count <= _MOST else 0


def ranks_by_count(hand: Hand) -> tuple[Ranks, Ranks, Ranks, Ranks]:
    """`ranks_with` one, two, three and four cards."""
    counts = hand & _COUNTS
    return (
        (counts + _LIFTS[1]) & _ALL_RANKS,
        (counts + _LIFTS[2]) & _ALL_RANKS,
        (counts + _LIFTS[3]) & _ALL_RANKS,
        (counts + _LIFTS[4]) & _ALL_RANKS,
    )


def ranks_in_suit(hand: Hand, suit: Suit) -> Ranks:
    counts = hand >> _SUITS_AT[suit]
    return (counts << 3 | counts << 2) & _ALL_RANKS


def ranks_by_suit(hand: Hand) -> tuple[Ranks, Ranks, Ranks, Ranks]:
    """`ranks_in_suit` for each suit."""
    held = (hand << 3 | hand << 2) >> _SUITS_AT[0]
    rest = held >> _ROW
    return held & _ALL_RANKS, held >> 2 & _ALL_RANKS, rest & _ALL_RANKS, rest >> 2 & _ALL_RANKS


def holds(ladder: Ladder, hand: Hand, card: Card | None) -> bool:
    if card is None:
        return False
    if card == JOKER:
        return joker_count(hand) > 0
    return hand >> _SUITS_AT[suit_of(card)] + 4 * ladder.height_of[card] & 3 != 0


def share_a_card(hand: Hand, other: Hand) -> bool:
    """For natural cards of one deck."""
    return hand & other & _ONE_OF_EACH_CARD != 0


def count_of(hand: Hand, rank: Ranks) -> int:
    return hand >> rank.bit_length() - 4 & 15


def group_of(hand: Hand, rank: Ranks) -> Hand:
    """The hand's cards of one rank, and its jokers. The result has no size, so use it only in `unpack` or as a key."""
    return hand & _GROUPS[rank]


def ranks_at(heights: Iterable[int]) -> Ranks:
    return sum({_MOST << 4 * height for height in heights})


def height_of(rank: Ranks) -> int:
    return rank.bit_length() // 4 - 1


def lowest(ranks: Ranks) -> Ranks:
    return ranks & -ranks


def highest(ranks: Ranks) -> Ranks:
    return 1 << ranks.bit_length() >> 1


def may_have_run(hand: Hand) -> bool:
    """A quick check for three cards in a row of one suit. It may also say yes when there are none."""
    held = (hand | hand >> 1) & _ONE_OF_EACH_CARD
    return held & held >> 4 & held >> 8 != 0


def near_runs(ranks: Ranks) -> Ranks:
    """The lower of every two ranks that one more would make three in a row."""
    return ranks & (ranks >> 4 | ranks >> 8)


def stretches(ranks: Ranks) -> list[Ranks]:
    """Each longest sequence of three or more consecutive ranks in `ranks`, from the lowest up."""
    starts = ranks & ranks >> 4 & ranks >> 8
    found = []
    while starts:
        stretch = lowest(starts)
        while stretch << 4 & ranks & ~stretch:
            stretch |= stretch << 4 & ranks
        found.append(stretch)
        starts &= ~stretch
    return found


def first_after(seat: Seat, seats: Seats) -> Seat:
    """The first of `seats` clockwise after `seat`, or `seat` itself if it is the only one. `seats` cannot be empty."""
    later = seats >> seat + 1 << seat + 1 or seats
    return (later & -later).bit_length() - 1
