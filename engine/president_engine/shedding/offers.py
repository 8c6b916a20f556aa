"""From a hand to its choices: everything that the cards can form, less what the table does not allow."""

from bisect import bisect_left
from functools import lru_cache
from itertools import combinations, groupby
from typing import Final, TypeAlias

from president_engine.moves import Action, Choice
from president_engine.playing_cards import JOKER_RANK, SUITS, Cards, suit_of
from president_engine.rules import TOP, Ladder
from president_engine.shedding.combinations import SHORTEST_RUN, Combination, as_sets, combine, naturals_of, stretches
from president_engine.shedding.demand import SPADE_THREE, Demand, fault

Offer: TypeAlias = tuple[Combination, Choice]
"""A choice, and one of its moves. If that one is legal, they all are."""

_PASS: Final = Choice(Action.PASS)


def choices_from(hand: Cards, demand: Demand) -> tuple[Choice, ...]:
    offers = _offers(hand, demand)
    if demand.reversed or demand.rules.runs:
        offers.sort(key=_weakness_reversed if demand.reversed else _weakness)
    choices = [choice for combination, choice in offers if fault(demand, combination) is None]
    if demand.top is not None:
        choices.append(_PASS)
    return tuple(choices)


def _weakness(offer: Offer) -> tuple[int, int]:
    """By the weakest card, and then by size."""
    return offer[0].low, offer[0].size


def _weakness_reversed(offer: Offer) -> tuple[int, int]:
    return _weakness(offer) if offer[0].is_set_of(JOKER_RANK) else (TOP - offer[0].high, offer[0].size)


def _offers(hand: Cards, demand: Demand) -> list[Offer]:
    """The sets, from the foot of the ladder up, and then the runs."""
    rules, ladder = demand.rules, demand.ladder
    naturals = naturals_of(hand)
    jokers = hand[len(naturals) :]
    suits_matter = rules.suit_lock or demand.lead_card is not None or SPADE_THREE in demand.trumps

    offers: list[Offer] = []
    for _, group in groupby(_within_reach(naturals, demand), ladder.height_of.__getitem__):
        if suits_matter:
            offers += _sets_card_by_card(ladder, tuple(group), jokers, rules.suit_lock)
        else:
            offers += _sets_by_size(ladder, tuple(group), jokers)
    if rules.lone_jokers:
        offers += [_exactly(combine(ladder, jokers[:size], ())) for size in range(1, len(jokers) + 1)]
    if rules.runs and (demand.top is None or demand.top.is_run):
        for suit in SUITS:
            offers += _runs(ladder, tuple(card for card in naturals if suit_of(card) is suit), jokers)
    return offers


def _within_reach(naturals: Cards, demand: Demand) -> Cards:
    """Leaves out the cards that are plainly too low, only to spare `fault` the work."""
    if demand.top is None or demand.reversed or demand.trumps:
        return naturals
    return naturals[bisect_left(naturals, demand.top.low, key=demand.ladder.height_of.__getitem__) :]


# The cards of one rank, or of one suit, recur from hand to hand, so what they can form is remembered. The more
# offers an entry can hold, the fewer entries are kept.


@lru_cache(maxsize=2048)
def _sets_by_size(ladder: Ladder, group: Cards, jokers: Cards) -> tuple[Offer, ...]:
    """Sets of one rank, in which any card of that rank is as good as another."""
    return tuple(
        (combine(ladder, group[:pick] + wild, ()), Choice(Action.PLAY, required=wild, pool=group, pick=pick))
        for pick, wild in _makeups(group, jokers)
    )


@lru_cache(maxsize=512)
def _sets_card_by_card(ladder: Ladder, group: Cards, jokers: Cards, jokers_take_suits: bool) -> tuple[Offer, ...]:
    return tuple(
        _exactly(reading)
        for pick, wild in _makeups(group, jokers)
        for picked in sorted(set(combinations(group, pick)))
        for reading in as_sets(ladder, picked + wild, jokers_take_suits)
    )


def _makeups(group: Cards, jokers: Cards) -> list[tuple[int, Cards]]:
    """How many natural cards go with which jokers: small sets first, and among equals those that spare the jokers."""
    makeups = [(pick, jokers[:used]) for used in range(len(jokers) + 1) for pick in range(1, len(group) + 1)]
    return sorted(makeups, key=lambda makeup: makeup[0] + len(makeup[1]))


@lru_cache(maxsize=64)
def _runs(ladder: Ladder, suited: Cards, jokers: Cards) -> tuple[Offer, ...]:
    """The runs of one suit."""
    held = set(suited)
    offers: list[Offer] = []
    for size in range(SHORTEST_RUN, len(suited) + len(jokers) + 1):
        of_size = stretches(ladder, suit_of(suited[0]), size)
        playable = [faces for faces in of_size if len(held.intersection(faces)) + len(jokers) >= size]
        if not playable:
            break
        for faces in playable:
            offers += _ways_to_play(ladder, faces, suited, jokers)
    return tuple(offers)


def _ways_to_play(ladder: Ladder, faces: Cards, suited: Cards, jokers: Cards) -> list[Offer]:
    """A joker may also stand for a card that its player holds and keeps."""
    return [
        _exactly(combine(ladder, picked + jokers[:used], tuple(face for face in faces if face not in picked)))
        for used in range(len(jokers) + 1)
        for picked in combinations([face for face in faces if face in suited], len(faces) - used)
    ]


def _exactly(combination: Combination) -> Offer:
    return combination, Choice(Action.PLAY, required=combination.cards, joker_as=combination.joker_as)
