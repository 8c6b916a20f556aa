"""`PlayGame` over a WebSocket, in JSON or in binary."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from functools import lru_cache, partial
from typing import Final, cast

from google.protobuf.message import Message
from google.rpc import code_pb2
from google.rpc.status_pb2 import Status
from starlette.routing import Route
from starlette.types import Receive, Scope, Send
from websockets.datastructures import Headers
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol

from president.v1.game_service_pb2 import PlayGameRequest, PlayGameResponse
from president_service.auth.headers import check_is_local, check_origin
from president_service.auth.permissions import Role
from president_service.errors import ApiError, Fault, malformed
from president_service.streams.broadcast import Outlet, Update, encoded
from president_service.transports import json_input, json_output, protobuf_input
from president_service.transports.asgi import request_info, send_error
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.http_connection import OFFERED_UPGRADE, HttpConnection
from president_service.transports.methods import METHODS
from president_service.transports.websocket_connection import NO_LOG, WebSocket

ROUTE: Final = "/v1/games/{game_id}:play"

_BINARY: Final = Subprotocol("president.v1.proto")
_METHOD: Final = replace(next(method for method in METHODS if method.name == "PlayGame"), role=Role.VIEWER)
"""Anyone who may watch may open it, since some clients have no other stream."""
_HANDSHAKE_HEADERS: Final = ("sec-websocket-key", "sec-websocket-protocol", "sec-websocket-version")
_HEADERS_KEPT: Final = ("authorization", "traceparent", "x-forwarded-for")
_parse_binary: Final = partial(protobuf_input.parse, PlayGameRequest)
_parse_text: Final = partial(json_input.parse, PlayGameRequest, source="the message")
_CLOSE_CODES: Final[dict[int, CloseCode]] = {
    code_pb2.UNAVAILABLE: CloseCode.GOING_AWAY,  # Unity's client takes TRY_AGAIN_LATER for a protocol error.
    code_pb2.INTERNAL: CloseCode.INTERNAL_ERROR,
    code_pb2.DATA_LOSS: CloseCode.INTERNAL_ERROR,
}


def websocket_route(dispatcher: Dispatcher) -> Route:
    return Route(ROUTE, _Handshake(dispatcher))


class _Handshake:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        info = request_info("websocket", scope)
        if scope["method"] != "GET":
            error = ApiError(Fault.METHOD_NOT_ALLOWED, f"this route takes GET, not {scope['method']}")
            await send_error(send, info, error, (b"allow", b"GET"))
            return
        try:
            async with self._dispatcher.reporting_refusal(_METHOD.name, info):
                self._upgrade(scope["connection"], info, scope)
        except ApiError as error:
            await send_error(send, info, error)

    def _upgrade(self, connection: HttpConnection, info: RequestInfo, scope: Scope) -> None:
        check_is_local(self._dispatcher.settings, info.headers)
        check_origin(self._dispatcher.settings, info.headers)
        if scope["query_string"]:
            raise malformed("the query", "must be empty: send `token` and `watch` in the first message")
        answer = _accept(info)
        socket = WebSocket(connection, partial(self._dispatcher.pace_address, info))
        connection.upgrade(answer.serialize(), socket)
        # A browser sends a dozen headers, which would be held for the whole game.
        info.headers = {name: info.headers[name] for name in _HEADERS_KEPT if name in info.headers}
        play = _Play(socket, scope["path_params"]["game_id"], "Sec-WebSocket-Protocol" in answer.headers)
        socket.start(play.serve(self._dispatcher, info))


def _accept(info: RequestInfo) -> Response:
    if not (upgrade := info.headers.get(OFFERED_UPGRADE)):
        raise malformed("the request", "must open a WebSocket, and any proxy must pass on `Upgrade` and `Connection`")
    headers = Headers({"connection": "upgrade", "upgrade": upgrade})
    headers.update({name: value for name, value in info.headers.items() if name in _HANDSHAKE_HEADERS})
    handshake = ServerProtocol(
        select_subprotocol=lambda _, offered: _BINARY if _BINARY in offered else None, logger=NO_LOG
    )
    answer = handshake.accept(Request(ROUTE, headers))
    if handshake.handshake_exc:
        raise malformed("the WebSocket handshake", f"failed: {handshake.handshake_exc!s:.100}")
    answer.headers["X-Request-Id"] = info.request_id
    return answer


class _Play:
    """One socket's call."""

    def __init__(self, socket: WebSocket, game_id: str, is_binary: bool) -> None:
        self._socket = socket
        self._game_id = game_id
        self._parse = _parse_binary if is_binary else _parse_text
        self._frame = _binary_frame if is_binary else _text_frame

    def send(self, update: Update) -> None:
        self._socket.connection.write(self._frame(update))

    async def serve(self, dispatcher: Dispatcher, info: RequestInfo) -> None:
        try:
            await self._stream(dispatcher, info)
            end, code, reason = Status(), CloseCode.NORMAL_CLOSURE, ""
        except ApiError as error:
            end, code, reason = error.status(), _CLOSE_CODES.get(error.code, CloseCode.POLICY_VIOLATION), error.reason
        self.send(encoded(PlayGameResponse(end=end)))
        await self._socket.close(code, reason)

    async def _stream(self, dispatcher: Dispatcher, info: RequestInfo) -> None:
        first = await dispatcher.first_message(_METHOD.name, info, self._socket.message())
        read_first = partial(self._read_first, first)
        outlet = Outlet(self._socket.connection.is_writable, self.send)
        async with aclosing(dispatcher.stream(_METHOD, info, read_first, self._read_rest(), outlet)) as updates:
            async for update in updates:
                self._socket.is_served = True
                if update is not None:
                    self.send(update)
                    await self._socket.connection.flow.drain()

    def _read_first(self, data: bytes) -> Message:
        request = cast(PlayGameRequest, self._parse(data))
        if request.watch.game_id not in ("", self._game_id):
            raise malformed("watch.game_id", "must be left out, or be the game in the URL")
        if request.HasField("watch"):
            request.watch.game_id = self._game_id
        return request

    async def _read_rest(self) -> AsyncIterator[Message]:
        while True:
            yield self._parse(await self._socket.message())


# Cached, because most viewers of a game are sent the very same update, one after the other.


@lru_cache(maxsize=64)
def _binary_frame(update: bytes) -> bytes:
    return Frame(Opcode.BINARY, update).serialize(mask=False)


@lru_cache(maxsize=64)
def _text_frame(update: bytes) -> bytes:
    return Frame(Opcode.TEXT, json_output.to_json(PlayGameResponse.FromString(update))).serialize(mask=False)
