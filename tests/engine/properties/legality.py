"""What may be played while shedding, by brute force. It shares no logic with the engine."""

from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, combinations_with_replacement, takewhile
from typing import NamedTuple

from president_engine.playing_cards import JOKER, NATURAL_CARDS, card, card_name
from president_engine.rules import Completion, FollowCount, FollowRank, RankOrder, Rules

RANK = {each: card_name(each)[:-1] for each in NATURAL_CARDS} | {JOKER: "JK"}
SUIT = {each: card_name(each)[-1] for each in NATURAL_CARDS}
ORDERS = {
    RankOrder.TWO_HIGH: ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"),
    RankOrder.ACE_HIGH: ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"),
}


class Reading(NamedTuple):
    """What some cards count as. `ranks` has one entry for a set. `suits` is empty where suits cannot matter."""

    cards: tuple
    ranks: tuple
    suits: frozenset

    @property
    def is_run(self):
        return len(self.ranks) > 1

    def is_set_of(self, rank):
        return self.ranks == (rank,)

    def is_single(self, rank):
        return len(self.cards) == 1 and self.is_set_of(rank)


def height(rules, rank):
    return 99 if rank == "JK" else ORDERS[rules.rank_order].index(rank)


def subsets(cards):
    """Every distinct selection of one or more cards."""
    return {each for size in range(1, len(cards) + 1) for each in combinations(sorted(cards), size)}


def candidates(rules, hand):
    """Every selection that is all of one rank or, with runs, of one suit, jokers aside. Nothing else can be a play."""
    groups = {}
    for each in hand:
        if each != JOKER:
            groups.setdefault(RANK[each], []).append(each)
            if rules.runs:
                groups.setdefault(SUIT[each], []).append(each)
    jokers = [JOKER] * hand.count(JOKER)
    return set().union(subsets(jokers), *(subsets(group + jokers) for group in groups.values()))


def readings(rules, cards, joker_as=()):
    """Every set or run that the cards can count as. With `joker_as` there is one at most."""
    found = _readings(rules.rank_order, rules.runs, rules.suit_lock, tuple(sorted(cards)), tuple(sorted(joker_as)))
    return [each for each in found if rules.lone_jokers or not each.is_set_of("JK")]


@cache
def _readings(rank_order, runs, suit_lock, cards, joker_as):
    naturals = [each for each in cards if each != JOKER]
    jokers = len(cards) - len(naturals)
    if not naturals:
        return [Reading(cards, ("JK",), frozenset())] if cards else []
    kin = [each for each in NATURAL_CARDS if RANK[each] == RANK[naturals[0]] or SUIT[each] == SUIT[naturals[0]]]
    found = set()
    for stand_ins in [joker_as] if joker_as else combinations_with_replacement(kin, jokers):
        whole = [*naturals, *stand_ins]
        ranks = tuple(sorted((RANK[each] for each in whole), key=ORDERS[rank_order].index))
        suits = frozenset(SUIT[each] for each in whole)
        if len(set(ranks)) == 1 and (not suit_lock or len(suits) == min(4, len(whole))):
            found.add(Reading(cards, ranks[:1], suits if suit_lock else frozenset()))
        lowest = ORDERS[rank_order].index(ranks[0])
        if runs and len(whole) >= 3 and len(suits) == 1 and ranks == ORDERS[rank_order][lowest : lowest + len(whole)]:
            found.add(Reading(cards, ranks, suits if suit_lock else frozenset()))
    return found


@dataclass
class Trick:
    """The table while shedding."""

    rules: Rules
    revolution: bool = False
    due_card: int | None = None
    plays: list = field(default_factory=list)
    locked_suits: frozenset = frozenset()

    @property
    def reversed(self):
        flips = sum(play.is_set_of("J") for play in self.plays) if self.rules.jack_reverses else 0
        return (self.revolution + flips) % 2 == 1

    def strengths(self, play):
        """One for each of the play's ranks: the greater wins, whichever way the order runs."""
        sign = -1 if self.reversed and not play.is_set_of("JK") else 1
        return [sign * height(self.rules, rank) for rank in play.ranks]

    def legal_plays(self, hand):
        every_reading = (each for cards in candidates(self.rules, hand) for each in readings(self.rules, cards))
        return set(filter(self.allows, every_reading))

    def meanings(self, cards, joker_as):
        """The legal readings that a move can mean. There are several only when it leaves a joker's suit open."""
        legal = list(filter(self.allows, readings(self.rules, cards, joker_as)))
        sets = [each for each in legal if not each.is_run]
        return sets or sorted(legal, key=self.strengths)[-1:]

    def allows(self, play):
        rules = self.rules
        if not play.is_run and 0 < rules.set_limit < len(play.cards):
            return False
        if not self.plays:
            return self.due_card is None or self.due_card in play.cards
        if self.is_clearing_two(play) or self.is_spade_three_on_joker(play) or self.is_completion(play):
            return True
        if self.locked_suits and play.suits != self.locked_suits and not play.is_set_of("JK"):
            return False
        top = self.plays[-1]
        extra_cards = len(play.cards) - len(top.cards)
        if play.is_run != top.is_run or extra_cards < 0 or (extra_cards and rules.follow_count is FollowCount.EXACT):
            return False
        if extra_cards and rules.follow_count is FollowCount.MORE_WINS:
            return True
        if not play.is_run and play.ranks == top.ranks:
            return rules.follow_rank is not FollowRank.HIGHER
        return min(self.strengths(play)) > max(self.strengths(top))

    def cards_on_top_like(self, play):
        return sum(len(each.cards) for each in takewhile(lambda each: each.ranks == play.ranks, reversed(self.plays)))

    def is_completion(self, play):
        is_natural_set = not play.is_run and JOKER not in play.cards
        makes_four = 0 < self.cards_on_top_like(play) == 4 - len(play.cards)
        return self.rules.completion is not Completion.OFF and is_natural_set and makes_four

    def is_clearing_two(self, play):
        return self.rules.two_clears and play.is_single("2")

    def is_spade_three_on_joker(self, play):
        on_joker = bool(self.plays) and self.plays[-1].is_single("JK")
        return self.rules.spade_three_beats_joker and on_joker and play.cards == (card("3S"),)
