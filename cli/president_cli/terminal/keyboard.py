"""Typed lines, read on a thread of their own so that the game's updates need not wait for them."""

import os
import threading
from collections.abc import Callable
from typing import Final

_STDIN: Final = 0


class Keyboard:
    """A terminal is always listened to. A pipe is read a line for each prompt, so that no line comes too early."""

    def __init__(self, deliver: Callable[[str], None]) -> None:
        self.is_terminal = os.isatty(_STDIN)
        self._deliver = deliver
        self._wanted = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def listen(self) -> None:
        self._wanted.set()

    def _read(self) -> None:
        # Unbuffered, since Python aborts at exit if a daemon thread still holds the lock of sys.stdin.
        with open(_STDIN, "rb", buffering=0, closefd=False) as stdin:
            while self.is_terminal or self._wanted.wait():
                typed = stdin.readline()
                self._wanted.clear()
                self._deliver(typed.decode(errors="replace").strip() if typed else "quit")
                if not typed:
                    return
