"""What the rivals' plays and passes suggest about their hands.

People and bots alike tend to lead a weak rank, follow as cheaply as they can and keep sets whole. A hand with which a
rival would have broken those habits is less likely, but never ruled out.
"""

from collections.abc import Sequence
from typing import Final, TypeAlias

from president_engine.bots.hand import shape_of
from president_engine.bots.order import JOKER_RUNG, order_for
from president_engine.bots.trick import Trick
from president_engine.events import CardsPlayed, Event, Passed, PhaseStarted, RankOrderReversed, SuitsLocked, TrickEnded
from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import JOKER_RANK, rank_of
from president_engine.rules import TOP
from president_engine.state import Phase, Play
from president_engine.views import View

Tells: TypeAlias = list[list[list[float]]]
"""By player number, rank and count: how well it fits their moves that the player now holds so many of that rank."""

_COUNTS: Final = range(9)
_HIGH: Final = 11  # From this rung up, cards are often held back or split.

# How much of its likelihood a hand keeps, if the move would have been this rare with it.
_RARE: Final = 0.1
_UNCOMMON: Final = 0.3
_COMMON: Final = 0.6
_LEAST: Final = 0.02  # A habit broken many times is no odder than one broken twice: it is that player's style.


def read_tells(view: View, events: Sequence[Event]) -> Tells:
    reader = _Reader(view)
    for event in events[events.index(PhaseStarted(Phase.SHED)) :]:
        reader.see(event)
    return reader.tells


class _Reader:
    def __init__(self, view: View) -> None:
        self.rules = view.rules
        self.tells = [[[1.0] * len(_COUNTS) for _ in range(JOKER_RANK + 1)] for _ in range(len(view.players) + 1)]
        self.trick = Trick(order_for(view.rules, False))
        self.on_top: Player = NOBODY

    def see(self, event: Event) -> None:
        match event:
            case CardsPlayed():
                self._see_play(event.play)
            case Passed() if event.player != self.on_top:
                self._see_neglect(event.player, JOKER_RUNG)
            case SuitsLocked():
                self.trick.lock = self.trick.suits
            case RankOrderReversed():
                self.trick.reverse()
            case TrickEnded():
                self.trick = Trick(order_for(self.rules, event.reversed))

    def _see_play(self, play: Play) -> None:
        trick = self.trick
        shape = rung, _, _, _, is_run = shape_of(play.cards, play.joker_as, trick.order)
        ordinary = not is_run and not self._is_precious(rung)
        if ordinary and trick.size:
            self._see_neglect(play.player, rung)
        elif ordinary:
            for lower in range(rung):
                self._doubt(play.player, lower, _COUNTS[1:4], _UNCOMMON)
        for card in play.cards:
            fits = self.tells[play.player][rank_of(card)]
            fits.append(fits.pop(0))
        if ordinary and not trick.lock:
            self._doubt(play.player, rung, _COUNTS[1:], _RARE)
        trick.cover(shape)
        self.on_top = play.player

    def _see_neglect(self, player: Player, below: int) -> None:
        """The player could have followed with a set on any rung below this one, and did not."""
        trick = self.trick
        if trick.lock:
            return
        enough = _COUNTS[trick.size :]
        for rung in range(below):
            if not trick.beaten_by >> rung & 1:
                continue
            if self._is_precious(rung) or trick.size > 2:
                self._doubt(player, rung, enough, _UNCOMMON if rung < TOP and trick.size == 1 else _COMMON)
            else:
                self._doubt(player, rung, enough[:1] if trick.order.exact else enough, _RARE)

    def _is_precious(self, rung: int) -> bool:
        return rung >= _HIGH or bool(self.trick.order.clearing >> rung & 1)

    def _doubt(self, player: Player, rung: int, counts: range, weight: float) -> None:
        if self.rules.runs:
            weight = max(weight, _UNCOMMON)  # A card that is kept for a run looks like a broken habit.
        fits = self.tells[player][self.trick.order.ranks[rung]]
        for count in counts:
            fits[count] = max(fits[count] * weight, _LEAST)
