"""Deals that fit what one player has seen."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Final

from president_engine.bots.memory import Trace, recall
from president_engine.bots.tells import Tells, read_tells
from president_engine.cards import JOKER, Card, rank_of
from president_engine.events import Event
from president_engine.view import View

_WARM_UP: Final = 12  # Stirs before the first deal, so that the arbitrary start is forgotten.
_MOST_DEALS: Final = 2000  # More would tell a search next to nothing new.


def sample_deals(view: View, events: Sequence[Event], rng: Random) -> Iterator[list[list[Card]]]:
    """Guesses at the hands, by player number, the likelier ones more often. There are none if no deal fits.

    Each guess comes from the one before by swapping hidden cards at random (the Metropolis algorithm).
    """
    traces = recall(view, events)
    sizes = [0, *(0 if player.place or player.number == view.viewer else player.card_count for player in view.players)]
    sizes[0] = len(traces) - sum(sizes)
    holders = _any_holders(traces, sizes)
    if holders is None:
        return
    deal = _Deal(traces, holders, read_tells(view, events))
    for _ in range(_WARM_UP):
        deal.stir(rng)
    for _ in range(_MOST_DEALS):
        deal.stir(rng)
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
    def __init__(self, traces: list[Trace], holders: list[int], tells: Tells) -> None:
        self.holders = holders
        self.tells = tells
        self.counts = [[0] * len(ranks) for ranks in tells]
        for trace, holder in zip(traces, holders, strict=True):
            self.counts[holder][rank_of(trace.card)] += 1
        self.loose = [
            (index, rank_of(card), odds) for index, (card, odds) in enumerate(traces) if odds.count(0) < len(odds) - 1
        ]

    def stir(self, rng: Random) -> None:
        """Offers each card whose place is in doubt a swap with another."""
        holders, counts, tells, loose = self.holders, self.counts, self.tells, self.loose
        partners = rng.choices(loose, k=len(loose))
        for (one, rank, odds), (other, other_rank, other_odds) in zip(loose, partners, strict=True):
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
            if rng.random() * before < after:
                holders[one], holders[other] = there, here
                near[rank] -= 1
                near[other_rank] += 1
                far[rank] += 1
                far[other_rank] -= 1
