"""Opponent modelling: what the rivals' plays and passes suggest about their hands.

People and bots alike tend to lead a weak rank, follow as cheaply as they can and keep sets whole. A hand with which a
rival would have broken those habits is less likely, but never ruled out.
"""

from collections.abc import Sequence
from typing import Final, TypeAlias

from president_engine.bots.hand import shape_of
from president_engine.bots.order import JOKER_STRENGTH, order_for
from president_engine.bots.trick import Trick
from president_engine.events import CardsPlayed, Event, Passed, PhaseStarted, RankOrderReversed, SuitsLocked, TrickEnded
from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import JOKER_RANK, rank_of
from president_engine.rules import TOP
from president_engine.state import Phase, Play
from president_engine.views import View

Likelihoods: TypeAlias = list[list[list[float]]]
"""Indexed [player][rank][count]: the likelihood of the player's moves if they now hold `count` cards of `rank`."""

_COUNTS: Final = range(9)
_HIGH: Final = 11  # From this strength up, cards are often held back or split.

# Factors for a hand's likelihood, by how often a player with that hand would make the observed move.
_RARE: Final = 0.1
_UNCOMMON: Final = 0.3
_COMMON: Final = 0.6
_MIN_LIKELIHOOD: Final = 0.02  # A floor, since a player who often breaks a habit may just play differently.


def infer_likelihoods(view: View, events: Sequence[Event]) -> Likelihoods:
    inference = _Inference(view)
    for event in events[events.index(PhaseStarted(Phase.SHED)) :]:
        inference.see(event)
    return inference.likelihoods


class _Inference:
    def __init__(self, view: View) -> None:
        self.rules = view.rules
        self.likelihoods = [[[1.0] * len(_COUNTS) for _ in range(JOKER_RANK + 1)] for _ in range(len(view.players) + 1)]
        self.trick = Trick(order_for(view.rules, False))
        self.on_top: Player = NOBODY

    def see(self, event: Event) -> None:
        match event:
            case CardsPlayed():
                self._see_play(event.play)
            case Passed() if event.player != self.on_top:
                self._see_declined(event.player, JOKER_STRENGTH)
            case SuitsLocked():
                self.trick.lock = self.trick.suits
            case RankOrderReversed():
                self.trick.reverse()
            case TrickEnded():
                self.trick = Trick(order_for(self.rules, event.reversed))

    def _see_play(self, play: Play) -> None:
        trick = self.trick
        shape = strength, _, _, _, is_run = shape_of(play.cards, play.joker_as, trick.order)
        ordinary = not is_run and not self._is_worth_saving(strength)
        if ordinary and trick.size:
            self._see_declined(play.player, strength)
        elif ordinary:
            for lower in range(strength):
                self._penalize(play.player, lower, _COUNTS[1:4], _UNCOMMON)
        for card in play.cards:
            by_count = self.likelihoods[play.player][rank_of(card)]
            by_count.append(by_count.pop(0))
        if ordinary and not trick.lock:
            self._penalize(play.player, strength, _COUNTS[1:], _RARE)
        trick.add_play(shape)
        self.on_top = play.player

    def _see_declined(self, player: Player, below: int) -> None:
        """Penalizes the sets weaker than `below` that could have followed, since the player played none of them."""
        trick = self.trick
        if trick.lock:
            return
        enough = _COUNTS[trick.size :]
        for strength in range(below):
            if not trick.beaten_by >> strength & 1:
                continue
            if self._is_worth_saving(strength) or trick.size > 2:
                self._penalize(player, strength, enough, _UNCOMMON if strength < TOP and trick.size == 1 else _COMMON)
            else:
                self._penalize(player, strength, enough[:1] if trick.order.exact else enough, _RARE)

    def _is_worth_saving(self, strength: int) -> bool:
        return strength >= _HIGH or bool(self.trick.order.clearing >> strength & 1)

    def _penalize(self, player: Player, strength: int, counts: range, weight: float) -> None:
        if self.rules.runs:
            weight = max(weight, _UNCOMMON)  # A card that is kept for a run looks like a broken habit.
        by_count = self.likelihoods[player][self.trick.order.ranks[strength]]
        for count in counts:
            by_count[count] = max(by_count[count] * weight, _MIN_LIKELIHOOD)
