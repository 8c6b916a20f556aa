"""What the rivals' plays and passes suggest about their hands.

People and bots alike tend to lead their weakest rank, follow as cheaply as they can and keep sets whole. A hand with
which a rival would have broken those habits is less likely, but never ruled out.
"""

from collections.abc import Sequence
from typing import Final

from president_engine.bots.hand import Shape, shape_of
from president_engine.bots.order import JOKER_RUNG, TOP, order_for
from president_engine.bots.trick import Trick
from president_engine.events import CardsPlayed, Event, Passed, PhaseStarted, RankOrderReversed, SuitsLocked, TrickEnded
from president_engine.state import Phase, Player
from president_engine.view import View

Tells = list[list[list[float]]]
"""By player, rank and count: how well it fits their moves that the player now holds so many of that rank."""

_COUNTS: Final = range(9)
_HIGH: Final = 10  # From this rung up, cards are often held back or split.
_ODD = 0.1
_UNUSUAL = 0.6


def read_tells(view: View, events: Sequence[Event]) -> Tells:
    reader = _Reader(view)
    trick = Trick(order_for(view.rules, False))
    shedding = False
    for event in events:
        match event:
            case PhaseStarted():
                shedding = event.phase is Phase.SHED
            case CardsPlayed(play=play) if shedding:
                shape = shape_of(play.cards, play.joker_as, trick.order)
                reader.see_play(play.player, shape, trick, play.cards)
                trick.cover(shape)
            case Passed():
                reader.see_neglect(event.player, TOP + 1, trick)
            case SuitsLocked():
                trick.lock = trick.suits
            case RankOrderReversed():
                trick.reverse()
            case TrickEnded():
                trick = Trick(order_for(view.rules, event.reversed))
    return reader.tells


class _Reader:
    def __init__(self, view: View) -> None:
        self.tells = [[[1.0] * len(_COUNTS) for _ in range(JOKER_RUNG + 1)] for _ in range(len(view.players) + 1)]
        self.sizes = {}
        # A card that belongs to a run looks like a card held back.
        self.odd = _ODD * (2.5 if view.rules.runs else 1)

    def see_play(self, player: Player, shape: Shape, trick: Trick, cards) -> None:
        rung, _, _, _, is_run = shape
        if not is_run and rung < _HIGH:
            if trick.size:
                self.see_neglect(player, rung, trick)
            elif not trick.order.clearing >> rung & 1:
                for lower in range(rung):
                    self._doubt(player, trick.order.ranks[lower], range(1, 4), 2 * self.odd)
        elif not is_run and trick.size and rung < TOP:
            self.see_neglect(player, rung, trick)
        for card in cards:
            fits = self.tells[player][card >> 2]
            fits[:] = (*fits[1:], fits[-1])
        if not is_run and rung < _HIGH and not trick.lock and not trick.order.clearing >> rung & 1:
            self._doubt(player, trick.order.ranks[rung], _COUNTS[1:], self.odd)

    def see_neglect(self, player: Player, up_to: int, trick: Trick) -> None:
        """The player made no use of the rungs from the top play up to this one."""
        if trick.is_run or trick.lock:
            return
        order = trick.order
        for rung in range(trick.rung + order.step, up_to):
            counts = range(trick.size, trick.size + 1) if order.exact and rung < _HIGH else _COUNTS[trick.size :]
            held_back = (
                rung == TOP or (rung >= _HIGH and trick.size > 1) or trick.size > 2 or order.clearing >> rung & 1
            )
            self._doubt(
                player, order.ranks[rung], counts, _UNUSUAL if held_back else self.odd * (1 + 2 * (rung >= _HIGH))
            )

    def _doubt(self, player: Player, rank: int, counts: range, weight: float) -> None:
        fits = self.tells[player][rank]
        for count in counts:
            # One habit broken twice is little odder than one broken once.
            fits[count] = max(fits[count] * weight, 0.02)
