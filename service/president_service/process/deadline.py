"""Ends a serving process that is stuck, and logs where."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from types import FrameType
from typing import Any, Final, NoReturn

from president_service.logs import log

SHUTDOWN_SECONDS: Final = 13
"""Counted from the end of `--drain-delay`. Calls in flight get 10 s, and everything must have stopped by 15 s."""
STOP_SIGNALS: Final = (signal.SIGTERM, signal.SIGINT)


def limit_shutdown(drain_delay: float) -> None:
    """Aborts the process if it outlives a stop signal by too long, even when its event loop is blocked.

    Call it after the event loop has set its signal handlers, since it wraps them.
    """
    # Unlike an Event, a SimpleQueue is safe to use in a signal handler.
    signals: SimpleQueue[int] = SimpleQueue()

    def handle(wrapped: Callable[[int, FrameType | None], Any], number: int, frame: FrameType | None) -> None:
        signals.put(number)
        wrapped(number, frame)

    def enforce() -> None:
        signals.get()
        time.sleep(drain_delay + SHUTDOWN_SECONDS)
        abort("shutdown_timed_out")

    for number in STOP_SIGNALS:
        if callable(handler := signal.getsignal(number)):
            signal.signal(number, partial(handle, handler))
    threading.Thread(target=enforce, daemon=True).start()


def abort(event: str) -> NoReturn:
    """Logs the main thread's stack, and exits with status 1."""
    stack = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
    lines = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in stack]
    # On another thread, since the process may be stuck on writing to a full stderr pipe.
    logger = threading.Thread(target=log.error, args=[event], kwargs={"stack_trace": lines}, daemon=True)
    logger.start()
    logger.join(1)
    for child in multiprocessing.active_children():
        child.kill()
    os._exit(1)
