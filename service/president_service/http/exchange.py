"""One request and its response, offered to the application as ASGI."""

import time
from collections.abc import Callable, Iterable
from email.utils import formatdate
from functools import lru_cache
from http import HTTPStatus
from typing import Final

from starlette.types import ASGIApp, Message

from president_service.http.connection import Connection
from president_service.http.requests import RawHeaders, Request
from president_service.logs import log

EXCHANGE: Final = "president.exchange"
"""The key of a request's `Exchange` in its ASGI scope."""

_STATUS_LINES: Final = {each.value: f"HTTP/1.1 {each.value} {each.phrase}\r\n".encode() for each in HTTPStatus}
_BODILESS: Final = (HTTPStatus.NO_CONTENT, HTTPStatus.NOT_MODIFIED)


class Exchange:
    """Adds what ASGI lacks: writing without a task, and taking the connection over."""

    def __init__(self, connection: Connection, request: Request, take_over: Callable[[], Connection]) -> None:
        self.request = request
        self.take_over = take_over
        self.is_writable = connection.is_writable
        self.drain = connection.drain
        self.outlives_client = False
        """Unless the application sets this, it is cancelled when the client goes."""
        self._connection = connection
        self._status = 0
        self._unsent_headers: RawHeaders | None = None
        self._is_chunked = self._has_written = self._is_complete = False

    async def run(self, application: ASGIApp) -> bool:
        """Returns whether the connection can take another request."""
        request = self.request
        scope = {
            "type": "http",
            "http_version": request.version,
            "method": request.method,
            "path": request.path,
            "query_string": request.query,
            "headers": request.headers,
            "client": self._connection.peer,
            EXCHANGE: self,
        }
        try:
            await application(scope, self._receive, self._send)
        except Exception:
            log.error("http_failed", exc_info=True)
            request.keep_alive = False
            if not self._has_written:
                self._status, self._unsent_headers = 500, [(b"content-type", b"text/plain")]
                self.write(b"Internal Server Error", is_last=True)
        return self._is_complete and self._keeps_alive()

    def write(self, data: bytes, is_last: bool = False) -> None:
        """Adds to the body, after `http.response.start`. The head goes out with the first piece, in one packet."""
        head = b"" if self._unsent_headers is None else self._head(self._unsent_headers, len(data) if is_last else None)
        if self._is_chunked:
            data = (data and b"%x\r\n%b\r\n" % (len(data), data)) + (b"0\r\n\r\n" if is_last else b"")
        self._unsent_headers, self._has_written, self._is_complete = None, True, is_last
        self._connection.write(head if self.request.method == "HEAD" else head + data)

    async def _receive(self) -> Message:
        return {"type": "http.request", "body": self.request.body or b""}

    async def _send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._status, self._unsent_headers = message["status"], list(message["headers"])
        else:
            self.write(message.get("body", b""), is_last=not message.get("more_body"))

    def _head(self, headers: RawHeaders, length: int | None) -> bytes:
        """`length` is None for a stream. HTTP/1.0 has no chunks, so there the closing of the connection ends one."""
        if length is None:
            self._connection.expect_acknowledgements()
        if self._status not in _BODILESS and b"content-length" not in dict(headers):
            if length is not None:
                headers.append((b"content-length", b"%d" % length))
            elif self.request.version == "1.1":
                headers.append((b"transfer-encoding", b"chunked"))
        head = response_head(self._status, headers, self._keeps_alive())
        self._is_chunked = (b"transfer-encoding", b"chunked") in headers
        return head

    def _keeps_alive(self) -> bool:
        return self.request.keep_alive and not self._connection.is_stopping


def response_head(status: int, headers: Iterable[tuple[bytes, bytes]], keep_alive: bool) -> bytes:
    lines = [b"%b: %b\r\n" % header for header in headers]
    fields = b"".join(lines)
    if not len(lines) == fields.count(b"\r") == fields.count(b"\n"):
        raise ValueError("a response header holds a line break")
    end = b"\r\n" if keep_alive else b"connection: close\r\n\r\n"
    return _STATUS_LINES[status] + _date_line(int(time.time())) + fields + end


@lru_cache(maxsize=1)
def _date_line(now: int) -> bytes:
    return f"date: {formatdate(now, usegmt=True)}\r\n".encode()
