"""The table's rows for `engine_speed`, which also runs by itself."""

from collections.abc import Iterator

from benchmarks import engine_speed
from benchmarks.rows import Options, Row

_TARGET = 0.5


def beside_open_spiel(options: Options) -> Iterator[Row]:
    # Nothing needs starting here, so more and shorter rounds cost nothing and are steadier.
    result = engine_speed.measure(rounds=3 * options.rounds, seconds=options.seconds / 10)
    for way, steps in result["steps_per_cpu_second"].items():
        ratio = steps["president"] / steps["dou_dizhu"]
        yield Row(
            f"Engine alone, random play, against OpenSpiel's `dou_dizhu`: {way.replace('_', ' ')}",
            f"{ratio:.2f}×",
            f"{_TARGET}× or more",
            ratio >= _TARGET,
            f"{steps['president']:,} player steps/s against {steps['dou_dizhu']:,}; "
            f"{'compiled' if result['compiled'] else 'plain Python'}",
        )
