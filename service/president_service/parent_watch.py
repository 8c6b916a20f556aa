"""Keeps a child process from outliving its parent, even after `kill -9`."""

import multiprocessing
import threading
from collections.abc import Callable


def on_parent_death(react: Callable[[], object]) -> None:
    """For a process that `multiprocessing` started. `react` runs on another thread."""
    parent = multiprocessing.parent_process()

    def watch() -> None:
        if parent:
            parent.join()
            react()

    threading.Thread(target=watch, daemon=True).start()
