"""The table's row for `engine_speed`, which also runs by itself."""

from collections.abc import Iterator

from benchmarks import engine_speed
from benchmarks.rows import Options, Row

_TARGET = 0.5


def beside_open_spiel(options: Options) -> Iterator[Row]:
    # Nothing needs starting here, so more and shorter rounds cost nothing and are steadier.
    result = engine_speed.measure(rounds=3 * options.rounds, seconds=options.seconds / 10)
    ways = result["steps_per_cpu_second"]
    # Dealing is slower on OpenSpiel's side, so leaving it out is the stricter comparison.
    steps = ways["moves_alone"]
    ratio = steps["president"] / steps["dou_dizhu"]
    yield Row(
        "Engine alone, random play, against OpenSpiel's `dou_dizhu`",
        f"{ratio:.2f}×",
        f"{_TARGET}× or more",
        ratio >= _TARGET,
        f"{steps['president']:,} player steps/s against {steps['dou_dizhu']:,}, leaving out dealing; "
        f"{ways['whole_deals']['ratio']:.2f}× over whole deals; {'compiled' if result['compiled'] else 'plain Python'}",
    )
