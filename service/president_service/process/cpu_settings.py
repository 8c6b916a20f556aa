"""How many cores a process may use, and scheduler and garbage collector settings that cut the CPU time of a move."""

import asyncio
import gc
import math
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Final

_COLLECTION_INTERVAL: Final = 0.05
_LEAST_GROWTH: Final = 1_000_000
"""The heap must grow by this many memory blocks, about 60 MiB, between two full collections."""


def available_cores(cpu_limit: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The cores that this process may run on, or its container's cgroup v2 CPU limit, rounded up, if that is lower."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    # Outside a container there is no such file, and without a limit the quota is "max".
    with suppress(OSError, ValueError):
        quota, period = map(int, cpu_limit.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def stop_threads_preempting() -> None:
    """Sets the SCHED_BATCH policy. Call it before gRPC starts its threads, which inherit the policy.

    They wake each other and the event loop for every message. On a shared core a woken thread would preempt its waker,
    only to block on a lock that the waker holds. A batch thread gets the same CPU share, but does not preempt.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


async def collect_garbage() -> None:
    """Collects the youngest generation on a timer, and the whole heap only when it has doubled.

    A collection pauses every call. Python triggers its own by net allocations, so under a steady load they are rare and
    long. Objects that exist at start-up are never collected.
    """
    gc.freeze()
    gc.disable()
    while True:
        blocks = sys.getallocatedblocks()
        while sys.getallocatedblocks() < blocks + max(blocks, _LEAST_GROWTH):
            for _ in range(20):
                await asyncio.sleep(_COLLECTION_INTERVAL)
                gc.collect(generation=0)
        gc.collect()
