"""An HTTP connection that has become a WebSocket: whole messages in, frames out.

Bytes are parsed only while a message is awaited, so a client that sends faster than it is served is held back by TCP.
A quiet client is pinged, and cut off if it sends nothing back.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial
from typing import Final

from websockets.datastructures import Headers
from websockets.exceptions import PayloadTooBig
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import OPEN, SERVER, Protocol
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from president_service import limits
from president_service.errors import ApiError, malformed, shutting_down
from president_service.http.connection import Connection
from president_service.http.requests import OFFERED_UPGRADE
from president_service.limits.meters import Metered
from president_service.limits.refusals import count_limited, too_large

_NO_LOG: Final = logging.Logger("websockets", logging.CRITICAL)
"""For the library, which would log frames, with their tokens and cards."""

_SLICE_BYTES: Final = 512
"""Parsed at a time, since one read can hold 40,000 frames."""
_PARTING_SECONDS: Final = 0.25
_TIMER_SLACK: Final = 0.05
_PING: Final = Frame(Opcode.PING, b"").serialize(mask=False)
_BYTES_BETWEEN_PINGS: Final = 16 * 1024
"""A ping waits behind all that is unread. With pings among the messages, a slow client answers as it catches up."""
_HANDSHAKE_HEADERS: Final = ("sec-websocket-key", "sec-websocket-protocol", "sec-websocket-version")


def accept(request_headers: Mapping[str, str], subprotocol: str) -> Response:
    """The answer to a handshake. It names `subprotocol` if the client offers it."""
    if not (upgrade := request_headers.get(OFFERED_UPGRADE)):
        raise malformed("the request", "must open a WebSocket, and any proxy must pass on `Upgrade` and `Connection`")
    headers = Headers({"connection": "upgrade", "upgrade": upgrade})
    headers.update({name: value for name, value in request_headers.items() if name in _HANDSHAKE_HEADERS})
    handshake = ServerProtocol(
        select_subprotocol=lambda _, offered: Subprotocol(subprotocol) if subprotocol in offered else None,
        logger=_NO_LOG,
    )
    answer = handshake.accept(Request("/", headers))
    if handshake.handshake_exc:
        raise malformed("the WebSocket handshake", f"failed: {handshake.handshake_exc!s:.100}")
    return answer


class WebSocket:
    def __init__(self, connection: Connection, pace: Callable[[], Awaitable[None]]) -> None:
        """`pace` is awaited within a large frame, and for pings and fragments beyond one a second."""
        self.has_caller = False
        """Set it once the client has been admitted. Until then the socket may be closed to make room."""
        self.is_writable, self.drain = connection.is_writable, connection.drain
        self._connection = connection
        self._pace = pace
        self._protocol = Protocol(SERVER, max_size=limits.REQUEST_BYTES, logger=_NO_LOG)
        self._unparsed = bytearray()
        self._parsed_bytes = 0
        """Of the frame that is arriving, and of a large one before it, which the parser keeps until the next."""
        self._frames: list[Frame] = []
        self._fragments = bytearray()
        self._next_free_frame = 0.0
        self._arrival: asyncio.Future[None] | None = None
        self._heard_at = time.monotonic()
        self._bytes_since_ping = 0
        self._pongs_due = 0

    def start(self, answer: Response, serve: Coroutine[None, None, None]) -> None:
        """Sends the handshake's answer, and runs `serve` until it ends or the client goes."""
        self._task = asyncio.create_task(Metered(serve))
        self._task.add_done_callback(self._free_parser)
        self._connection.session = self
        self._check_silence()
        self._connection.note_unserved()
        self._connection.write(answer.serialize())

    def write(self, frames: bytes) -> None:
        self._connection.write(frames)
        self._bytes_since_ping += len(frames)
        if self._bytes_since_ping > _BYTES_BETWEEN_PINGS:
            self._ping()

    async def message(self) -> bytes:
        while True:
            while not self._frames:
                await self._parse_more()
            frame = self._frames.pop(0)
            if frame.opcode is Opcode.CLOSE:
                self._finish()
                raise asyncio.CancelledError
            if frame.opcode in DATA_OPCODES:
                self._fragments += frame.data
                if frame.fin:
                    message, self._fragments = bytes(self._fragments), bytearray()
                    self._bytes_since_ping = 0  # So that a player who keeps moving is never pinged.
                    return message
            elif frame.opcode is Opcode.PONG and self._pongs_due:
                self._pongs_due -= 1
                continue
            else:
                self._flush()
            if (now := time.monotonic()) < self._next_free_frame:
                await self._pace()
            else:
                self._next_free_frame = now + 1

    async def close(self, code: CloseCode, reason: str) -> None:
        self.has_caller = False
        self._connection.note_unserved()
        # Godot drops the messages that it finds together with a close frame.
        await asyncio.sleep(_PARTING_SECONDS)
        if self._protocol.state is OPEN:
            self._protocol.send_close(code, reason)
        self._finish()

    async def _parse_more(self) -> None:
        if fault := self._protocol.parser_exc:
            raise _refusal(fault)
        if self._connection.is_stopping:
            raise shutting_down()
        if not self._unparsed:
            self._connection.socket.resume_reading()
            self._arrival = asyncio.get_running_loop().create_future()
            await self._arrival
        data = self._unparsed[:_SLICE_BYTES]
        del self._unparsed[:_SLICE_BYTES]
        self._protocol.receive_data(data)
        self._frames = self._protocol.events_received()  # type: ignore[assignment]
        self._parsed_bytes += len(data)
        if self._frames:
            size = len(self._frames[-1].data)
            self._parsed_bytes = size if size > limits.SMALL_MESSAGE_BYTES else 0
        elif self._parsed_bytes % limits.SMALL_MESSAGE_BYTES < len(data):
            await self._pace()

    def _flush(self) -> None:
        """Sends the pongs that are due. A close frame waits until the last message has gone."""
        if self._protocol.state is OPEN and (pongs := self._protocol.data_to_send()):
            self.write(b"".join(pongs))

    def _finish(self) -> None:
        self._connection.write(b"".join(self._protocol.data_to_send()))
        self._connection.close()

    def _ping(self) -> None:
        self._bytes_since_ping = 0
        self._pongs_due += 1
        self._connection.write(_PING)

    def _check_silence(self, pinged_at: float = 0) -> None:
        now, patience = time.monotonic(), self._connection.settings.client_silence / 2
        if len(self._unparsed) > _SLICE_BYTES and self.is_writable():
            self._heard_at = now  # It is we who have stopped reading.
        if self._heard_at < pinged_at:
            count_limited("client_silence")
            self._connection.abort()
        elif (wait := self._heard_at + patience - now) > _TIMER_SLACK:
            self._connection.set_timer(wait, self._check_silence)
        else:
            self._connection.set_timer(patience, partial(self._check_silence, now))
            self._ping()

    def _free_parser(self, _: object) -> None:
        """The parser and its error refer back to the protocol, and would keep its buffer until a full collection."""
        self._protocol.parser.close()
        self._protocol.parser_exc = None

    def _wake(self) -> None:
        if self._arrival and not self._arrival.done():
            self._arrival.set_result(None)

    # Called by the connection

    def receive(self, data: bytes) -> None:
        self._heard_at = time.monotonic()
        self._unparsed += data
        if len(self._unparsed) > _SLICE_BYTES:
            self._connection.socket.pause_reading()
        self._wake()

    def held_bytes(self) -> int:
        # A buffer that grows, or is emptied from its front, takes up to twice its length.
        return 2 * (len(self._unparsed) + self._parsed_bytes + len(self._fragments))

    def is_served(self) -> bool:
        return self.has_caller

    def explain_eviction(self) -> None:
        pass

    def shut_down(self) -> None:
        self._wake()

    def disconnect(self) -> None:
        self._task.cancel()
        del self._task  # Its traceback will refer back to this socket.


def _refusal(fault: Exception) -> ApiError:
    return too_large() if isinstance(fault, PayloadTooBig) else malformed("a frame", f"is not valid: {fault}")
