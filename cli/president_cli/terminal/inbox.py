"""Typed lines, and work from other threads, for the main thread to take in the order of arrival."""

import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Final

QUIT: Final = "quit"
"""The command that the end of input is turned into."""

_STDIN: Final = 0
_WAKE_SECONDS: Final = 0.2
"""A wait with no timeout would miss a Ctrl-C that came just before it, or that another thread received."""

Item = str | Callable[[], None] | Exception


class Inbox:
    """Reads a terminal all the time, but a pipe only one line per prompt, so that a script's moves wait their turn."""

    def __init__(self) -> None:
        self.is_terminal = os.isatty(_STDIN)
        self._arrived: SimpleQueue[Item] = SimpleQueue()
        self._passed_over: deque[Item] = deque()
        self._wanted = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def put(self, item: Item) -> None:
        self._arrived.put(item)

    def listen(self) -> None:
        self._wanted.set()

    def take(self) -> Item:
        while not self._passed_over:
            with suppress(Empty):
                return self._arrived.get(timeout=_WAKE_SECONDS)
        return self._passed_over.popleft()

    def take_line(self, patience: float = math.inf, after_work: Callable[[], None] | None = None) -> str:
        """Returns the next typed line, or "" after `patience` seconds.

        Other items are kept for `take`. With `after_work`, work is done at once instead, and followed by that call.
        """
        self.listen()
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            with suppress(Empty):
                if isinstance(item := self._arrived.get(timeout=_WAKE_SECONDS), str):
                    return item
                if after_work and callable(item):
                    item()
                    after_work()
                else:
                    self._passed_over.append(item)
        return ""

    def _read(self) -> None:
        # Unbuffered, since Python aborts at exit if a daemon thread still holds the lock of sys.stdin.
        with open(_STDIN, "rb", buffering=0, closefd=False) as stdin:
            while self.is_terminal or self._wanted.wait():
                typed = stdin.readline()
                self._wanted.clear()
                self.put(typed.decode(errors="replace").strip() if typed else QUIT)
                if not typed:
                    return
