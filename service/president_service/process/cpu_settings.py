"""Settings of the process that make a move cheaper, and change nothing else."""

import gc
import os
import sys
from contextlib import suppress
from typing import Final

_ALLOCATIONS_BETWEEN_COLLECTIONS: Final = 20_000


def stop_threads_preempting() -> None:
    """Call it before gRPC starts its threads, which inherit the policy.

    They wake each other and the event loop for every message. On a shared core each would cut in at once, only to wait
    for a lock that the other still holds. A batch thread has the same share of the core, but waits its turn.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def collect_garbage_less() -> None:
    """Call it once started. All that exists by then lives as long as the process, and a move leaves few cycles."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
