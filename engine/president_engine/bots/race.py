"""Racing: drops the moves that fall clearly behind in a search, which leaves more playouts for the close ones."""

from math import sqrt
from typing import Final

from president_engine.moves import Move

_MOST_CANDIDATES: Final = 5
_PRIOR_MARGIN: Final = 0.3
"""A move gets no playouts if its prior, the network's estimate of its place, is this much worse than the best."""
_PRIOR_WEIGHT: Final = 20
"""A move's prior weighs as much as this many playouts."""
_PRUNE_INTERVAL: Final = 8
_Z_TO_PRUNE: Final = 2.0
_DEALS_FOR_TIE: Final = 48


class Candidate:
    def __init__(self, move: Move, prior: float) -> None:
        self.move = move
        self.prior = prior
        self.places: list[float] = []


class Race:
    def __init__(self, candidates: list[Candidate]) -> None:
        candidates = sorted(candidates, key=lambda each: each.prior)[:_MOST_CANDIDATES]
        self.candidates = [each for each in candidates if each.prior < candidates[0].prior + _PRIOR_MARGIN]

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
        total = _PRIOR_WEIGHT * candidate.prior + sum(candidate.places[: self.deal_count])
        return total / (_PRIOR_WEIGHT + self.deal_count)

    def _may_catch_up(self, candidate: Candidate, leader: Candidate) -> bool:
        if self.deal_count >= _DEALS_FOR_TIE and candidate.places == leader.places:
            return False
        gaps = [mine - theirs for mine, theirs in zip(candidate.places, leader.places, strict=True)]
        # The added 1 keeps the spread above 0 when a few deals happen to give the same gap.
        spread = sqrt(sum([gap * gap for gap in gaps]) - sum(gaps) ** 2 / len(gaps) + 1)
        error = spread / (_PRIOR_WEIGHT + self.deal_count)
        return self._mean_place(candidate) - self._mean_place(leader) < _Z_TO_PRUNE * error
