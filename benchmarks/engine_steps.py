"""The table's rows for `engine_speed`, which also runs by itself."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import engine_speed
from benchmarks.rows import Options, Row
from president_cli.loadtest.plan import NoResult
from tools import compiled

_TARGET = 0.5
_KERNEL_TARGETS = {"plain Python": 0.3, "compiled": 1.0}


def beside_open_spiel(options: Options) -> Iterator[Row]:
    try:
        yield from _rows(options, env=None)
        with tempfile.TemporaryDirectory() as folder:
            yield from _rows(options, compiled.build(Path(folder)))
    except subprocess.CalledProcessError:
        raise NoResult("it needs OpenSpiel and a C compiler; see the error above") from None


def _rows(options: Options, env: dict[str, str] | None) -> Iterator[Row]:
    # A round starts no server, so it can be short. More and shorter rounds give a steadier median.
    flags = ["--json", "--rounds", str(3 * options.rounds), "--seconds", str(options.seconds / 10)]
    result = json.loads(subprocess.check_output([sys.executable, engine_speed.__file__, *flags], env=env))
    build = "compiled" if result["compiled"] else "plain Python"
    for way, steps in result["steps_per_cpu_second"].items():
        ratio = steps["president"] / steps["dou_dizhu"]
        target = _KERNEL_TARGETS[build] if way == "kernel" else _TARGET
        yield Row(
            f"Engine ({build}) against OpenSpiel's `dou_dizhu`: {way.replace('_', ' ')}",
            f"{ratio:.2f}×",
            f"{target}× or more",
            ratio >= target,
            f"{steps['president']:,} player steps/s against {steps['dou_dizhu']:,}",
        )
