"""When to try again, and when to give up."""

import random
import time
from collections.abc import Callable
from typing import Final, TypeAlias

from president_client._errors import PresidentError, Unavailable

OnRetry: TypeAlias = Callable[[Unavailable, int], None]

_PAUSES: Final = (0.2, 0.4, 0.8, 1.6, 3)


class Retries:
    """The attempts at one call, or at reopening a stream since its last message."""

    def __init__(self, patience: float, on_retry: OnRetry, can_refresh_token: bool) -> None:
        self._patience, self._on_retry, self._can_refresh_token = patience, on_retry, can_refresh_token
        self._count = 0
        self._give_up_at: float | None = None

    def pause_after(self, error: PresidentError) -> float:
        """Returns the seconds to wait before the next attempt. Raises `error` if there is to be none."""
        if error.code == "UNAUTHENTICATED" and self._can_refresh_token:
            self._can_refresh_token = False
            return 0
        if not isinstance(error, Unavailable):
            raise error from None
        # Jitter keeps a restarted server's clients from all coming back at once.
        pause = (error.retry_after or 0) + random.uniform(0.5, 1) * _PAUSES[min(self._count, len(_PAUSES) - 1)]
        self._give_up_at = self._give_up_at or time.monotonic() + self._patience
        if time.monotonic() + pause > self._give_up_at:
            raise error from None
        self._count += 1
        self._on_retry(error, self._count)
        return pause
