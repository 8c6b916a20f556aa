"""What one anonymous caller can do to another's games on a public server."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import median

from benchmarks import servers
from benchmarks.rows import Options, Row
from benchmarks.usage import peak_resident_bytes
from benchmarks.windows import Window, interleave, measure
from president_cli.loadtest.plan import NoResult

_KEY = "benchmark-key-0123456789"
_FLAGS = ("--public", "--api-key", _KEY, "--api-key", "short", "--trusted-proxy", "127.0.0.1")
_RATE = 200
_LEAST_SECONDS = 15
"""The abuser's bursts come about ten seconds apart."""
_LATENCY_TARGET = 3
_MEMORY_TARGET_MIB = 300


def beside_an_abuser(options: Options) -> Iterator[Row]:
    options = replace(options.without_peer(), seconds=max(options.seconds, _LEAST_SECONDS))
    peaks, limits_met, seating = [], [], []

    def people(server: servers.Server) -> Window:
        return measure(server, server.plan(rate=_RATE, api_key=_KEY), options)

    def quiet() -> Window:
        with servers.president(options, *_FLAGS) as server:
            return people(server)

    def abused() -> Window:
        with servers.president(options, *_FLAGS) as server, _abuser(server):
            start = time.monotonic()
            window = people(server)
            seating.append(time.monotonic() - start - options.warm_up - options.seconds - 1)
            peaks.append(peak_resident_bytes(server.pid) / 2**20)
            limits_met.append(servers.metric(server, "president_limited_total"))
            return window

    calm, loud = interleave({"quiet": quiet, "abused": abused}, options).values()
    ratio = loud.p99 / calm.p99
    yield Row(
        "p99 latency beside an anonymous abuser, against a quiet server",
        f"{ratio:.1f}×",
        f"{_LATENCY_TARGET}× or less, and no error",
        ratio <= _LATENCY_TARGET and loud.moves_per_second >= 0.95 * _RATE,
        f"{loud.p99:.1f} ms against {calm.p99:.1f}; p50 {loud.p50:.1f} ms against {calm.p50:.1f}; "
        f"{loud.moves_per_second:.0f} of {_RATE} moves/s; the server used {loud.server_cores:.0%} of its core; "
        f"starting the players took {median(seating):.0f} s",
    )
    yield Row(
        "The server's peak memory beside that abuser",
        f"{max(peaks):.0f} MiB",
        f"under {_MEMORY_TARGET_MIB} MiB",
        max(peaks) < _MEMORY_TARGET_MIB,
        f"the highest of all rounds; limits were met {median(limits_met):,.0f} times a round",
    )


@contextmanager
def _abuser(server: servers.Server) -> Iterator[None]:
    """Runs the abuser at idle priority. It models another machine, so it must not take CPU from Redis or players."""
    core = str(sorted(os.sched_getaffinity(0))[1])
    command = ["taskset", "--cpu-list", core, "chrt", "--idle", "0", sys.executable, "-m", "benchmarks.abuser"]
    with subprocess.Popen([*command, str(server.http.port), str(server.grpc.port)], stdout=subprocess.PIPE) as abuser:
        try:
            if not (abuser.stdout and abuser.stdout.readline()):
                raise NoResult("the abuser did not start")
            yield
            if abuser.poll() is not None:
                raise NoResult("the abuser stopped early")
        finally:
            abuser.kill()
