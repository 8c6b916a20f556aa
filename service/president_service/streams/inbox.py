"""What one stream waits on: its queue of commits, and its heartbeat timer."""

import asyncio
from collections.abc import Callable
from typing import Final, Literal, TypeAlias

from president_engine.moves import Player
from president_service.auth.caller import Caller
from president_service.game.views import Viewer
from president_service.streams.broadcast import Broadcast

_CAPACITY: Final = 32
_TIMER_SLACK: Final = 0.005

Holder: TypeAlias = Player | Literal["host", "key"]
"""Whose credential opened a stream. NOBODY, for a spectator."""


def holder_of(viewer: Viewer, caller: Caller) -> Holder:
    return "key" if caller.has_key else "host" if viewer.is_host and not viewer.player else viewer.player


class Inbox:
    """A bounded queue that never blocks the sender. When it is full, the stream catches up from the log instead."""

    __slots__ = ("_waiter", "broadcasts", "error", "holder", "is_behind", "shortcut")

    def __init__(self, holder: Holder) -> None:
        self.holder = holder
        self.broadcasts: list[Broadcast] = []
        self.is_behind = True
        self.error: Exception | None = None
        self.shortcut: Callable[[Broadcast], bool] | None = None
        """Is offered each commit that arrives while the stream has nothing else to do. True if it has sent it."""
        self._waiter: asyncio.Future[None] | None = None

    def put(self, broadcast: Broadcast | None) -> None:
        """None means that commits may have been missed, so the stream must read the log."""
        if broadcast and self.shortcut and self._waiter and not self._waiter.done() and self.shortcut(broadcast):
            return
        if broadcast is None or len(self.broadcasts) >= _CAPACITY:
            self.is_behind = True
        else:
            self.broadcasts.append(broadcast)
        self.wake()

    def fail(self, error: Exception) -> None:
        """Ends the stream."""
        self.error = error
        self.wake()

    def wake(self) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(None)

    def wait(self) -> asyncio.Future[None]:
        self._waiter = asyncio.get_running_loop().create_future()
        return self._waiter


class HeartbeatTimer:
    """Wakes an inbox whose stream has been quiet for a while. Every message resets it, so that must be cheap."""

    __slots__ = ("_due", "_inbox", "_interval", "_loop", "_timer", "is_due")

    def __init__(self, inbox: Inbox, interval: float) -> None:
        self._inbox = inbox
        self._interval = interval
        self._loop = asyncio.get_running_loop()
        self.reset()
        self._timer = self._loop.call_later(interval, self._check)

    def reset(self) -> None:
        self.is_due = False
        self._due = self._loop.time() + self._interval

    def close(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        remaining = self._due - self._loop.time()
        if remaining <= _TIMER_SLACK:
            self.is_due = True
            self._inbox.wake()
            remaining = self._interval
        self._timer = self._loop.call_later(remaining, self._check)
