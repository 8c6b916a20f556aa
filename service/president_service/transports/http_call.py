"""A call on the HTTP port, as each of that port's transports reads and answers it."""

import math
from collections.abc import Awaitable, Callable
from typing import Any, Final

import orjson
from google.rpc import code_pb2
from starlette.types import Receive, Scope, Send

from president_service.errors import ApiError, Fault
from president_service.http.exchange import EXCHANGE, Exchange
from president_service.http.requests import RawHeaders
from president_service.transports import json_output
from president_service.transports.dispatcher import RequestInfo

JSON: Final = (b"content-type", b"application/json")
UNBUFFERED: Final = (b"x-accel-buffering", b"no")
"""Tells nginx to pass a stream on at once."""

STATUS_BY_CODE: Final[dict[int, int]] = {
    code_pb2.INVALID_ARGUMENT: 400,
    code_pb2.FAILED_PRECONDITION: 400,
    code_pb2.OUT_OF_RANGE: 400,
    code_pb2.UNAUTHENTICATED: 401,
    code_pb2.PERMISSION_DENIED: 403,
    code_pb2.NOT_FOUND: 404,
    code_pb2.ABORTED: 409,
    code_pb2.RESOURCE_EXHAUSTED: 429,
    code_pb2.INTERNAL: 500,
    code_pb2.DATA_LOSS: 500,
    code_pb2.UNIMPLEMENTED: 501,
    code_pb2.UNAVAILABLE: 503,
    code_pb2.DEADLINE_EXCEEDED: 504,
}
_STATUS_BY_REASON: Final[dict[str, int]] = {
    Fault.TOO_LARGE: 413,
    Fault.METHOD_NOT_ALLOWED: 405,
    Fault.REQUEST_TIMEOUT: 408,
}


class HttpCall:
    __slots__ = ("_send", "exchange", "info", "is_started", "path_fields", "request")

    def __init__(self, transport: str, scope: Scope, send: Send) -> None:
        self.exchange: Exchange = scope[EXCHANGE]
        self.request = self.exchange.request
        self.path_fields: dict[str, str] = scope.get("path_params", {})
        self.is_started = False
        self._send = send
        headers: dict[str, str] = {}
        for raw_name, raw_value in self.request.headers:
            name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
            headers[name] = f"{headers[name]},{value}" if name in headers else value
        self.info = RequestInfo(transport, headers, scope["client"][0])

    async def start(self, status: int, *headers: tuple[bytes, bytes]) -> None:
        """Sets the response's head, unless it is set already. Write the body to `exchange`."""
        if self.is_started:
            return
        self.is_started = True
        always = (
            (b"cache-control", b"no-store"),
            (b"x-content-type-options", b"nosniff"),
            (b"x-request-id", self.info.request_id.encode()),
        )
        await self._send({"type": "http.response.start", "status": status, "headers": headers + always})

    async def answer(self, status: int, body: bytes, *headers: tuple[bytes, bytes]) -> None:
        """Sends the body, or the last piece of one that is started."""
        await self.start(status, *headers)
        self.exchange.write(body, is_last=True)

    async def refuse(self, error: ApiError, *headers: tuple[bytes, bytes], status: int = 0) -> None:
        """Answers with an error in REST's form."""
        status = status or _status_of(error)
        own_headers, body = describe_error(error, status)
        await self.answer(status, body, *own_headers, *headers)

    async def refuse_verb(self, allowed: str) -> None:
        error = ApiError(Fault.METHOD_NOT_ALLOWED, f"this route takes {allowed}, not {self.request.method}")
        await self.refuse(error, (b"allow", allowed.encode()))


class Endpoint:
    """A route's ASGI application. It skips Starlette's request and response objects, which would slow every move."""

    def __init__(self, transport: str, serve: Callable[[HttpCall], Awaitable[None]]) -> None:
        self._transport = transport
        self._serve = serve

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        return self._serve(HttpCall(self._transport, scope, send))


def error_json(error: ApiError, status: int = 0) -> dict[str, Any]:
    details = json_output.to_dict(error.status())["details"]
    status = status or _status_of(error)
    return {"error": {"code": status, "status": error.code_name, "message": error.message, "details": details}}


def describe_error(error: ApiError, status: int) -> tuple[RawHeaders, bytes]:
    headers = [JSON]
    if error.retry_after is not None:
        headers.append((b"retry-after", b"%d" % math.ceil(error.retry_after)))
    if error.code == code_pb2.UNAUTHENTICATED:
        headers.append((b"www-authenticate", b"Bearer"))
    return headers, orjson.dumps(error_json(error, status))


def _status_of(error: ApiError) -> int:
    return _STATUS_BY_REASON.get(error.reason) or STATUS_BY_CODE[error.code]
