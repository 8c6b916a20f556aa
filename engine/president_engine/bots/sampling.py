"""Samples the hidden hands, consistently with what one player has seen."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Final

from president_engine.bots.budget import Budget
from president_engine.bots.likelihoods import Likelihoods, infer_likelihoods
from president_engine.bots.memory import CardKnowledge, TrackedCard
from president_engine.events import Event
from president_engine.moves import NOBODY
from president_engine.playing_cards import JOKER, Card, rank_of
from president_engine.views import View

_BURN_IN_SWEEPS: Final = 20  # Run before the first sample, so that the initial assignment doesn't bias it.
_SWEEPS_PER_SAMPLE: Final = 4  # With fewer, a short search sees much the same deal each time.
_MAX_SAMPLES: Final = 2000  # More samples would barely improve a search.


def sample_deals(
    view: View, events: Sequence[Event], knowledge: CardKnowledge, rng: Random, budget: Budget
) -> Iterator[list[list[Card]]]:
    """Yields possible hands, indexed by player number, the likelier ones more often. Yields nothing if none fit.

    Each sample comes from the one before by swapping hidden cards at random (the Metropolis algorithm).
    """
    tracked_cards, may_have_left = knowledge
    sizes = [0, *(0 if player.place or player.number == view.viewer else player.card_count for player in view.players)]
    sizes[0] = len(tracked_cards) - sum(sizes)
    holders = _initial_holders(tracked_cards, sizes)
    if holders is None:
        return
    sampler = _Sampler(tracked_cards, holders, may_have_left, infer_likelihoods(view, events))
    sampler.shuffle(_BURN_IN_SWEEPS, rng)
    for _ in range(_MAX_SAMPLES):
        budget.step()
        sampler.shuffle(_SWEEPS_PER_SAMPLE, rng)
        if min(sampler.may_still_leave) < 0:
            continue
        hands: list[list[Card]] = [[] for _ in sizes]
        for tracked, holder in zip(tracked_cards, holders, strict=True):
            hands[holder].append(tracked.card)
        hands[view.viewer] += view.hand
        # A player with nothing but jokers that cannot be played would be out already.
        if view.rules.lone_jokers or not any(hand and min(hand) == JOKER for hand in hands[1:]):
            yield hands


def _initial_holders(tracked_cards: list[TrackedCard], sizes: list[int]) -> list[int] | None:
    """Assigns each card to a possible holder, or returns None if it can't (bipartite matching by augmenting paths)."""
    hands: list[list[int]] = [[] for _ in sizes]
    holders = [0] * len(tracked_cards)

    def assign(index: int, tried: set[int]) -> bool:
        odds = tracked_cards[index].odds
        options = [holder for holder, odd in enumerate(odds) if odd and holder not in tried]
        tried.update(options)
        for holder in sorted(options, key=lambda holder: (len(hands[holder]) >= sizes[holder], -odds[holder])):
            hand = hands[holder]
            if len(hand) >= sizes[holder]:
                evicted = next((other for other in hand if assign(other, tried)), None)
                if evicted is None:
                    continue
                hand.remove(evicted)
            hand.append(index)
            holders[index] = holder
            return True
        return False

    return holders if sizes[0] >= 0 and all(assign(index, set()) for index in range(len(tracked_cards))) else None


class _Sampler:
    def __init__(
        self, tracked_cards: list[TrackedCard], holders: list[int], may_have_left: list[int], likelihoods: Likelihoods
    ) -> None:
        self.holders = holders
        self.gains = [[[more / fewer for fewer, more in pairwise(each)] for each in ranks] for ranks in likelihoods]
        """Indexed as `likelihoods` are: the factor by which one more card changes the likelihood."""
        self.counts = [[0] * len(ranks) for ranks in likelihoods]
        self.may_still_leave = may_have_left[:]
        self.may_still_leave[NOBODY] = len(tracked_cards)  # A card that was never seen may be anywhere.
        self.uncertain = []
        for index, (tracked, holder) in enumerate(zip(tracked_cards, holders, strict=True)):
            self.counts[holder][rank_of(tracked.card)] += 1
            self.may_still_leave[tracked.last_seen_with] -= holder != tracked.last_seen_with
            if sum(map(bool, tracked.odds)) > 1:
                self.uncertain.append((index, rank_of(tracked.card), tracked.odds, tracked.last_seen_with))

    def shuffle(self, sweeps: int, rng: Random) -> None:
        """A sweep proposes a swap for each card whose holder is uncertain, and accepts it by the Metropolis rule."""
        holders, counts, gains, cards = self.holders, self.counts, self.gains, self.uncertain * sweeps
        pairs = zip(cards, rng.choices(cards, k=len(cards)), strict=True)
        for (one, rank, odds, seen_with), (other, other_rank, other_odds, other_seen_with) in pairs:
            here, there = holders[one], holders[other]
            if here == there:
                continue
            before, after = odds[here] * other_odds[there], odds[there] * other_odds[here]
            counts_here, counts_there = counts[here], counts[there]
            if rank != other_rank:
                gains_here, gains_there = gains[here], gains[there]
                before *= (
                    gains_here[rank][counts_here[rank] - 1] * gains_there[other_rank][counts_there[other_rank] - 1]
                )
                after *= gains_there[rank][counts_there[rank]] * gains_here[other_rank][counts_here[other_rank]]
            if rng.random() * before < after and (
                seen_with == other_seen_with or self._record_swap(seen_with, other_seen_with, here, there)
            ):
                holders[one], holders[other] = there, here
                counts_here[rank] -= 1
                counts_here[other_rank] += 1
                counts_there[rank] += 1
                counts_there[other_rank] -= 1

    def _record_swap(self, seen_with: int, other_seen_with: int, here: int, there: int) -> bool:
        """Updates `may_still_leave` for a swap of two cards that were last seen in different hands.

        Returns False, and changes nothing, if more cards would have left either hand than the events allow.
        """
        leaves = (seen_with == here) - (seen_with == there)
        other_leaves = (other_seen_with == there) - (other_seen_with == here)
        allowed = self.may_still_leave
        if leaves > max(allowed[seen_with], 0) or other_leaves > max(allowed[other_seen_with], 0):
            return False
        allowed[seen_with] -= leaves
        allowed[other_seen_with] -= other_leaves
        return True
