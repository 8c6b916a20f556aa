"""Counts, times and logs a call, and converts any exception that it raises to an ApiError."""

import time
from functools import cache
from types import TracebackType
from typing import Final

from president_engine.refusals import Refusal
from president_service import metrics
from president_service.errors import ApiError, Fault
from president_service.limits.refusals import is_within_rate
from president_service.logs import log, request_id
from president_service.store.server import cause_of

_REFUSALS_LOGGED_A_SECOND: Final = 100
# Cached, because `labels` validates its arguments and takes a lock on every call.
_calls: Final = cache(metrics.CALLS.labels)
_seconds: Final = cache(metrics.CALL_SECONDS.labels)


class Report:
    """Wraps one call. Only an ApiError or a cancellation propagates out of it."""

    __slots__ = ("_method", "_start", "_transport", "is_timed")

    def __init__(self, method: str, transport: str, is_timed: bool = True) -> None:
        self._method = method
        self._transport = transport
        self.is_timed = is_timed

    def __enter__(self) -> "Report":
        self._start = time.perf_counter()
        return self

    def __exit__(self, kind: object, raised: BaseException | None, traceback: TracebackType | None) -> None:
        if self.is_timed:
            _seconds(self._method).observe(time.perf_counter() - self._start)
        if not isinstance(raised, Exception):
            _calls(self._method, self._transport, "CANCELLED" if raised else "OK").inc()
            log.debug("call", method=self._method, door=self._transport)
            return
        error = _as_api_error(raised)
        _calls(self._method, self._transport, error.code_name).inc()
        # The error's message is never logged: it may name the caller's cards.
        if error.reason in (Fault.INTERNAL, Fault.GAME_CORRUPT):
            log.error("call_failed", method=self._method, door=self._transport, reason=error.reason, exc_info=raised)
        elif is_within_rate("call_refused", _REFUSALS_LOGGED_A_SECOND):
            cause = {"cause": cause_of(error)} if error.reason is Fault.STORE_UNAVAILABLE else {}
            log.info("call_refused", method=self._method, door=self._transport, reason=error.reason, **cause)
        if error is not raised:
            raise error from None


def _as_api_error(raised: Exception) -> ApiError:
    if isinstance(raised, ApiError):
        return raised
    if isinstance(raised, Refusal):
        return ApiError(raised.reason, raised.message)
    return ApiError(Fault.INTERNAL, f"the server failed; its log has the details under request {request_id.get()}")
