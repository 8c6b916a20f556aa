"""Connect and gRPC-Web, for generated clients that have only HTTP/1.1. `connectrpc` does the framing."""

from base64 import b64encode
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, Final

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor_pb2 import MethodOptions
from google.protobuf.message import Message
from protobuf import wkt
from starlette import types as asgi
from starlette.routing import BaseRoute, Route

from president.v1.game_service_pb2 import WatchGameResponse
from president_service.errors import ApiError, Fault, malformed
from president_service.handlers.reporting import Report
from president_service.transports import bodies, json_input, json_output, protobuf_input
from president_service.transports.asgi import Disconnected, read_body, request_info, send_error, send_head
from president_service.transports.bodies import Reader
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import METHODS, Method

_GRPC_WEB: Final = b"application/grpc-web"
_GRPC_WEB_TEXT: Final = b"application/grpc-web-text"
_ACCEPTED_ENCODINGS: Final = (b"accept-encoding", b"connect-accept-encoding", b"grpc-accept-encoding")
_request_info: Final[ContextVar[RequestInfo]] = ContextVar("info")


def connect_routes(dispatcher: Dispatcher) -> list[BaseRoute]:
    applications = (_MethodApplication(dispatcher, method) for method in METHODS)
    return [Route(each.path, each) for each in applications]


class _MethodApplication(ConnectASGIApplication[Dispatcher]):
    def __init__(self, dispatcher: Dispatcher, method: Method) -> None:
        self._method = method
        endpoint: Any = _endpoint(dispatcher, method)
        super().__init__(
            service=dispatcher,
            endpoints=lambda _: {self.path: endpoint},
            codecs=(_BinaryCodec(), _JsonCodec()),
            compressions=(_Gzip(),),
            # We bound the size ourselves, to give our own error.
            read_max_bytes=None,
        )

    @property
    def path(self) -> str:
        return f"/{self._method.service}/{self._method.name}"

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        info = request_info("connect", scope)
        headers = _library_headers(scope)
        protocol, plus, codec = headers.get(b"content-type", b"").partition(b"+")
        if protocol == b"application/grpc":
            problem = "is not one for this port: use Connect or gRPC-Web here, or gRPC on the gRPC port"
            await send_error(send, info, malformed("the content type", problem))
            return
        if protocol in (_GRPC_WEB, _GRPC_WEB_TEXT):
            info.transport = "grpc-web"
            headers[b"content-type"] = _GRPC_WEB + plus + codec
        is_text = protocol == _GRPC_WEB_TEXT
        _request_info.set(info)
        library_scope: Any = {**scope, "headers": headers.items()}
        await super().__call__(
            library_scope, partial(self._receive, receive, info, is_text), partial(_send, send, info, is_text)
        )

    async def _receive(self, receive: asgi.Receive, info: RequestInfo, is_text: bool) -> Any:
        try:
            body = await read_body(receive)
            return {"type": "http.request", "body": bodies.from_base64(body) if is_text else body}
        except Disconnected:
            return {"type": "http.disconnect"}
        except ApiError as error:
            # The dispatcher will not be called, so count and log the refusal here.
            info.tag_logs()
            with suppress(ApiError), Report(self._method.name, info.transport):
                raise
            raise _as_connect_error(error) from None


def _endpoint(dispatcher: Dispatcher, method: Method) -> Endpoint[Any, Any]:
    async def answer(read_request: Reader, _: object) -> Message:
        try:
            return await dispatcher.answer(method, _request_info.get(), read_request)
        except ApiError as error:
            raise _as_connect_error(error) from None

    async def stream(read_request: Reader, _: object) -> AsyncIterator[Message]:
        try:
            async with aclosing(dispatcher.stream(method, _request_info.get(), read_request)) as updates:
                async for update in updates:
                    # The library holds back the headers until the first message, and the client waits for them.
                    yield WatchGameResponse.FromString(update or dispatcher.heartbeat())
        except ApiError as error:
            raise _as_connect_error(error) from None

    def refuse(*_: object) -> AsyncIterator[Message]:
        remedy = f"{method.name} needs native gRPC or the WebSocket; here, use WatchGame and MakeMove"
        raise _as_connect_error(ApiError(Fault.METHOD_NOT_ALLOWED, remedy))

    if method.client_streaming:
        return Endpoint.bidi_stream(_method_info(method, StreamType.BIDI_STREAM), refuse)
    if method.server_streaming:
        return Endpoint.server_stream(_method_info(method, StreamType.SERVER_STREAM), stream)
    return Endpoint.unary(_method_info(method, StreamType.UNARY), answer)


def _method_info(method: Method, stream_type: StreamType) -> MethodInfo[Any, Any]:
    only_reads = method.descriptor.GetOptions().idempotency_level == MethodOptions.NO_SIDE_EFFECTS
    return MethodInfo(
        name=method.name,
        service_name=method.service,
        input=method.request_type,
        output=method.response_type,
        idempotency_level=IdempotencyLevel.NO_SIDE_EFFECTS if only_reads else IdempotencyLevel.UNKNOWN,
        stream_type=stream_type,
    )


class _BinaryCodec:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: Any) -> Reader:
        return _reader(data, partial(protobuf_input.parse, message_class))


class _JsonCodec:
    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return json_output.to_json(message)

    def decode(self, data: bytes | bytearray, message_class: Any) -> Reader:
        return _reader(data, partial(json_input.parse, message_class))


class _Gzipped(bytes):
    pass


class _Gzip:
    """Only marks a message. Its reader decompresses it, within the size limit."""

    def name(self) -> str:
        return "gzip"

    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        raise NotImplementedError("the library is never told that a client accepts gzip")

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        return _Gzipped(data)


def _reader(data: bytes | bytearray, parse: Callable[[bytes], Message]) -> Reader:
    return bodies.reader(_request_info.get(), bytes(data), "gzip" if isinstance(data, _Gzipped) else "", parse)


def _as_connect_error(error: ApiError) -> ConnectError:
    details = [wkt.Any(type_url=detail.type_url, value=detail.value) for detail in error.status().details]
    return ConnectError(Code[error.code_name], error.message, details)


def _library_headers(scope: asgi.Scope) -> dict[bytes, bytes]:
    """The library fails on a header that is not UTF-8, such as another site's cookie. Those that it needs are ASCII.

    It would also compress each answer for a client that accepts gzip, and most are too small to be worth it.
    """
    return {name: value for name, value in scope["headers"] if value.isascii() and name not in _ACCEPTED_ENCODINGS}


async def _send(send: asgi.Send, info: RequestInfo, is_text: bool, message: Any) -> None:
    if message["type"] == "http.response.start":
        headers = dict(message["headers"]) | {b"x-accel-buffering": b"no"}
        if is_text and b"content-type" in headers:
            headers[b"content-type"] = headers[b"content-type"].replace(_GRPC_WEB, _GRPC_WEB_TEXT)
        await send_head(send, info, message["status"], list(headers.items()))
    else:
        await send(message | {"body": b64encode(message["body"])} if is_text else message)
