"""The errors of a call, in the one form that every transport sends."""

from datetime import timedelta
from enum import StrEnum
from typing import Final

from google.rpc import code_pb2
from google.rpc.error_details_pb2 import ErrorInfo, RetryInfo
from google.rpc.status_pb2 import Status

from president_engine.refusals import Reason

DOMAIN: Final = "president"


class Fault(StrEnum):
    """The service's own reasons for an error, each with its gRPC code. The engine's are in `Reason`."""

    code: int

    def __new__(cls, name: str, code: int) -> "Fault":
        fault = str.__new__(cls, name)
        fault._value_, fault.code = name, code
        return fault

    MALFORMED_REQUEST = "MALFORMED_REQUEST", code_pb2.INVALID_ARGUMENT
    REQUEST_ID_REUSED = "REQUEST_ID_REUSED", code_pb2.INVALID_ARGUMENT
    INVALID_CURSOR = "INVALID_CURSOR", code_pb2.INVALID_ARGUMENT
    INVALID_PAGE_TOKEN = "INVALID_PAGE_TOKEN", code_pb2.INVALID_ARGUMENT
    UNKNOWN_QUEUE = "UNKNOWN_QUEUE", code_pb2.INVALID_ARGUMENT
    ALREADY_PLAYING = "ALREADY_PLAYING", code_pb2.FAILED_PRECONDITION
    GAME_FULL = "GAME_FULL", code_pb2.FAILED_PRECONDITION
    SEAT_TAKEN = "SEAT_TAKEN", code_pb2.FAILED_PRECONDITION
    NOT_A_PERSON = "NOT_A_PERSON", code_pb2.FAILED_PRECONDITION
    GAME_ALREADY_STARTED = "GAME_ALREADY_STARTED", code_pb2.FAILED_PRECONDITION
    GAME_NOT_OVER = "GAME_NOT_OVER", code_pb2.FAILED_PRECONDITION
    GAME_PAUSED = "GAME_PAUSED", code_pb2.FAILED_PRECONDITION
    STALE_TURN = "STALE_TURN", code_pb2.ABORTED
    GAME_NOT_FOUND = "GAME_NOT_FOUND", code_pb2.NOT_FOUND
    ROUTE_NOT_FOUND = "ROUTE_NOT_FOUND", code_pb2.NOT_FOUND
    METHOD_NOT_ALLOWED = "METHOD_NOT_ALLOWED", code_pb2.UNIMPLEMENTED
    BAD_CREDENTIAL = "BAD_CREDENTIAL", code_pb2.UNAUTHENTICATED
    CREDENTIAL_EXPIRED = "CREDENTIAL_EXPIRED", code_pb2.UNAUTHENTICATED
    NOT_ALLOWED = "NOT_ALLOWED", code_pb2.PERMISSION_DENIED
    BANNED = "BANNED", code_pb2.PERMISSION_DENIED
    RATE_LIMITED = "RATE_LIMITED", code_pb2.RESOURCE_EXHAUSTED
    TOO_LARGE = "TOO_LARGE", code_pb2.RESOURCE_EXHAUSTED
    TOO_MANY_SEAT_CHANGES = "TOO_MANY_SEAT_CHANGES", code_pb2.RESOURCE_EXHAUSTED
    CURSOR_EXPIRED = "CURSOR_EXPIRED", code_pb2.OUT_OF_RANGE
    STORE_UNAVAILABLE = "STORE_UNAVAILABLE", code_pb2.UNAVAILABLE
    SHUTTING_DOWN = "SHUTTING_DOWN", code_pb2.UNAVAILABLE
    OVERLOADED = "OVERLOADED", code_pb2.UNAVAILABLE
    PROVIDER_UNAVAILABLE = "PROVIDER_UNAVAILABLE", code_pb2.UNAVAILABLE
    GAME_CORRUPT = "GAME_CORRUPT", code_pb2.DATA_LOSS
    INTERNAL = "INTERNAL", code_pb2.INTERNAL
    REQUEST_TIMEOUT = "REQUEST_TIMEOUT", code_pb2.DEADLINE_EXCEEDED


_BAD_SETUP: Final = (Reason.INVALID_RULES, Reason.INVALID_PLAYER_COUNT, Reason.INVALID_SCRIPTED_DEAL)
_INVALID_ARGUMENTS: Final = (Reason.UNKNOWN_CARD, Reason.UNKNOWN_PRESET, *_BAD_SETUP)
"""The engine's other reasons are about the state of a game, and so FAILED_PRECONDITION."""


class ApiError(Exception):
    """An error to send to the caller. `retry_after` is in seconds, and set where a retry helps."""

    def __init__(self, reason: Fault | Reason, message: str, retry_after: float | None = None, **metadata: str) -> None:
        super().__init__(message)
        self.metadata = metadata
        self.reason = reason
        self.message = message
        self.retry_after = retry_after

    @property
    def code(self) -> int:
        if isinstance(self.reason, Fault):
            return self.reason.code
        return code_pb2.INVALID_ARGUMENT if self.reason in _INVALID_ARGUMENTS else code_pb2.FAILED_PRECONDITION

    @property
    def code_name(self) -> str:
        return str(code_pb2.Code.Name(self.code))

    def status(self) -> Status:
        status = Status(code=self.code, message=self.message)
        status.details.add().Pack(ErrorInfo(reason=self.reason.value, domain=DOMAIN, metadata=self.metadata))
        if self.retry_after is not None:
            status.details.add().Pack(RetryInfo(retry_delay=timedelta(milliseconds=round(self.retry_after * 1000))))
        return status


class StoreUnavailable(ApiError):
    """Redis cannot serve this call now. If the call was a change, its outcome is unknown."""

    def __init__(self, message: str = "the game store cannot be reached; try again shortly") -> None:
        super().__init__(Fault.STORE_UNAVAILABLE, message, retry_after=1)


class NeedsNewerRelease(StoreUnavailable):
    """A newer release stored the data. This one would play the game by the wrong rules, or drop what was added."""

    def __init__(self) -> None:
        super().__init__("this needs a newer release of the server; try again")


class StartupError(Exception):
    """Stops start-up. Its message is shown to the operator as one line."""


def malformed(field: str, problem: str) -> ApiError:
    return ApiError(Fault.MALFORMED_REQUEST, f"{field} {problem}")


def not_allowed(why: str) -> ApiError:
    return ApiError(Fault.NOT_ALLOWED, why)


def game_not_found() -> ApiError:
    return ApiError(Fault.GAME_NOT_FOUND, "there is no such game: check its id, or it may have expired")


def game_corrupt() -> ApiError:
    return ApiError(Fault.GAME_CORRUPT, "this game's stored data is damaged")


def shutting_down() -> ApiError:
    return ApiError(Fault.SHUTTING_DOWN, "this server is shutting down; reconnect and carry on", retry_after=0.5)
