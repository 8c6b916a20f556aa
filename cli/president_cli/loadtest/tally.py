"""Counts and latencies for a stretch of a run, in a form that adds up across seconds and processes."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

_BUCKET_WIDTH = 1.01


@dataclass(slots=True)
class Histogram:
    """Durations to within 1%, in memory that does not grow with their number."""

    buckets: Counter[int] = field(default_factory=Counter)

    def add(self, seconds: float) -> None:
        self.buckets[round(math.log(max(seconds * 1e6, 1), _BUCKET_WIDTH))] += 1

    def milliseconds(self, percentile: float) -> float:
        """The duration that this percentage of them did not exceed, or 0 if there are none."""
        remaining = self.buckets.total() * percentile / 100
        for bucket in sorted(self.buckets):
            remaining -= self.buckets[bucket]
            if remaining <= 0:
                return _BUCKET_WIDTH**bucket / 1000
        return 0


@dataclass(slots=True)
class Tally:
    seconds: float = 0
    latency: Histogram = field(default_factory=Histogram)
    missed_moves: int = 0
    games_finished: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    gaps: int = 0
    repeats: int = 0
    time_to_seat: Histogram = field(default_factory=Histogram)
    seated_twice: int = 0
    left_out: int = 0
    generator_cpu: float = 0
    generator_lag: Histogram = field(default_factory=Histogram)

    @property
    def moves(self) -> int:
        return self.latency.buckets.total()

    @property
    def moves_per_second(self) -> float:
        return self.moves / self.seconds if self.seconds else 0

    def add(self, other: "Tally") -> None:
        """Adds every field but `seconds`, which `in_sequence` and `side_by_side` combine differently."""
        self.latency.buckets.update(other.latency.buckets)
        self.missed_moves += other.missed_moves
        self.games_finished += other.games_finished
        self.errors.update(other.errors)
        self.gaps += other.gaps
        self.repeats += other.repeats
        self.time_to_seat.buckets.update(other.time_to_seat.buckets)
        self.seated_twice += other.seated_twice
        self.left_out += other.left_out
        self.generator_cpu += other.generator_cpu
        self.generator_lag.buckets.update(other.generator_lag.buckets)


def in_sequence(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
        total.seconds += tally.seconds
    return total


def side_by_side(tallies: Iterable[Tally]) -> Tally:
    total = Tally()
    for tally in tallies:
        total.add(tally)
        total.seconds = max(total.seconds, tally.seconds)
    return total


@dataclass(slots=True)
class Scorer:
    """Holds the tally that a process's groups are writing to."""

    tally: Tally = field(default_factory=Tally)

    def take(self) -> Tally:
        full, self.tally = self.tally, Tally()
        return full
