"""Shares out a search's playouts: moves that fall clearly behind are dropped, which leaves more for the close ones."""

from math import sqrt
from typing import Final

from president_engine.moves import Move

_MOST_CANDIDATES: Final = 5
_WORTH_A_LOOK: Final = 0.3
"""How many places worse than the best a move may seem at first sight."""
_FIRST_SIGHT_IN_DEALS: Final = 20
"""The network's first judgement of a move counts as much as this many playouts."""
_PRUNE_INTERVAL: Final = 8
_Z_TO_PRUNE: Final = 2.0
_DEALS_FOR_TIE: Final = 48


class Candidate:
    def __init__(self, move: Move, first_sight: float) -> None:
        self.move = move
        self.first_sight = first_sight
        self.places: list[float] = []


class Race:
    def __init__(self, candidates: list[Candidate]) -> None:
        candidates = sorted(candidates, key=lambda each: each.first_sight)[:_MOST_CANDIDATES]
        self.candidates = [each for each in candidates if each.first_sight < candidates[0].first_sight + _WORTH_A_LOOK]

    @property
    def deal_count(self) -> int:
        """How many deals all the candidates have been played in."""
        return len(self.candidates[-1].places)

    def leader(self) -> Candidate:
        return min(self.candidates, key=self._mean_place)

    def prune(self) -> None:
        if self.deal_count % _PRUNE_INTERVAL == 0:
            leader = self.leader()
            self.candidates = [each for each in self.candidates if each is leader or self._may_catch_up(each, leader)]

    def _mean_place(self, candidate: Candidate) -> float:
        total = _FIRST_SIGHT_IN_DEALS * candidate.first_sight + sum(candidate.places[: self.deal_count])
        return total / (_FIRST_SIGHT_IN_DEALS + self.deal_count)

    def _may_catch_up(self, candidate: Candidate, leader: Candidate) -> bool:
        if self.deal_count >= _DEALS_FOR_TIE and candidate.places == leader.places:
            return False
        gaps = [mine - theirs for mine, theirs in zip(candidate.places, leader.places, strict=True)]
        # The added 1 allows for luck when a few deals all give the same gap.
        spread = sqrt(sum([gap * gap for gap in gaps]) - sum(gaps) ** 2 / len(gaps) + 1)
        error = spread / (_FIRST_SIGHT_IN_DEALS + self.deal_count)
        return self._mean_place(candidate) - self._mean_place(leader) < _Z_TO_PRUNE * error
