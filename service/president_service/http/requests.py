"""Parses a connection's bytes into whole requests, within the limits on their size and number."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, TypeAlias
from urllib.parse import unquote

import httptools

from president_service import limits
from president_service.errors import ApiError, Fault, malformed
from president_service.limits.refusals import count_limited, limited

RawHeaders: TypeAlias = list[tuple[bytes, bytes]]

OFFERED_UPGRADE: Final = "offered-upgrade"
"""The name under which the application finds a request's `Upgrade` header."""

_HEADER_OVERHEAD: Final = 128
_REQUEST_OVERHEAD: Final = 2048
"""About what Python's objects add, in bytes."""
_FREE_BYTES: Final = 16 * 1024
"""Whole requests count as held only beyond this, so that an ordinary stream is never evicted."""


@dataclass(slots=True)
class Request:
    method: str
    version: str
    path: str
    query: bytes
    headers: RawHeaders
    body: bytes | None
    """None if it is too large, which the application reports in the caller's protocol."""
    keep_alive: bool
    size: int


class _HeadTooLarge(Exception):
    pass


class RequestQueue:
    """The requests that have arrived whole and are not yet answered, and the one that is arriving after them."""

    def __init__(self, largest_body: Callable[[bytes], int]) -> None:
        """`largest_body` is given a content type."""
        self.whole: list[Request] = []
        """Oldest first."""
        self.is_closed = False
        """If so, no more may be fed."""
        self._largest_body = largest_body
        self._whole_bytes = 0
        self._parser = httptools.HttpRequestParser(self)
        self._reset()

    def _reset(self) -> None:
        self.is_arriving = self.has_head = self.expects_continue = False
        self._url = b""
        self._headers: RawHeaders = []
        self._body = bytearray()
        self._fields = self._field_bytes = 0
        self._framing_bytes = 0
        """All but the body. The parser reports a header only at its end, and a chunk's size line never."""

    def feed(self, data: bytes) -> None:
        """Bad input closes the queue. It raises ApiError only if no request waits to be answered before the error."""
        self.is_arriving = True
        try:
            self._parse(data)
            if self._framing_bytes > limits.HEAD_BYTES:
                raise _HeadTooLarge
            if self.has_head and self._is_body_too_large():
                self._add_request(None)
                self.close()
        except (httptools.HttpParserError, _HeadTooLarge, ValueError) as fault:
            self.close()
            # The parser wraps whatever its callbacks raise.
            is_too_large = isinstance(fault.__context__ or fault, _HeadTooLarge)
            if not self.whole:
                raise _head_too_large() if is_too_large else malformed("the request", "is not valid HTTP/1.1") from None
            if is_too_large:
                count_limited("head")

    def pop(self) -> None:
        self._whole_bytes -= self.whole.pop(0).size

    def close(self) -> None:
        if not self.is_closed:
            self.is_closed = True
            del self._parser  # It refers back to this queue.
            self._reset()
            if self.whole:
                self.whole[-1].keep_alive = False

    def held_bytes(self) -> int:
        return (self._arriving_bytes() if self.is_arriving else 0) + max(0, self._whole_bytes - _FREE_BYTES)

    # The parser's callbacks

    def on_message_begin(self) -> None:
        if len(self.whole) >= limits.PIPELINED_REQUESTS:
            count_limited("pipelined_requests")
            raise ValueError("too many requests ahead of their answers")
        self.is_arriving = True

    def on_url(self, url: bytes) -> None:
        self._url += url

    def on_header(self, name: bytes, value: bytes) -> None:
        self._fields += 1
        self._field_bytes += len(name) + len(value) + len(b": \r\n")
        if self._fields > limits.HEADERS or self._field_bytes > limits.HEAD_BYTES:
            raise _HeadTooLarge
        # Trailers are dropped: one could pose as a header that a proxy vouches for.
        if not self.has_head:
            name, value = name.lower(), value.rstrip(b" \t")
            self._headers.append((name, value))
            self.expects_continue |= name == b"expect" and value.lower() == b"100-continue"

    def on_headers_complete(self) -> None:
        if len(self._url) + self._field_bytes > limits.HEAD_BYTES:
            raise _HeadTooLarge
        self.has_head = True

    def on_body(self, body: bytes) -> None:
        self._framing_bytes = max(0, self._framing_bytes - len(body))
        self._body += body

    def on_message_complete(self) -> None:
        if not self._parser.should_upgrade():
            self._add_request(bytes(self._body))

    def _parse(self, data: bytes) -> None:
        while True:
            self._framing_bytes += len(data)
            try:
                return self._parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                # The parser skips the body of a request that offers an upgrade, as `curl --http2` and Java's client do.
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self._reset()
                self._parser = httptools.HttpRequestParser(self)

    def _head_without_upgrade(self) -> bytes:
        method, version = self._parser.get_method(), self._parser.get_http_version().encode()
        if method == b"CONNECT":
            raise ValueError("the parser takes every CONNECT for an upgrade")
        renamed = {b"upgrade": OFFERED_UPGRADE.encode()}
        fields = b"".join(b"%b: %b\r\n" % (renamed.get(name, name), value) for name, value in self._headers)
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self._url, version, fields)

    def _is_body_too_large(self) -> bool:
        headers = dict(self._headers)
        size = int(headers.get(b"content-length", len(self._body)))
        return size > self._largest_body(headers.get(b"content-type", b""))

    def _add_request(self, body: bytes | None) -> None:
        url, version = httptools.parse_url(self._url), self._parser.get_http_version()
        request = Request(
            method=self._parser.get_method().decode(),
            version=version,
            path=unquote((url.path or b"/").decode("ascii")),
            query=url.query or b"",
            headers=self._headers,
            body=body,
            keep_alive=version == "1.1" and self._parser.should_keep_alive(),
            size=self._arriving_bytes() + _REQUEST_OVERHEAD,
        )
        self.whole.append(request)
        self._whole_bytes += request.size
        self._reset()

    def _arriving_bytes(self) -> int:
        head = max(self._framing_bytes, len(self._url) + self._field_bytes)
        return head + self._fields * _HEADER_OVERHEAD + len(self._body)


def _head_too_large() -> ApiError:
    most = f"{limits.HEADERS} headers and {limits.HEAD_BYTES // 1024} KiB"
    return limited("head", f"a request's head may have at most {most}", reason=Fault.TOO_LARGE)
