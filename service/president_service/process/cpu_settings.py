"""Scheduler and garbage collector settings that cut the CPU time of a move, and change no behaviour."""

import gc
import os
import sys
from contextlib import suppress
from typing import Final

_ALLOCATIONS_BETWEEN_COLLECTIONS: Final = 20_000


def stop_threads_preempting() -> None:
    """Sets the SCHED_BATCH policy. Call it before gRPC starts its threads, which inherit the policy.

    They wake each other and the event loop for every message. On a shared core a woken thread would preempt its waker,
    only to block on a lock that the waker holds. A batch thread gets the same CPU share, but does not preempt.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def collect_garbage_less() -> None:
    """Call it after start-up: objects that exist by then are never freed, and a move leaves few reference cycles."""
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
