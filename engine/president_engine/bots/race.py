"""Racing: drops the moves that fall clearly behind in a search, which leaves more playouts for the close ones."""

from math import sqrt
from typing import Final

from president_engine.moves import Move

_MOST_CANDIDATES: Final = 5
_PRIOR_MARGIN: Final = 0.3
"""A move gets no playouts if its prior is this much worse than the best, unless it ends the trick."""
_PRIOR_WEIGHT: Final = 10
"""A move's prior weighs as much as this many playouts."""
_RISK_WEIGHT: Final = 0.2
_GAP_VARIANCE: Final = 0.2
"""The usual variance of the gap between two moves' playouts in one deal."""
_Z_TO_PRUNE: Final = 1.0
_Z_TO_STOP: Final = 3.0


class Candidate:
    def __init__(self, move: Move, prior: float, ends_trick: bool) -> None:
        """`prior` is the network's estimate of the place after the move."""
        self.move = move
        self.prior = prior
        self.ends_trick = ends_trick
        self.forced_place = 0.0
        """The mean place that it is sure of in the sampled deals, if the solver has found that for every move."""
        self.places: list[float] = []


class Race:
    def __init__(self) -> None:
        self.candidates: list[Candidate] = []
        self._deal_count = 0
        """How many deals all the candidates have been played in."""

    def leader(self) -> Candidate:
        return min(self.candidates, key=self._score)

    def ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=self._score)

    def shortlist(self) -> None:
        ranked = self.ranked()
        limit = self._score(ranked[0]) + _PRIOR_MARGIN
        self.candidates = [
            each
            for rank, each in enumerate(ranked)
            if each.ends_trick or (rank < _MOST_CANDIDATES and self._score(each) < limit)
        ]

    def end_deal(self) -> None:
        """Call it when every candidate has a place in one more deal."""
        self._deal_count += 1
        leader, second, *others = self.ranked()
        self.candidates = [leader]
        # To drop the last rival saves time that no other move needs, so that takes a clearer lead.
        if self._lead_in_errors(leader, second) < _Z_TO_STOP:
            self.candidates.append(second)
        self.candidates += [each for each in others if self._lead_in_errors(leader, each) < _Z_TO_PRUNE]

    def _score(self, candidate: Candidate) -> float:
        total = _PRIOR_WEIGHT * candidate.prior + sum(candidate.places[: self._deal_count])
        return total / (_PRIOR_WEIGHT + self._deal_count) + _RISK_WEIGHT * candidate.forced_place

    def _lead_in_errors(self, leader: Candidate, other: Candidate) -> float:
        gaps = [theirs - mine for theirs, mine in zip(other.places, leader.places, strict=True)]
        squares = sum([gap * gap for gap in gaps]) - sum(gaps) ** 2 / len(gaps)
        spread = sqrt(squares + _PRIOR_WEIGHT * _GAP_VARIANCE)
        return (self._score(other) - self._score(leader)) * (_PRIOR_WEIGHT + self._deal_count) / spread
