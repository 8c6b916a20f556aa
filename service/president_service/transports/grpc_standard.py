"""gRPC's standard health and reflection services. Their streams are counted like ours, and end at shutdown."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, Final, TypeVar

import grpc
from google.protobuf.message import DecodeError
from grpc_health.v1.health import SERVICE_NAME as HEALTH
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest

from president_service.errors import malformed, shutting_down
from president_service.runtime.background import Readiness
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.grpc_calls import Context, Serve, serving

Request = TypeVar("Request", HealthCheckRequest, ServerReflectionRequest)

_UNKNOWN: Final = HealthCheckResponse(status=HealthCheckResponse.SERVICE_UNKNOWN)


class StandardServices:
    def __init__(self, dispatcher: Dispatcher, readiness: Readiness, our_services: Sequence[str]) -> None:
        self._dispatcher = dispatcher
        self._readiness = readiness
        self._checked_names = ("", *our_services)
        self._reflection = reflection.aio.ReflectionServicer([*our_services, HEALTH, reflection.SERVICE_NAME])
        self._closed = asyncio.get_running_loop().create_future()

    def handlers(self) -> "dict[str, dict[str, grpc.RpcMethodHandler[Any, Any]]]":
        return {
            HEALTH: {"Check": _handler(self._check), "Watch": _handler(self._watch)},
            reflection.SERVICE_NAME: {"ServerReflectionInfo": _handler(self._reflect)},
        }

    def close(self) -> None:
        self._closed.set_result(None)

    async def _check(self, info: RequestInfo, context: Context) -> None:
        service = await self._service_asked_about("Check", info, context)
        if (health := self._health_of(service)) == _UNKNOWN:
            await context.abort(grpc.StatusCode.NOT_FOUND)
        await context.write(health)

    async def _watch(self, info: RequestInfo, context: Context) -> None:
        service = await self._service_asked_about("Watch", info, context)
        sent = None
        with self._dispatcher.count_as_stream(info):
            while (health := self._health_of(service)) != sent or not self._closed.done():
                if health == sent:
                    await asyncio.wait([self._readiness.changed, self._closed], return_when=asyncio.FIRST_COMPLETED)
                else:
                    await context.write(sent := health)
        raise shutting_down()

    async def _service_asked_about(self, method: str, info: RequestInfo, context: Context) -> str:
        return _parse(HealthCheckRequest, await self._dispatcher.first_message(method, info, context.read())).service

    def _health_of(self, service: str) -> HealthCheckResponse:
        if service not in self._checked_names:
            return _UNKNOWN
        return HealthCheckResponse(status="SERVING" if self._readiness.is_ready else "NOT_SERVING")

    async def _reflect(self, info: RequestInfo, context: Context) -> None:
        with self._dispatcher.count_as_stream(info) as meter:
            async for response in self._reflection.ServerReflectionInfo(self._questions(context), context):  # type: ignore[attr-defined]
                await context.write(response)
                meter.charge_bytes(response.ByteSize())
                await meter.pace()

    async def _questions(self, context: Context) -> AsyncIterator[ServerReflectionRequest]:
        """Yields requests until the client ends the stream or goes quiet."""
        patience = self._dispatcher.settings.request_time
        while True:
            reading = asyncio.ensure_future(context.read())
            await asyncio.wait([reading, self._closed], timeout=patience, return_when=asyncio.FIRST_COMPLETED)
            if reading.cancel() or reading.result() is grpc.aio.EOF:
                return
            yield _parse(ServerReflectionRequest, reading.result())


def _parse(request_type: type[Request], data: bytes) -> Request:
    try:
        return request_type.FromString(data)
    except DecodeError:
        raise malformed("the request", f"is not a {request_type.DESCRIPTOR.full_name}") from None


def _handler(serve: Serve) -> "grpc.RpcMethodHandler[Any, Any]":
    return grpc.stream_stream_rpc_method_handler(serving(serve), None, lambda each: each.SerializeToString())
