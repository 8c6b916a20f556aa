"""Native gRPC, with health and reflection."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, Final, NoReturn, TypeAlias
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from president_service import limits
from president_service.errors import ApiError
from president_service.runtime.background import Readiness
from president_service.transports import protobuf_input
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import METHODS, SERVICES, Method

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"

_CODES: Final = {code.value[0]: code for code in grpc.StatusCode}
_OPTIONS: Final = (
    # Above our own limit, so that a request that is somewhat too large gets our error and not the library's.
    ("grpc.max_receive_message_length", 16 * limits.REQUEST_BYTES),
    # By default, a client that pings more than once in five minutes is cut off.
    ("grpc.http2.min_ping_interval_without_data_ms", 5_000),
    ("grpc.keepalive_permit_without_calls", True),
    # Finds clients that vanished without closing their streams.
    ("grpc.keepalive_time_ms", 60_000),
    # Channelz costs memory for each connection, and we do not serve it.
    ("grpc.enable_channelz", False),
    # Requests never fill the initial flow-control window, so the pings that would tune its size are wasted.
    ("grpc.http2.bdp_probe", False),
)


class GrpcServer:
    def __init__(self, dispatcher: Dispatcher, readiness: Readiness) -> None:
        self._dispatcher = dispatcher
        self._readiness = readiness
        self._health = health.aio.HealthServicer()
        self._service_names = [service.full_name for service in SERVICES]
        self._server = grpc.aio.server(options=(*_OPTIONS, ("grpc.so_reuseport", dispatcher.settings.workers > 1)))
        self._server.add_generic_rpc_handlers(
            grpc.method_handlers_generic_handler(
                service, {method.name: self._handler(method) for method in METHODS if method.service == service}
            )
            for service in self._service_names
        )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection(
            [*self._service_names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server
        )

    async def open(self, address: str) -> None:
        settings = self._dispatcher.settings
        if settings.tls_cert and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())
            self._server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
        else:
            self._server.add_insecure_port(address)
        await self._server.start()

    async def close(self, grace: float) -> None:
        await self._server.stop(grace)

    async def report_health(self) -> None:
        answers = health_pb2.HealthCheckResponse
        while True:
            for service in ("", *self._service_names):
                await self._health.set(service, answers.SERVING if self._readiness.is_ready else answers.NOT_SERVING)
            await self._readiness.wait_for_change()

    def _handler(self, method: Method) -> "grpc.RpcMethodHandler[Any, Any]":
        """Requests come in as bytes, so that one that cannot be read gets a proper error."""

        async def unary(data: bytes, context: Context) -> bytes:
            try:
                response = await self._dispatcher.answer(
                    method, _request_info(context), lambda: protobuf_input.parse(method.request_type, data)
                )
            except ApiError as error:
                await _abort(context, error)
            return response.SerializeToString()

        async def server_stream(data: bytes, context: Context) -> None:
            await self._send_stream(method, context, lambda: protobuf_input.parse(method.request_type, data))

        async def two_way_stream(_: object, context: Context) -> None:
            await self._send_stream(method, context, lambda: _requests(method, context))

        if method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(two_way_stream)
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(server_stream)
        return grpc.unary_unary_rpc_method_handler(unary)

    async def _send_stream(self, method: Method, context: Context, read_request: Any) -> None:
        try:
            async with aclosing(self._dispatcher.stream(method, _request_info(context), read_request)) as responses:
                async for response in responses:
                    if response is None:
                        await context.send_initial_metadata(())
                    else:
                        await context.write(response)
        except ApiError as error:
            await _abort(context, error)


async def _requests(method: Method, context: Context) -> AsyncIterator[Message]:
    while (data := await context.read()) is not grpc.aio.EOF:
        yield protobuf_input.parse(method.request_type, data)


def _request_info(context: Context) -> RequestInfo:
    headers: dict[str, str] = {}
    for name, value in context.invocation_metadata() or ():
        if isinstance(value, str):
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    # A peer reads `ipv4:127.0.0.1:5000` or `ipv6:%5B::1%5D:5000`.
    peer = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    return RequestInfo("grpc", headers, peer)


async def _abort(context: Context, error: ApiError) -> NoReturn:
    details = (("grpc-status-details-bin", error.status().SerializeToString()),)
    await context.abort(_CODES[error.code], error.message, details)
