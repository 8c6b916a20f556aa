"""Calls that are retried, and a stream that resumes where it broke."""

import random
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

import grpc
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo
from google.rpc.status_pb2 import Status

from president.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse
from president.v1.game_service_pb2_grpc import GameServiceStub

_CALL_SECONDS: Final = 10
_PASSING_CODES: Final = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED)
# A proxy or a dying server can also cut a stream with one of these.
_CUT_CODES: Final = (*_PASSING_CODES, grpc.StatusCode.INTERNAL, grpc.StatusCode.UNKNOWN)
_CHANNEL_OPTIONS: Final = (
    # Pings find out a connection that has died without a word.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.initial_reconnect_backoff_ms", 250),
    ("grpc.max_reconnect_backoff_ms", 2_000),
)


class CallError(Exception):
    """`reason` is the server's own. `unreachable` leaves it unknown whether the call took effect."""

    def __init__(self, error: grpc.RpcError) -> None:
        self.message = error.details() or error.code().name
        self.unreachable = error.code() in _PASSING_CODES
        self.reason = _reason(error)
        super().__init__(self.message)


@dataclass(frozen=True, slots=True)
class StreamLost:
    """The stream broke, and is being opened again."""


@dataclass(frozen=True, slots=True)
class StreamEnded:
    """The game's last event has come."""


StreamNews: TypeAlias = WatchGameResponse | StreamLost | StreamEnded | CallError


class Connection:
    """`on_retry` is told once of each call that has to be tried again."""

    def __init__(self, target: str, tls: grpc.ChannelCredentials | None, on_retry: Callable[[], None]) -> None:
        if tls is None:
            self._channel = grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        else:
            self._channel = grpc.secure_channel(target, tls, _CHANNEL_OPTIONS)
        self._stub = GameServiceStub(self._channel)  # type: ignore[no-untyped-call]
        self._on_retry = on_retry
        self._closed = threading.Event()

    def call(self, request: Message, token: str = "", patience: float = 60) -> Any:
        """Makes the call that `request` is for. Its request id or its turn number makes a retry safe."""
        if "request_id" in request.DESCRIPTOR.fields_by_name:
            setattr(request, "request_id", secrets.token_urlsafe(24))  # noqa: B010
        method = getattr(self._stub, request.DESCRIPTOR.name.removesuffix("Request"))
        give_up_at, pauses = time.monotonic() + patience, _pauses()
        reported = False
        while True:
            try:
                return method(request, metadata=_bearer(token), timeout=_CALL_SECONDS)
            except grpc.RpcError as error:
                if error.code() not in _PASSING_CODES or time.monotonic() >= give_up_at:
                    raise CallError(error) from None
            if not reported:
                reported = True
                self._on_retry()
            time.sleep(next(pauses))

    def watch(self, game_id: str, token: str, after: int | None, deliver: Callable[[StreamNews], None]) -> None:
        """Delivers the stream from another thread, with no gap or repeat, until `StreamEnded` or a `CallError`."""
        request = WatchGameRequest(game_id=game_id, after_sequence=after, include_game=True)
        threading.Thread(target=self._follow, args=(request, token, deliver), daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._channel.close()

    def _follow(self, request: WatchGameRequest, token: str, deliver: Callable[[StreamNews], None]) -> None:
        pauses = _pauses()
        while not self._closed.is_set():
            try:
                for update in self._stub.WatchGame(request, metadata=_bearer(token)):
                    pauses = _pauses()
                    if update.HasField("game"):
                        request.after_sequence = update.game.sequence
                    elif update.events:
                        request.after_sequence = update.events[-1].sequence
                    deliver(update)
            except grpc.RpcError as error:
                if error.code() not in _CUT_CODES:
                    return deliver(CallError(error))
                deliver(StreamLost())
                self._closed.wait(next(pauses))
            else:
                return deliver(StreamEnded())
        return None


def _pauses() -> Iterator[float]:
    """Growing and uneven, so that a restarted server's clients do not all come back at once."""
    pause = 0.2
    while True:
        yield random.uniform(pause / 2, pause)
        pause = min(2 * pause, 3)


def _bearer(token: str) -> tuple[tuple[str, str], ...]:
    return (("authorization", f"Bearer {token}"),) if token else ()


def _reason(error: grpc.RpcError) -> str:
    info = ErrorInfo()
    trailers: Any = error.trailing_metadata() or ()
    for key, value in trailers:
        if key == "grpc-status-details-bin":
            for detail in Status.FromString(value).details:
                detail.Unpack(info)
    return str(info.reason)
