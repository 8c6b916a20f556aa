"""The SEARCH bot: tries each move in many deals that fit what it has seen, and keeps the one that places best."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import sqrt
from random import Random
from typing import Final

from president_engine.bots.hand import shape_of, sort_hand
from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.order import Order
from president_engine.bots.playout import Playout, read_position
from president_engine.bots.sampling import sample_deals
from president_engine.cards import card
from president_engine.events import Event
from president_engine.moves import Move
from president_engine.state import Phase
from president_engine.view import View

_BATCH = 8  # Deals between one weeding of the moves and the next; also the least that counts as evidence.
_ENOUGH = 2000  # Deals after which the moves still in the race are as good as each other.
_DROP = 1.7  # Standard errors behind the leader at which a move leaves the race.
_OVERRULE = 0.6  # Standard errors by which a move must beat the heuristic's.
_SPADE_THREE: Final = card("3S")


def search_move(view: View, events: Sequence[Event], rng: Random, keep_going: Callable[[], bool]) -> Move:
    """The best move found before `keep_going()` turns false; it is asked before every playout.

    `events` are this deal's, as the viewer saw them. Outside shedding, and when it has too little evidence for any
    other, the move is the heuristic's.
    """
    usual = heuristic_move(view)
    if view.phase is not Phase.SHED:
        return usual
    position = read_position(view, events)
    order = position.trick.order
    race = [_Candidate(move, view, order) for move in _distinct_moves(view, usual)]
    if len(race) == 1 or not keep_going():
        return usual
    favourite = race[0]
    seat = view.seating.index(view.viewer)
    rivals = (*view.seating[seat + 1 :], *view.seating[:seat])
    for count, deal in enumerate(sample_deals(view, events, rng), 1):
        hands = [sort_hand(deal[rival], order) for rival in rivals]
        # Every move meets the same deals, so that luck cancels out of their differences.
        if view.rules.lone_jokers or not any(0 < hand.count == hand.jokers for hand in hands):
            for candidate in race:
                if not keep_going():
                    return _verdict(race, favourite)
                playout = Playout(position, [hand.copy() for hand in (candidate.rest, *hands)])
                playout.move(candidate.shape)
                candidate.places.append(playout.place())
            if len(favourite.places) % _BATCH == 0:
                race = _weed(race, favourite)
        if len(race) == 1 or count == _ENOUGH or _settled(race, favourite) or not keep_going():
            break
    return _verdict(race, favourite)


class _Candidate:
    def __init__(self, move: Move, view: View, order: Order) -> None:
        rest = list(view.hand)
        for played in move.cards:
            rest.remove(played)
        self.move = move
        self.shape = shape_of(move.cards, move.joker_as, order) if move.cards else None
        self.rest = sort_hand(rest, order)
        self.places: list[int] = []

    def lag(self, other: "_Candidate") -> float:
        """By how many standard errors this move has placed worse than the other."""
        gaps = [mine - theirs for mine, theirs in zip(self.places, other.places, strict=False)]
        total = sum(gaps)
        # The added 1 keeps a few unanimous deals from looking like certainty.
        return total / sqrt(sum(gap * gap for gap in gaps) - total * total / len(gaps) + 1)


def _distinct_moves(view: View, usual: Move) -> Iterator[Move]:
    """The usual move, then the others, leaving out those that differ only in suits that do not matter."""
    rules = view.rules
    suits_matter = rules.suit_lock or rules.runs
    moves = [usual]
    for choice in view.choices:
        picks = combinations(choice.pool, choice.pick) if suits_matter else [choice.pool[: choice.pick]]
        moves += (Move(choice.action, choice.required + picked, choice.joker_as) for picked in picks)
    seen = set()
    for move in moves:
        key = (tuple(sorted(played if suits_matter else played >> 2 for played in move.cards)), move.joker_as)
        if key not in seen:
            seen.add(key)
            yield move


def _weed(race: list[_Candidate], favourite: _Candidate) -> list[_Candidate]:
    leader = min(race, key=lambda candidate: sum(candidate.places))
    return [candidate for candidate in race if candidate is favourite or candidate.lag(leader) < _DROP]


def _settled(race: list[_Candidate], favourite: _Candidate) -> bool:
    count = len(favourite.places)
    if count % _BATCH or not count:
        return False
    if len(race) == 2 and favourite.lag(race[1]) > 3:
        return True
    return count >= 48 and all(candidate.places == favourite.places for candidate in race)


def _verdict(race: list[_Candidate], favourite: _Candidate) -> Move:
    count = len(race[-1].places)
    if count < _BATCH:
        return favourite.move
    best = min(race, key=lambda candidate: sum(candidate.places[:count]))
    return best.move if favourite.lag(best) > _OVERRULE else favourite.move
