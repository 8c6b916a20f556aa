"""One HTTP connection: uvicorn's protocol, with a bound on all that a client can make it hold or wait for.

The application is called only once a request has arrived whole, so a half-sent one holds nothing but its bytes.
This relies on uvicorn's internals, which is why its version is pinned.
"""

import asyncio
from contextvars import Context
from typing import Any, Final, Protocol

import httptools
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol, RequestResponseCycle

from president_service import limits, metrics
from president_service.auth.headers import client_address
from president_service.errors import ApiError, Fault, malformed
from president_service.settings import Settings
from president_service.throttle import is_within_rate
from president_service.transports import bodies, json_output
from president_service.transports.asgi import error_headers, error_json
from president_service.transports.http_budgets import Budgets

_PROMPT_REFUSALS: Final = {400: 100, 431: 2}
"""Each second, by status. A head that is too large may have megabytes behind it to discard."""
_REFUSAL_DELAY: Final = 0.05
_DISCARDED_BYTES: Final = 64 * 1024 * 1024
_OBJECT_BYTES: Final = 128
"""About what Python adds to each header."""
_ORDINARY_BYTES: Final = 16 * 1024
"""A request that is being served is charged only beyond this, so that ordinary streams are never evicted."""

OFFERED_UPGRADE: Final = "offered-upgrade"
"""The name under which the application finds a request's `Upgrade` header."""


class Tunnel(Protocol):
    """The protocol that a connection was upgraded to."""

    is_served: bool

    def receive(self, data: bytes) -> None: ...
    def held_bytes(self) -> int: ...
    def shut_down(self) -> None: ...
    def disconnect(self) -> None: ...


class _HeadTooLarge(Exception):
    pass


