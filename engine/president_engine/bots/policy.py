"""Chooses moves by the search bot's networks alone, with no playouts."""

from collections.abc import Sequence
from functools import cache

from president_engine.bots import collecting_inputs
from president_engine.bots.network import Network
from president_engine.bots.outlook import after, outlook
from president_engine.bots.weights import collecting, shedding
from president_engine.events import Event, PileWon
from president_engine.kernel.combinations import Combination
from president_engine.kernel.packing import Seat, size_of
from president_engine.kernel.position import Position
from president_engine.playing_cards import Card
from president_engine.views import View


@cache
def shedding_network() -> Network:
    return Network(*shedding.WEIGHTS)


@cache
def collecting_network() -> Network:
    return Network(*collecting.WEIGHTS)


def expected_place(position: Position, seat: Seat) -> float:
    seen = outlook(position, seat)
    if not seen.rivals:
        return seen.best_place
    return seen.best_place + seen.rivals * shedding_network().evaluate(seen.inputs)


def card_to_collect_with(view: View, events: Sequence[Event]) -> Card:
    shares = [share for event in events if isinstance(event, PileWon) for share in event.shares]
    taken = tuple([card for share in shares if share.player != view.viewer for card in share.cards])
    network = collecting_network()
    return min(view.hand, key=lambda card: network.evaluate(collecting_inputs.inputs_for(view, taken, card)))


class Policy:
    """Chooses one seat's moves in one search. It caches them, since sampled deals often look the same to that seat."""

    def __init__(self) -> None:
        self._known: dict[object, tuple[Combination, float]] = {}

    def best(self, position: Position, moves: list[Combination]) -> tuple[Combination, float]:
        """The best of the moves of the seat on turn, and the place to expect after it."""
        hands, seat = position.hands, position.on_turn
        seen = tuple(hands) if position.rules.collect_phase else (hands[seat], sum(hands), *map(size_of, hands))
        key = (seen, position.trick, position.on_top, position.passed, position.skipped, position.places)
        if (known := self._known.get(key)) is None:
            places = [expected_place(after(position, move), seat) for move in moves]
            known = self._known[key] = moves[places.index(min(places))], min(places)
        return known
