"""Deals that fit what one player has seen."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Final

from president_engine.bots.memory import Trace, recall
from president_engine.bots.tells import Tells, read_tells
from president_engine.events import Event
from president_engine.moves import NOBODY
from president_engine.playing_cards import JOKER, Card, rank_of
from president_engine.views import View

_WARM_UP: Final = 12  # Stirs before the first deal, so that the arbitrary start is forgotten.
_MOST_DEALS: Final = 2000  # More would tell a search next to nothing new.


def sample_deals(view: View, events: Sequence[Event], rng: Random) -> Iterator[list[list[Card]]]:
    """Guesses at the hands, by player number, the likelier ones more often. There are none if no deal fits.

    Each guess comes from the one before by swapping hidden cards at random (the Metropolis algorithm).
    """
    traces, strays = recall(view, events)
    sizes = [0, *(0 if player.place or player.number == view.viewer else player.card_count for player in view.players)]
    sizes[0] = len(traces) - sum(sizes)
    holders = _any_holders(traces, sizes)
    if holders is None:
        return
    deal = _Deal(traces, holders, strays, read_tells(view, events))
    for _ in range(_WARM_UP):
        deal.stir(rng)
    for _ in range(_MOST_DEALS):
        deal.stir(rng)
        if min(deal.strays_left) < 0:
            continue
        hands: list[list[Card]] = [[] for _ in sizes]
        for trace, holder in zip(traces, holders, strict=True):
            hands[holder].append(trace.card)
        hands[view.viewer] += view.hand
        # A player with nothing but jokers that cannot be played would be out already.
        if view.rules.lone_jokers or not any(hand and min(hand) == JOKER for hand in hands[1:]):
            yield hands


def _any_holders(traces: list[Trace], sizes: list[int]) -> list[int] | None:
    """Gives each card to someone who may hold it, moving earlier cards on where a hand is full."""
    hands: list[list[int]] = [[] for _ in sizes]
    holders = [0] * len(traces)

    def settle(index: int, tried: set[int]) -> bool:
        odds = traces[index].odds
        options = [holder for holder, odd in enumerate(odds) if odd and holder not in tried]
        tried.update(options)
        for holder in sorted(options, key=lambda holder: (len(hands[holder]) >= sizes[holder], -odds[holder])):
            hand = hands[holder]
            if len(hand) >= sizes[holder]:
                evicted = next((other for other in hand if settle(other, tried)), None)
                if evicted is None:
                    continue
                hand.remove(evicted)
            hand.append(index)
            holders[index] = holder
            return True
        return False

    return holders if sizes[0] >= 0 and all(settle(index, set()) for index in range(len(traces))) else None


class _Deal:
    def __init__(self, traces: list[Trace], holders: list[int], strays: list[int], tells: Tells) -> None:
        self.holders = holders
        self.tells = tells
        self.counts = [[0] * len(ranks) for ranks in tells]
        self.strays_left = strays[:]
        self.strays_left[NOBODY] = len(traces)  # A card that was never seen may be anywhere.
        self.loose = []
        for index, (trace, holder) in enumerate(zip(traces, holders, strict=True)):
            self.counts[holder][rank_of(trace.card)] += 1
            self.strays_left[trace.last_seen_with] -= holder != trace.last_seen_with
            if sum(map(bool, trace.odds)) > 1:
                self.loose.append((index, rank_of(trace.card), trace.odds, trace.last_seen_with))

    def stir(self, rng: Random) -> None:
        """Offers each card whose place is in doubt a swap with another."""
        holders, counts, tells = self.holders, self.counts, self.tells
        pairs = zip(self.loose, rng.choices(self.loose, k=len(self.loose)), strict=True)
        for (one, rank, odds, home), (other, other_rank, other_odds, other_home) in pairs:
            here, there = holders[one], holders[other]
            if here == there:
                continue
            before, after = odds[here] * other_odds[there], odds[there] * other_odds[here]
            near, far = counts[here], counts[there]
            if rank != other_rank:
                for fits, count, change in (
                    (tells[here][rank], near[rank], -1),
                    (tells[here][other_rank], near[other_rank], 1),
                    (tells[there][rank], far[rank], 1),
                    (tells[there][other_rank], far[other_rank], -1),
                ):
                    before *= fits[count]
                    after *= fits[count + change]
            if rng.random() * before < after and (home == other_home or self._stray(home, other_home, here, there)):
                holders[one], holders[other] = there, here
                near[rank] -= 1
                near[other_rank] += 1
                far[rank] += 1
                far[other_rank] -= 1

    def _stray(self, home: int, other_home: int, here: int, there: int) -> bool:
        """Counts a swap of two cards last seen in different hands, unless too many would then have left one of them."""
        leaves = (home == here) - (home == there)
        other_leaves = (other_home == there) - (other_home == here)
        if leaves > max(self.strays_left[home], 0) or other_leaves > max(self.strays_left[other_home], 0):
            return False
        self.strays_left[home] -= leaves
        self.strays_left[other_home] -= other_leaves
        return True
