"""The errors that the SDK raises, and which of them a retry can help."""

from collections.abc import Mapping
from typing import Any, Final

import grpc
from google.rpc.code_pb2 import Code
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status


class PresidentError(Exception):
    """A call or a stream failed.

    `code` is the gRPC code's name. `reason` is the server's stable reason, such as "RANK_TOO_LOW", or the code again
    if the server gave none. `message` is for people. `retry_after` is the wait that the server asked for, in seconds.
    `metadata` has what goes with the reason, such as "game_id" with "ALREADY_PLAYING".
    """

    def __init__(
        self,
        code: str,
        message: str,
        reason: str = "",
        retry_after: float | None = None,
        metadata: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(code, message, reason, retry_after)
        self.metadata = dict(metadata or {})
        self.code, self.message, self.reason, self.retry_after = code, message, reason or code, retry_after

    def __str__(self) -> str:
        return f"{self.reason}: {self.message}"

    @staticmethod
    def from_status(status: Status) -> "PresidentError":
        """Makes the error that a `google.rpc.Status` describes, such as `PlayGame`'s `signal_status`."""
        info, retry, retry_after = ErrorInfo(), RetryInfo(), None
        for detail in status.details:
            detail.Unpack(info)
            if detail.Unpack(retry):
                retry_after = retry.retry_delay.ToMilliseconds() / 1000
        code = Code.Name(status.code) if status.code in Code.values() else "UNKNOWN"
        # gRPC reports some cut connections with these codes. The server's own errors always have a reason.
        if not info.reason and code in ("INTERNAL", "UNKNOWN"):
            code = "UNAVAILABLE"
        kind = Unavailable if retry_after is not None else _KINDS.get(code, ServerError)
        return kind(code, status.message, info.reason, retry_after, info.metadata)

    @staticmethod
    def from_rpc(error: grpc.RpcError) -> "PresidentError":
        """Makes the error that a generated stub's exception describes."""
        trailers: Any = error.trailing_metadata() or ()
        for key, value in trailers:
            if key == "grpc-status-details-bin":
                return PresidentError.from_status(Status.FromString(value))
        for symptom, cause in _WRONG_PROTOCOLS.items():
            if symptom in (error.details() or ""):
                return InvalidRequest("INVALID_ARGUMENT", f"{cause} ({error.details()})", "WRONG_PROTOCOL")
        return PresidentError.from_status(Status(code=error.code().value[0], message=error.details()))


class Refused(PresidentError):
    """The server refused the request, and nothing changed. The SDK does not retry it."""


class InvalidRequest(Refused):
    """The request is malformed, too large, has a cursor that is out of range, or went to the wrong kind of port."""


class NotAllowed(Refused):
    """The credential is missing, wrong, expired or revoked, or does not permit this. Or the person is banned."""


class NotFound(Refused):
    """There is no such game, or it has expired."""


class Conflict(Refused):
    """The game does not allow this now: an illegal move, a turn that has gone by, a full game."""


class Unavailable(PresidentError):
    """The server cannot be reached or asks to wait, and `patience` has run out. A change may have taken effect."""


class ServerError(PresidentError):
    """The server failed, its data is damaged, or it does not have this call."""


_WRONG_PROTOCOLS: Final = {
    "Trying to connect an http1.x server": "this is the HTTP port, and the Python SDK needs gRPC's, by default 50051",
    "WRONG_VERSION_NUMBER": "this port does not speak TLS",
}
"""gRPC reports these mistakes as UNAVAILABLE, and tells them apart only in its message."""

_KINDS: Final[dict[str, type[PresidentError]]] = {
    **dict.fromkeys(("INVALID_ARGUMENT", "OUT_OF_RANGE", "RESOURCE_EXHAUSTED"), InvalidRequest),
    **dict.fromkeys(("UNAUTHENTICATED", "PERMISSION_DENIED"), NotAllowed),
    **dict.fromkeys(("FAILED_PRECONDITION", "ABORTED"), Conflict),
    **dict.fromkeys(("UNAVAILABLE", "DEADLINE_EXCEEDED", "CANCELLED"), Unavailable),
    "NOT_FOUND": NotFound,
}
