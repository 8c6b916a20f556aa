"""Compares two close costs in pairs of short bursts, so that the drift of the machine's speed cancels out."""

import math
import sys
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchmarks.servers import Server
from benchmarks.usage import exact_cpu_seconds


class Cost(NamedTuple):
    """Microseconds of CPU for one call."""

    server: float
    redis: float


Burst = Callable[[], Awaitable[Cost]]


@dataclass(frozen=True)
class Comparison:
    pairs: list[tuple[Cost, Cost]]

    def ratio(self, counted: Callable[[Cost], float]) -> float:
        """The median over the pairs, of the first side's cost against the second's."""
        return median(self._ratios(counted))

    def detail(self, counted: Callable[[Cost], float]) -> str:
        ours, theirs = (Cost(*map(median, zip(*side, strict=True))) for side in zip(*self.pairs, strict=True))
        ratios = self._ratios(counted)
        # How many ratios fall below the true median is binomial, with a standard deviation of sqrt(n) / 2.
        outside = max(0, math.floor((len(ratios) - 1 - 1.96 * math.sqrt(len(ratios))) / 2))
        return (
            f"95% interval {ratios[outside]:.3f} to {ratios[-1 - outside]:.3f}; "
            f"server {ours.server:,.0f} µs against {theirs.server:,.0f}; "
            f"Redis {ours.redis:,.0f} µs against {theirs.redis:,.0f}"
        )

    def _ratios(self, counted: Callable[[Cost], float]) -> list[float]:
        return sorted(counted(first) / counted(second) for first, second in self.pairs)


async def cost_of(server: Server, calls: Awaitable[int]) -> Cost:
    """`calls` makes the calls, and returns their number."""
    server_before, redis_before = exact_cpu_seconds(server.pid), exact_cpu_seconds(server.redis_pid)
    count = await calls
    return Cost(
        1e6 * (exact_cpu_seconds(server.pid) - server_before) / count,
        1e6 * (exact_cpu_seconds(server.redis_pid) - redis_before) / count,
    )


async def compare(name: str, first: Burst, second: Burst, rounds: int, pairs_a_round: int) -> Comparison:
    """The order flips with each pair of bursts. The first pair only warms up."""
    pairs = []
    for number in range(1 + rounds * pairs_a_round):
        costs = {burst: await burst() for burst in (first, second)[:: 1 if number % 2 else -1]}
        pairs.append((costs[first], costs[second]))
        if number and not number % pairs_a_round:
            latest = Comparison(pairs[-pairs_a_round:])
            print(f"round {number // pairs_a_round}, {name}: {latest.ratio(sum):.3f}× with Redis", file=sys.stderr)
    return Comparison(pairs[1:])
