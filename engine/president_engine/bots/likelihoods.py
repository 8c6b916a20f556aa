"""Opponent modelling: what the rivals' plays and passes suggest about their hands.

People and bots alike tend to lead a weak rank, follow as cheaply as they can and keep sets whole. A hand with which a
rival would have broken those habits is less likely, but never ruled out.
"""

from collections.abc import Sequence
from itertools import dropwhile
from typing import Final, TypeAlias

from president_engine.bots.order import Order, order_in
from president_engine.events import CardsPlayed, Event, Passed, Phase, PhaseStarted, TrickEnded
from president_engine.kernel.combinations import combine
from president_engine.kernel.trick import after_play, new_trick, next_trick
from president_engine.moves import NOBODY, Play, Player
from president_engine.playing_cards import JOKER_RANK, rank_of
from president_engine.rules import TOP
from president_engine.views import View

Likelihoods: TypeAlias = list[list[list[float]]]
"""Indexed [player][rank][count]: the likelihood of the player's moves if they now hold `count` cards of `rank`."""

_COUNTS: Final = range(9)
_HIGH: Final = 11  # From this strength up, cards are often held back or split.

# Factors for a hand's likelihood, by how often a player with that hand would make the observed move. They are milder
# than those frequencies, because one player's moves are not independent, and because the sampler would get stuck.
_RARE: Final = 0.25
_UNCOMMON: Final = 0.45
_COMMON: Final = 0.7
_MIN_LIKELIHOOD: Final = 0.08  # A floor, since a player who often breaks a habit may just play differently.


def infer_likelihoods(view: View, events: Sequence[Event]) -> Likelihoods:
    inference = _Inference(view)
    for event in dropwhile(lambda event: event != PhaseStarted(Phase.SHED), events):
        inference.see(event)
    return inference.likelihoods


class _Inference:
    def __init__(self, view: View) -> None:
        self.rules = view.rules
        self.likelihoods = [[[1.0] * len(_COUNTS) for _ in range(JOKER_RANK + 1)] for _ in range(len(view.players) + 1)]
        self.order: Order = order_in(new_trick(view.rules, False))
        self.on_top: Player = NOBODY

    def see(self, event: Event) -> None:
        match event:
            case CardsPlayed():
                self._see_play(event.play)
            case Passed() if event.player != self.on_top:
                self._see_declined(event.player, TOP + 1)
            case TrickEnded():
                self.order = order_in(next_trick(self.order.trick))

    def _see_play(self, play: Play) -> None:
        trick, combination = self.order.trick, combine(self.rules.ladder, play.cards, play.joker_as)
        strength = self.order.strength(combination.low)
        ordinary = not combination.is_run and not self._is_worth_saving(strength)
        if ordinary and trick.top:
            self._see_declined(play.player, strength)
        elif ordinary:
            for lower in range(strength):
                self._penalize(play.player, lower, _COUNTS[1:4], _UNCOMMON)
        for card in play.cards:
            by_count = self.likelihoods[play.player][rank_of(card)]
            by_count.append(by_count.pop(0))
        if ordinary and not trick.locked_suits:
            self._penalize(play.player, strength, _COUNTS[1:], _RARE)
        self.order = order_in(after_play(trick, combination))
        self.on_top = play.player

    def _see_declined(self, player: Player, below: int) -> None:
        """Penalizes the sets weaker than `below` that could have followed, since the player played none of them."""
        order = self.order
        if order.trick.locked_suits:
            return
        enough = _COUNTS[order.size :]
        for strength in range(below):
            if not order.beaten_by & order.rank_at(strength):
                continue
            if self._is_worth_saving(strength) or order.size > 2:
                self._penalize(player, strength, enough, _UNCOMMON if strength < TOP and order.size == 1 else _COMMON)
            else:
                self._penalize(player, strength, enough[:1] if order.is_exact else enough, _RARE)

    def _is_worth_saving(self, strength: int) -> bool:
        return strength >= _HIGH or bool(self.order.clearing & self.order.rank_at(strength))

    def _penalize(self, player: Player, strength: int, counts: range, weight: float) -> None:
        if self.rules.runs:
            weight = max(weight, _UNCOMMON)  # A card that is kept for a run looks like a broken habit.
        by_count = self.likelihoods[player][self.rules.ladder.ranks[self.order.strength(strength)]]
        for count in counts:
            by_count[count] = max(by_count[count] * weight, _MIN_LIKELIHOOD)
