"""Lists a hand's choices: builds every set and run that it can form, and keeps the legal ones."""

from bisect import bisect_left
from functools import lru_cache
from itertools import combinations, groupby
from typing import Final, TypeAlias

from president_engine.moves import Action, Choice
from president_engine.playing_cards import JOKER_RANK, SUITS, Cards, suit_of
from president_engine.rules import TOP, Ladder
from president_engine.shedding.combinations import (
    SHORTEST_RUN,
    Combination,
    as_sets,
    combine,
    naturals_of,
    possible_runs,
)
from president_engine.shedding.constraints import SPADE_THREE, Constraints, first_violation

Offer: TypeAlias = tuple[Combination, Choice]
"""One sample move of a choice, and the choice. If the sample is legal, so is every move of the choice."""

_PASS: Final = Choice(Action.PASS)


def choices_from(hand: Cards, constraints: Constraints) -> tuple[Choice, ...]:
    offers = _offers(hand, constraints)
    if constraints.reversed or constraints.rules.runs:
        offers.sort(key=_reversed_sort_key if constraints.reversed else _sort_key)
    choices = [choice for combination, choice in offers if first_violation(constraints, combination) is None]
    if constraints.top is not None:
        choices.append(_PASS)
    return tuple(choices)


def _sort_key(offer: Offer) -> tuple[int, int]:
    """By the weakest card, and then by size."""
    return offer[0].low, offer[0].size


def _reversed_sort_key(offer: Offer) -> tuple[int, int]:
    return _sort_key(offer) if offer[0].is_set_of(JOKER_RANK) else (TOP - offer[0].high, offer[0].size)


def _offers(hand: Cards, constraints: Constraints) -> list[Offer]:
    """The sets, from the lowest rank up, and then the runs."""
    rules, ladder = constraints.rules, constraints.ladder
    naturals = naturals_of(hand)
    jokers = hand[len(naturals) :]
    suits_matter = rules.suit_lock or constraints.lead_card is not None or SPADE_THREE in constraints.trumps

    offers: list[Offer] = []
    for _, group in groupby(_without_low_cards(naturals, constraints), ladder.height_of.__getitem__):
        if suits_matter:
            offers += _sets_card_by_card(ladder, tuple(group), jokers, rules.suit_lock)
        else:
            offers += _sets_by_size(ladder, tuple(group), jokers)
    if rules.lone_jokers:
        offers += [_exact_offer(combine(ladder, jokers[:size], ())) for size in range(1, len(jokers) + 1)]
    if rules.runs and (constraints.top is None or constraints.top.is_run):
        for suit in SUITS:
            offers += _runs(ladder, tuple(card for card in naturals if suit_of(card) is suit), jokers)
    return offers


def _without_low_cards(naturals: Cards, constraints: Constraints) -> Cards:
    """Drops the cards below the top play's rank. This is only for speed: `first_violation` would refuse them too."""
    if constraints.top is None or constraints.reversed or constraints.trumps:
        return naturals
    return naturals[bisect_left(naturals, constraints.top.low, key=constraints.ladder.height_of.__getitem__) :]


# The cards of one rank, or of one suit, recur from hand to hand, so their offers are cached. Caches with
# larger entries keep fewer of them.


@lru_cache(maxsize=2048)
def _sets_by_size(ladder: Ladder, group: Cards, jokers: Cards) -> tuple[Offer, ...]:
    """Sets of one rank, in which any card of that rank is as good as another."""
    return tuple(
        (combine(ladder, group[:pick] + wild, ()), Choice(Action.PLAY, required=wild, pool=group, pick=pick))
        for pick, wild in _set_compositions(group, jokers)
    )


@lru_cache(maxsize=512)
def _sets_card_by_card(ladder: Ladder, group: Cards, jokers: Cards, jokers_take_suits: bool) -> tuple[Offer, ...]:
    return tuple(
        _exact_offer(reading)
        for pick, wild in _set_compositions(group, jokers)
        for picked in sorted(set(combinations(group, pick)))
        for reading in as_sets(ladder, picked + wild, jokers_take_suits)
    )


def _set_compositions(group: Cards, jokers: Cards) -> list[tuple[int, Cards]]:
    """Every (number of natural cards, jokers) that makes a set: smallest set first, then fewest jokers first."""
    compositions = [(pick, jokers[:used]) for used in range(len(jokers) + 1) for pick in range(1, len(group) + 1)]
    return sorted(compositions, key=lambda composition: composition[0] + len(composition[1]))


@lru_cache(maxsize=64)
def _runs(ladder: Ladder, suited: Cards, jokers: Cards) -> tuple[Offer, ...]:
    """The runs of one suit."""
    held = set(suited)
    offers: list[Offer] = []
    for size in range(SHORTEST_RUN, len(suited) + len(jokers) + 1):
        of_size = possible_runs(ladder, suit_of(suited[0]), size)
        playable = [faces for faces in of_size if len(held.intersection(faces)) + len(jokers) >= size]
        if not playable:
            break
        for faces in playable:
            offers += _ways_to_play(ladder, faces, suited, jokers)
    return tuple(offers)


def _ways_to_play(ladder: Ladder, faces: Cards, suited: Cards, jokers: Cards) -> list[Offer]:
    """Every way to make the run `faces`. A joker may also stand for a card that its player holds and keeps."""
    return [
        _exact_offer(combine(ladder, picked + jokers[:used], tuple(face for face in faces if face not in picked)))
        for used in range(len(jokers) + 1)
        for picked in combinations([face for face in faces if face in suited], len(faces) - used)
    ]


def _exact_offer(combination: Combination) -> Offer:
    return combination, Choice(Action.PLAY, required=combination.cards, joker_as=combination.joker_as)
