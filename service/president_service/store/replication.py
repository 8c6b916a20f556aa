"""Waits for a primary's replicas, so that no reply tells of a write that a failover can undo.

Any replica may be promoted, so all are waited for. One that is too slow is left out until it has caught up.
"""

import math
import re
import time
from collections.abc import Callable
from importlib.resources import files
from typing import Any, Final

from president_service.logs import log
from president_service.store.wire import RedisError, packed

_WAIT_MS: Final = 1000
_COUNT_INTERVAL: Final = 1.0
_FENCE: Final = (files(__package__) / "scripts" / "fence.lua").read_bytes()
_COUNT: Final = packed("INFO", "replication")
_REPLICA_OFFSET: Final = re.compile(rb"^slave\d+:.*\bstate=online,offset=(\d+)", re.MULTILINE)
_PRIMARY_OFFSET: Final = re.compile(rb"^master_repl_offset:(\d+)", re.MULTILINE)


class Replication:
    """Makes the commands that end each batch of one connection, and reads their replies."""

    def __init__(self, fence_key: Callable[[], str]) -> None:
        """`fence_key` gives a key that this primary may write."""
        self._fence_key = fence_key
        self.reset()

    def reset(self) -> None:
        """For a new connection, which may lead to another server."""
        self.online = self.awaited = 0
        self.is_counted = self._is_counting = False
        self._count_due = 0.0
        self._earlier_offset = math.inf
        """The primary's, at the last count. A replica that has reached it by the next count has caught up."""

    @property
    def may_lag(self) -> bool:
        """Whether the primary may have writes that an awaited replica lacks."""
        return self.awaited > 0 or not self.is_counted

    def commands(self) -> list[bytes]:
        """With no replica there are none, except for a count once a second."""
        self._is_counting = time.monotonic() >= self._count_due
        commands = [_COUNT] if self._is_counting else []
        if self.awaited:
            commands += packed("EVAL", _FENCE, 1, self._fence_key()), packed("WAIT", self.awaited, _WAIT_MS)
        return commands

    def take(self, replies: list[Any]) -> None:
        """Updates `awaited`. Raises a refusal, but not the fence's: reads go on while Redis refuses writes."""
        asked = self.awaited
        if self._is_counting:
            self._count(_unless_refused(replies[0]))
        if asked and (confirmed := _unless_refused(replies[-1])) < asked:
            log.warning("redis_replica_silent", replicas=asked, confirmed=confirmed)
            self.awaited, self._earlier_offset = min(confirmed, self.online), math.inf

    def _count(self, info: bytes) -> None:
        offsets = list(map(int, _REPLICA_OFFSET.findall(info))) if b"role:master" in info else []
        newcomers = max(0, len(offsets) - self.online)
        caught_up = sum(offset >= self._earlier_offset for offset in offsets)
        self.online = len(offsets)
        self.awaited = min(self.online, max(self.awaited + newcomers, caught_up))
        self._earlier_offset = max(map(int, _PRIMARY_OFFSET.findall(info)), default=math.inf)
        self.is_counted, self._count_due = True, time.monotonic() + _COUNT_INTERVAL


def _unless_refused(reply: Any) -> Any:
    if isinstance(reply, RedisError):
        raise reply
    return reply
