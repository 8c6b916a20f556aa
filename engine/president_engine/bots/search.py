"""The SEARCH bot: determinized Monte Carlo. It plays each move out in sampled deals, and picks the best mean place."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from math import sqrt
from random import Random
from typing import Final

from president_engine.bots.hand import shape_of, sort_hand
from president_engine.bots.heuristic import heuristic_move
from president_engine.bots.order import Order
from president_engine.bots.playout import Playout, read_position
from president_engine.bots.sampling import sample_deals
from president_engine.events import DealStarted, Event, seen_by
from president_engine.moves import Move
from president_engine.playing_cards import rank_of, without
from president_engine.state import Phase
from president_engine.views import View

_PRUNE_INTERVAL: Final = 8  # Prune the candidates every N sampled deals. Fewer deals never overrule the heuristic.
_DEALS_FOR_TIE: Final = 48  # Stop after N deals if all the candidates have placed the same in every one.

# Thresholds, in standard errors of the difference between two moves' places.
_Z_TO_OVERRULE: Final = 0.6
_Z_TO_PRUNE: Final = 1.7
_Z_TO_STOP: Final = 3.0


def search_move(view: View, events: Sequence[Event], rng: Random, keep_going: Callable[[], bool]) -> Move:
    """Returns the best move found before `keep_going()` returns False or one move is clearly best.

    `keep_going` is called before every playout. `events` are this deal's, from its `DealStarted` on. The viewer must
    be on turn, which is not checked. It returns the heuristic's move outside shedding, if `events` has no
    `DealStarted`, or if there is too little evidence for another move.

    >>> deal = ScriptedDeal((cards("3C 3H"), cards("4C 5C"), cards("4D 5D")))
    >>> state, events = new_game(Setup(Rules(), 3, 1, (deal,)))
    >>> budget = iter([True] * 100)
    >>> card_names(search_move(view(state, 1), events, Random(1), lambda: next(budget, False)).cards)
    ['3C', '3H']
    """
    baseline = heuristic_move(view)
    if view.phase is not Phase.SHED or len(moves := _distinct_moves(view, baseline)) == 1 or not keep_going():
        return baseline
    starts = [index for index, event in enumerate(events) if isinstance(event, DealStarted)]
    if not starts:
        return baseline
    seen = [seen_by(event, view.viewer) for event in events[starts[-1] :]]

    position = read_position(view, seen)
    order = position.trick.order
    race = _Race([_Candidate(move, view, order) for move in moves])
    for deal in sample_deals(view, seen, rng):
        rivals = [sort_hand(deal[rival], order) for rival in position.players[1:]]
        # Every move is played out on the same deals (common random numbers), so that luck cancels out.
        for candidate in race.candidates:
            if not keep_going():
                return race.winner()
            playout = Playout(position, [hand.copy() for hand in (candidate.rest, *rivals)])
            playout.move(candidate.shape)
            candidate.places.append(playout.place())
        if race.deal_count % _PRUNE_INTERVAL == 0:
            race.prune()
            if race.is_decided():
                break
    return race.winner()


def _distinct_moves(view: View, baseline: Move) -> list[Move]:
    """The legal moves, `baseline` first, without duplicates that differ only in suits that do not matter."""
    suits_matter = view.rules.suit_lock or view.rules.runs
    moves: dict[object, Move] = {}
    for move in (baseline, *_legal_moves(view, every_suit=suits_matter)):
        faces = sorted(move.cards if suits_matter else map(rank_of, move.cards))
        moves.setdefault((tuple(faces), move.joker_as), move)
    return list(moves.values())


def _legal_moves(view: View, *, every_suit: bool) -> Iterator[Move]:
    for choice in view.choices:
        for picked in islice(combinations(choice.pool, choice.pick), None if every_suit else 1):
            yield Move(choice.action, choice.required + picked, choice.joker_as)


class _Candidate:
    def __init__(self, move: Move, view: View, order: Order) -> None:
        self.move = move
        self.shape = shape_of(move.cards, move.joker_as, order) if move.cards else None
        self.rest = sort_hand(without(view.hand, move.cards), order)
        self.places: list[int] = []

    def z_score(self, other: "_Candidate") -> float:
        """By how many standard errors this move has placed worse than `other`, over the deals played with both."""
        gaps = [mine - theirs for mine, theirs in zip(self.places, other.places, strict=False)]
        total = sum(gaps)
        # The added 1 keeps the score finite and modest when a few deals all give the same gap.
        return total / sqrt(sum(gap * gap for gap in gaps) - total * total / len(gaps) + 1)


class _Race:
    """A racing algorithm: prunes moves that fall clearly behind, to spend the playouts on the close ones.

    The heuristic's move is the baseline that another must beat, and is never pruned.
    """

    def __init__(self, candidates: list[_Candidate]) -> None:
        self.candidates = candidates
        self.baseline = candidates[0]

    @property
    def deal_count(self) -> int:
        return len(self.candidates[-1].places)

    def prune(self) -> None:
        leader = self._leader()
        self.candidates = [
            each for each in self.candidates if each is self.baseline or each.z_score(leader) < _Z_TO_PRUNE
        ]

    def is_decided(self) -> bool:
        others = self.candidates[1:]
        if not others or (len(others) == 1 and self.baseline.z_score(others[0]) > _Z_TO_STOP):
            return True
        return self.deal_count >= _DEALS_FOR_TIE and all(other.places == self.baseline.places for other in others)

    def winner(self) -> Move:
        if self.deal_count >= _PRUNE_INTERVAL and self.baseline.z_score(leader := self._leader()) > _Z_TO_OVERRULE:
            return leader.move
        return self.baseline.move

    def _leader(self) -> _Candidate:
        return min(self.candidates, key=lambda candidate: sum(candidate.places[: self.deal_count]))
