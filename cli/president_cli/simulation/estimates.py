"""Means with 95% confidence intervals, from observations that are independent only between matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Final, NamedTuple

LEAST_MATCHES: Final = 10
"""With fewer matches, the variance is too uncertain to give an interval."""


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None


@dataclass
class Mean:
    """Keeps only whole-number sums, so memory is constant and the order of the matches makes no difference."""

    least: int
    most: int
    matches: int = 0
    count: int = 0
    total: int = 0
    _count_squares: int = 0
    _total_squares: int = 0
    _products: int = 0

    def add_match(self, values: Sequence[int]) -> None:
        count, total = len(values), sum(values)
        self.matches += 1
        self.count += count
        self.total += total
        self._count_squares += count * count
        self._total_squares += total * total
        self._products += count * total

    def estimate(self) -> Estimate:
        """The ratio estimator for a cluster sample, with each match as a cluster."""
        mean = self.total / self.count
        if self.matches < LEAST_MATCHES:
            return Estimate(mean, None)
        residuals = self._total_squares - 2 * mean * self._products + mean * mean * self._count_squares
        error = sqrt(max(residuals, 0) * self.matches / (self.matches - 1)) / self.count
        margin = _student_t(self.matches - 1) * error
        return Estimate(mean, (max(mean - margin, self.least), min(mean + margin, self.most)))


def _student_t(freedom: int) -> float:
    """The 97.5th percentile, by its series in 1 / freedom: within 0.005 from nine degrees up."""
    return 1.96 + 2.372 / freedom + 2.822 / freedom**2