class HttpConnection(HttpToolsProtocol):
    def __init__(self, settings: Settings, budgets: Budgets, **uvicorn_arguments: Any) -> None:
        super().__init__(**uvicorn_arguments)
        self._settings = settings
        self._patience = settings.request_time
        self._budgets = budgets
        self._unanswered: list[tuple[RequestResponseCycle, int]] = []
        """Oldest first, each with the bytes that it holds."""
        self._discarded: int | None = None
        """The bytes thrown away since the connection stopped taking requests."""
        self._arrival_timer: asyncio.TimerHandle | None = None
        self._reading_timer: asyncio.TimerHandle | None = None
        self._largest_write = 0
        """Of those not yet read. The event loop keeps all of one until its last byte has gone."""
        self._tunnel: Tunnel | None = None
        self._forget_request()

    def _forget_request(self) -> None:
        self.url, self.headers, self.scope = b"", [], None  # type: ignore[assignment]
        self._is_arriving = self._has_head = False
        self._fields = self._field_bytes = 0
        self._framing_bytes = 0
        """All but the body. The parser reports a field only at its end, and chunk sizes never."""
        self._body = bytearray()

    # Opening and closing

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._socket = transport
        super().connection_made(transport)
        self.address = client_address(self._settings, {}, self.client[0] if self.client else "")
        self._expect_request()
        self._budgets.opened(self)

    def eof_received(self) -> None:
        self._expect_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._let_go()

    def shutdown(self) -> None:
        if self._tunnel:
            self._tunnel.shut_down()
        elif self._has_head:
            self.retire(within=0)
        else:
            super().shutdown()

    def _abort(self) -> None:
        self._socket.abort()
        self._let_go()

    def _let_go(self) -> None:
        self._budgets.closed(self)
        for timer in self._arrival_timer, self._reading_timer, self.timeout_keep_alive_task:
            if timer:
                timer.cancel()
        # uvicorn tells only the last of several pipelined requests.
        for cycle, _ in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
        self._unanswered.clear()
        if self._tunnel:
            self._tunnel.disconnect()
            self._tunnel = None
        self._stop_reading()

    # Reading a request

    def data_received(self, data: bytes) -> None:
        if self._tunnel:
            self._tunnel.receive(data)
            self._budgets.buffered(self, len(data))
            return
        if self._discarded is not None:
            self._discarded += len(data)
            if self._discarded > _DISCARDED_BYTES:
                metrics.LIMITED.labels("refused_bytes").inc()
                self._abort()
            return
        self._unset_keepalive_if_required()
        self._is_arriving = True
        try:
            self._parse(data)
            if self._is_arriving:
                self._await_rest(len(data))
        # uvicorn raises the last two for a bad URL. The parser wraps whatever its callbacks raise.
        except (httptools.HttpParserError, _HeadTooLarge, ValueError, AttributeError) as error:
            if isinstance(error.__context__ or error, _HeadTooLarge):
                metrics.LIMITED.labels("head").inc()
                most = f"{limits.HEADERS} headers and {limits.HEAD_BYTES // 1024} KiB"
                self._refuse(ApiError(Fault.TOO_LARGE, f"a request's head may have at most {most}"), 431)
            else:
                self._refuse(malformed("the request", "is not valid HTTP/1.1"), 400)

    def _parse(self, data: bytes) -> None:
        while True:
            self._framing_bytes += len(data)
            try:
                return self.parser.feed_data(data)
            except httptools.HttpParserUpgrade as upgrade:
                # llhttp skips the body of a request that offers an upgrade, as `curl --http2` and Java's client do.
                data = self._head_without_upgrade() + data[upgrade.args[0] :]
                self._forget_request()
                self.parser = httptools.HttpRequestParser(self)
                self.parser.set_dangerous_leniencies(lenient_data_after_close=True)

    def _head_without_upgrade(self) -> bytes:
        method, version = self.parser.get_method(), self.parser.get_http_version().encode()
        if method == b"CONNECT":
            raise ValueError("llhttp takes every CONNECT for an upgrade")
        renamed = {b"upgrade": OFFERED_UPGRADE.encode()}
        fields = b"".join(b"%b: %b\r\n" % (renamed.get(name, name), value) for name, value in self.headers)
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self.url, version, fields)

    def on_message_begin(self) -> None:
        if self._discarded is not None:
            raise ValueError("evicted while reading the request before")
        if len(self._unanswered) >= limits.PIPELINED_REQUESTS:
            metrics.LIMITED.labels("pipelined_requests").inc()
            raise ValueError("too many requests ahead of their answers")
        self._is_arriving = True
        super().on_message_begin()

    def on_header(self, name: bytes, value: bytes) -> None:
        self._fields += 1
        self._field_bytes += len(name) + len(value) + len(b": \r\n")
        if self._fields > limits.HEADERS or self._field_bytes > limits.HEAD_BYTES:
            raise _HeadTooLarge
        # Trailers are dropped: one could pose as a header that a proxy vouches for.
        if not self._has_head:
            super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self.url) + self._field_bytes > limits.HEAD_BYTES:
            raise _HeadTooLarge
        self._has_head = True

    def on_body(self, body: bytes) -> None:
        self._framing_bytes = max(0, self._framing_bytes - len(body))
        self._body += body

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            self._hand_over(is_whole=True)

    def _await_rest(self, received: int) -> None:
        if self._framing_bytes > limits.HEAD_BYTES:
            raise _HeadTooLarge
        if self._has_head:
            headers = dict(self.headers)
            size = int(headers.get(b"content-length", len(self._body)))
            if size > bodies.largest_on_the_wire(headers.get(b"content-type", b"")):
                self._hand_over(is_whole=False)
                return
        self._expect_request()
        self._budgets.buffered(self, received + self._fields * _OBJECT_BYTES)

    def _expect_request(self) -> None:
        if self._unanswered:
            return
        if self._has_head and self.expect_100_continue:
            self.expect_100_continue = False
            self.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        self._arrival_timer = self._arrival_timer or self.loop.call_later(self._patience, self._time_out)

    def _hand_over(self, is_whole: bool) -> None:
        """A body that is too large is left out, for the application to refuse in the caller's protocol."""
        self.expect_100_continue = False
        super().on_headers_complete()
        # uvicorn stops reading behind a pipelined request, and would not see the client go.
        self.flow.resume_reading()
        if self._arrival_timer:
            self._arrival_timer.cancel()
            self._arrival_timer = None
        cycle = self.cycle
        cycle.transport = cycle.scope["connection"] = self  # type: ignore[assignment,typeddict-unknown-key]
        cycle.message_event.set()
        if is_whole:
            cycle.body, cycle.more_body = self._body, False
        size = self._request_bytes() + 16 * _OBJECT_BYTES
        self._unanswered.append((cycle, size))
        self._forget_request()
        if not is_whole:
            self._close_after_answers()
        if size > _ORDINARY_BYTES or len(self._unanswered) > 1:
            self._budgets.buffered(self, size)

    # Refusing

    def _refuse(self, error: ApiError, status: int) -> None:
        if self._unanswered:
            self._close_after_answers()
            return
        self._stop_reading()
        if is_within_rate(f"status {status}", _PROMPT_REFUSALS[status]):
            self._answer_and_linger(error, status)
        else:
            # Whoever connects again as soon as they are refused would otherwise keep the event loop busy.
            self.flow.pause_reading()
            self.loop.call_later(_REFUSAL_DELAY, self._answer_and_linger, error, status)

    def _answer_and_linger(self, error: ApiError, status: int) -> None:
        if not self._socket.is_closing():
            self.flow.resume_reading()
            self._write_error(error, status)
            self._linger()

    def _time_out(self) -> None:
        metrics.LIMITED.labels("request_time").inc()
        self._drop(ApiError(Fault.REQUEST_TIMEOUT, f"a request must arrive whole within {self._patience:g} s"), 408)

    def _drop(self, error: ApiError, status: int) -> None:
        if self._discarded is None and not self._unanswered and not self._socket.is_closing():
            self._write_error(error, status)
        self._abort()

    def _write_error(self, error: ApiError, status: int) -> None:
        answer = error_json(error)
        answer["error"]["code"] = status
        body = json_output.dumps(answer)
        headers = (
            *self.server_state.default_headers,
            *error_headers(error),
            (b"content-type", b"application/json"),
            (b"content-length", b"%d" % len(body)),
            (b"connection", b"close"),
        )
        self.transport.write(STATUS_LINE[status] + b"".join(b"%b: %b\r\n" % each for each in headers) + b"\r\n" + body)

    def _stop_reading(self) -> None:
        self._discarded = self._discarded or 0
        self._forget_request()

    def _close_after_answers(self) -> None:
        self._stop_reading()
        self.cycle.keep_alive = False

    def _linger(self) -> None:
        """Most clients send all of a request before they read, and would lose the answer if the connection closed."""
        if self.transport.can_write_eof():
            self.transport.write_eof()
        self._arrival_timer = self._arrival_timer or self.loop.call_later(self._patience, self._time_out)

    # Answering: each request's cycle is given this connection as its transport

    def write(self, data: bytes) -> None:
        self.transport.write(data)
        if self._unread_bytes():
            self._largest_write = max(self._largest_write, len(data))
            self._budgets.buffered(self, 2 * len(data))
        else:
            self._largest_write = 0

    def write_chunk(self, data: bytes) -> None:
        """Adds to an answer that is being streamed."""
        self.write(b"%x\r\n%b\r\n" % (len(data), data))

    def is_writable(self) -> bool:
        return not self.flow.write_paused and not self.transport.is_closing()

    def is_closing(self) -> bool:
        return self.transport.is_closing()

    def close(self) -> None:
        if self._discarded is not None and len(self._unanswered) == 1:
            self._linger()
        else:
            self.transport.close()

    def on_response_complete(self) -> None:
        if not self._unanswered:
            return  # Evicted while writing this answer.
        del self._unanswered[0]
        # In an empty context, so that the keep-alive timer does not keep the request's variables alive.
        Context().run(super().on_response_complete)
        if not self._unanswered:
            self.cycle = None  # type: ignore[assignment]
            self.note_unserved()
            if self._is_arriving:
                self._expect_request()
        if self._unread_bytes():
            self._expect_reading()

    def _expect_reading(self) -> None:
        """A finished answer may be read slowly, but not left. A stream may: it catches up from the log."""
        if not self._reading_timer:
            self._check_reading(0, 0)

    def _check_reading(self, unread_before: int, since: float) -> None:
        unread, now = self._unread_bytes(), self.loop.time()
        if not unread:
            self._reading_timer = None
        elif unread == unread_before and now - since >= self._patience:
            metrics.LIMITED.labels("unread_answer").inc()
            self._abort()
        else:
            since = since if unread == unread_before else now
            self._reading_timer = self.loop.call_later(self._patience / 10, self._check_reading, unread, since)

    # Upgrading

    def upgrade(self, answer: bytes, tunnel: Tunnel) -> None:
        """Answers the request that is being served, and gives `tunnel` all that arrives from now on."""
        if self._is_arriving or self._discarded is not None or len(self._unanswered) != 1:
            raise malformed("the request", "must be answered before anything more is sent")
        self._unanswered.clear()
        self.cycle.disconnected = True  # So that uvicorn expects no answer of its own.
        self.cycle = self.parser = None  # type: ignore[assignment]
        self._tunnel = tunnel
        self.write(answer)
        self.note_unserved()

    def end_tunnel(self, last: bytes, may_linger: bool) -> None:
        self._tunnel = None
        self._stop_reading()
        self.flow.resume_reading()
        self.note_unserved()
        self.write(last)
        self._linger()
        if not (may_linger and self.transport.can_write_eof()):
            self.transport.close()

    # What the budgets ask

    def note_unserved(self) -> None:
        self._budgets.unserved(self)

    def is_unserved(self) -> bool:
        return not self._tunnel.is_served if self._tunnel else not self._unanswered

    def buffered_bytes(self) -> int:
        served = sum(size for _, size in self._unanswered)
        unread = self._unread_bytes()
        arriving = self._tunnel.held_bytes() if self._tunnel else self._request_bytes()
        return arriving + max(0, served - _ORDINARY_BYTES) + (unread and unread + self._largest_write)

    def evict(self) -> None:
        if self._is_arriving:
            self._drop(ApiError(Fault.RATE_LIMITED, "too many unfinished requests; try again", retry_after=1), 429)
        else:
            self._abort()

    def _request_bytes(self) -> int:
        head = max(self._framing_bytes, len(self.url) + self._field_bytes)
        return head + self._fields * _OBJECT_BYTES + len(self._body)

    def _unread_bytes(self) -> int:
        return self._socket.get_write_buffer_size()
