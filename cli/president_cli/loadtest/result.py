"""A run's figures, and whether they pass the thresholds."""

import os
from dataclasses import dataclass
from typing import Any

from president_cli.loadtest.plan import NoResult, Plan
from president_cli.loadtest.tally import Histogram, Tally, in_sequence

_MISSED_SHARE_ALLOWED = 0.05
_BUSY = 0.9
_NOTABLE_LAG_MS = 10


@dataclass(frozen=True, slots=True)
class Thresholds:
    max_errors: int = 0
    max_p99: float | None = None
    min_rate: float | None = None


@dataclass(frozen=True, slots=True)
class Result:
    plan: Plan
    seconds: list[Tally]
    total: Tally
    failures: list[str]
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        plan, total = self.plan, self.total
        seating = {
            "pool": plan.pool,
            "queue": plan.queue,
            "seats": total.time_to_seat.buckets.total(),
            "time_to_seat_ms": _percentiles(total.time_to_seat),
            "seated_twice": total.seated_twice,
            "left_out": total.left_out,
        }
        return {
            "passed": not self.failures,
            "failures": self.failures,
            "warnings": self.warnings,
            "transport": plan.transport,
            "preset": plan.preset,
            "games": plan.games,
            "players": plan.players,
            "rate": plan.rate,
            "seconds": round(total.seconds, 3),
            "moves": total.moves,
            "moves_per_second": round(total.moves_per_second, 1),
            "missed_moves": total.missed_moves,
            "games_finished": total.games_finished,
            "latency_ms": _percentiles(total.latency),
            "errors": total.errors.total(),
            "errors_by_reason": dict(total.errors.most_common()),
            "gaps": total.gaps,
            "repeats": total.repeats,
            "generator_cores": round(total.generator_cpu / total.seconds, 2),
            **({"quick_match": seating} if plan.is_quick_match else {}),
        }

    @property
    def title(self) -> str:
        plan = self.plan
        pace = f"{plan.rate:,.10g} moves/s" if plan.rate else "full speed"
        game = f"{plan.preset} (house rules)" if plan.rules else plan.preset
        game += f" from the queue {plan.queue}" if plan.queue else ""
        return f"{plan.games:,} × {game} with {plan.players} players, over {plan.transport}, at {pace}"

    def figures(self) -> dict[str, str]:
        """The figures for people, by their labels."""
        total = self.total
        reasons = ", ".join(f"{reason} {count:,}" for reason, count in total.errors.most_common())
        seating = {
            "Seats found": f"{total.time_to_seat.buckets.total():,}",
            **{f"To a seat p{at}": f"{total.time_to_seat.milliseconds(at):,.1f} ms" for at in (50, 99)},
            "Twice, left out": f"{total.seated_twice:,}, {total.left_out:,}",
        }
        return {
            "Moves": f"{total.moves:,} in {total.seconds:.1f} s",
            "Moves/s": f"{total.moves_per_second:,.1f}",
            **{f"Latency p{at}": f"{total.latency.milliseconds(at):,.1f} ms" for at in (50, 95, 99)},
            "Games finished": f"{total.games_finished:,}",
            "Errors": f"{total.errors.total():,} ({reasons})" if reasons else "0",
            "Gaps, repeats": f"{total.gaps:,}, {total.repeats:,}",
            **(seating if self.plan.is_quick_match else {}),
            "Generator's CPU": f"{total.generator_cpu / total.seconds:.2f} cores",
        }


def _percentiles(durations: Histogram) -> dict[str, float]:
    named = {"p50": 50, "p95": 95, "p99": 99, "max": 100}
    return {name: round(durations.milliseconds(at), 2) for name, at in named.items()}


def judge(plan: Plan, seconds: list[Tally], thresholds: Thresholds) -> Result:
    total = in_sequence(seconds)
    if not total.moves:
        raise NoResult(f"no move was completed (errors: {', '.join(total.errors) or 'none'})")
    failures = _failures(total, thresholds)
    if plan.rate and total.missed_moves > _MISSED_SHARE_ALLOWED * (total.moves + total.missed_moves):
        _rule_out_generator(plan, plan.rate, seconds, total)
        failures.append(
            f"the server kept up with {total.moves_per_second:,.0f} of {plan.rate:,.10g} moves/s "
            f"(with one move at a time in each of {plan.games:,} games)"
        )
    return Result(plan, seconds, total, failures, _warnings(plan, total))


def _failures(total: Tally, thresholds: Thresholds) -> list[str]:
    failures = []
    p99 = total.latency.milliseconds(99)
    if total.errors.total() > thresholds.max_errors:
        failures.append(f"errors: {total.errors.total():,}, over --max-errors {thresholds.max_errors}")
    if total.gaps or total.repeats:
        failures.append(f"gaps in streams: {total.gaps:,}; repeats: {total.repeats:,}")
    if total.seated_twice or total.left_out:
        failures.append(f"players seated twice: {total.seated_twice:,}; left out: {total.left_out:,}")
    if thresholds.max_p99 is not None and p99 > thresholds.max_p99:
        failures.append(f"p99 latency: {p99:,.1f} ms, over --max-p99 {thresholds.max_p99:g}")
    if thresholds.min_rate is not None and total.moves_per_second < thresholds.min_rate:
        failures.append(f"moves/s: {total.moves_per_second:,.1f}, under --min-rate {thresholds.min_rate:.10g}")
    return failures


def _cores(plan: Plan) -> int:
    return min(plan.processes, os.cpu_count() or 1)


def _rule_out_generator(plan: Plan, rate: float, seconds: list[Tally], total: Tally) -> None:
    """Raises if the rate was out of reach of the generator, however fast the server."""
    problem = f"the load generator itself cannot reach {rate:,.10g} moves/s"
    # Uses the generator's most efficient second, since its CPU per move rises while it waits for a slow server.
    ceiling = _cores(plan) * max(second.moves / max(second.generator_cpu, 1e-6) for second in seconds)
    if rate > _BUSY * ceiling:
        raise NoResult(
            f"{problem}: its CPU allows about {ceiling:,.0f}. Lower --rate, or use more --processes or machines"
        )
    lag = total.generator_lag.milliseconds(90)
    if lag > 1000 * plan.games / rate:
        raise NoResult(
            f"{problem}: its timers ran {lag:,.1f} ms late, more than the time between a game's moves. "
            "Lower --rate, add --games, or use a less busy machine"
        )


def _warnings(plan: Plan, total: Tally) -> list[str]:
    if total.generator_cpu > _BUSY * _cores(plan) * total.seconds:
        return ["the load generator was at its own limit, so the server may be faster than this: add --processes"]
    lag = total.generator_lag.milliseconds(99)
    if lag > max(_NOTABLE_LAG_MS, total.latency.milliseconds(99) / 2):
        return [f"the load generator ran {lag:,.0f} ms late at p99, and the latencies include that"]
    return []
