"""Connect and gRPC-Web, for generated clients that have only HTTP/1.1. `connectrpc` does the framing."""

from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from contextvars import ContextVar
from functools import partial
from typing import Any, Final, TypeAlias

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
from president_service import limits
from president_service.errors import ApiError, Fault, malformed
from president_service.handlers.reporting import Report
from president_service.runtime.watch import HEARTBEAT
from president_service.transports import json_input, json_output, protobuf_input
from president_service.transports.asgi import request_info, send_error, send_head
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import METHODS, Method

Reader: TypeAlias = Callable[[], Message]
"""What our codecs decode to. The dispatcher calls it, so an unreadable request is reported like any refusal."""

_ENVELOPE_BYTES: Final = 5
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
            # Messages are small. Without compression, `_within_limit` can bound their size and give our own error.
            compressions=(),
            read_max_bytes=None,
        )

    @property
    def path(self) -> str:
        return f"/{self._method.service}/{self._method.name}"

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        info = request_info("connect", scope)
        protocol = info.headers.get("content-type", "").partition("+")[0]
        if protocol in ("application/grpc", "application/grpc-web-text"):
            problem = "is not one for this port: use Connect or binary gRPC-Web here, or gRPC on the gRPC port"
            await send_error(send, info, malformed("the content type", problem))
            return
        if protocol == "application/grpc-web":
            info.transport = "grpc-web"
        _request_info.set(info)
        await super().__call__(_as_ascii(scope), self._within_limit(info, receive), partial(_send, send, info))

    def _within_limit(self, info: RequestInfo, receive: asgi.Receive) -> asgi.Receive:
        framing = _ENVELOPE_BYTES if info.transport == "grpc-web" or self._method.server_streaming else 0
        declared = int(info.headers.get("content-length", 0))
        received = 0

        async def receive_more() -> asgi.Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if (size := max(declared, received) - framing) > limits.REQUEST_BYTES:
                try:
                    with Report(self._method.name, info.transport):
                        protobuf_input.check_size(size)
                except ApiError as error:
                    raise _as_connect_error(error) from None
            return message

        return receive_more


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
                    yield WatchGameResponse.FromString(update or HEARTBEAT)
        except ApiError as error:
            raise _as_connect_error(error) from None

    def refuse(*_: object) -> AsyncIterator[Message]:
        remedy = f"{method.name} needs native gRPC; here, use WatchGame and MakeMove"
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
        return partial(protobuf_input.parse, message_class, bytes(data))


class _JsonCodec:
    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return json_output.to_json(message)

    def decode(self, data: bytes | bytearray, message_class: Any) -> Reader:
        return partial(json_input.parse, message_class, bytes(data))


def _as_connect_error(error: ApiError) -> ConnectError:
    details = [wkt.Any(type_url=detail.type_url, value=detail.value) for detail in error.status().details]
    return ConnectError(Code[error.code_name], error.message, details)


def _as_ascii(scope: asgi.Scope) -> Any:
    """The library fails on a header that is not UTF-8, such as another site's cookie. Those that it needs are ASCII."""
    return {**scope, "headers": [(name, value) for name, value in scope["headers"] if value.isascii()]}


async def _send(send: asgi.Send, info: RequestInfo, message: asgi.Message) -> None:
    if message["type"] == "http.response.start":
        await send_head(send, info, message["status"], (*message["headers"], (b"x-accel-buffering", b"no")))
    else:
        await send(message)
