"""Connect and gRPC-Web, for generated clients that have only HTTP/1.1."""

import asyncio
from contextlib import aclosing
from functools import partial

from starlette.routing import Route

from president_service.errors import ApiError, Fault, malformed
from president_service.streams.broadcast import Outlet, Update
from president_service.transports.bodies import Reader
from president_service.transports.connect_framing import CODECS, ConnectStream, ConnectUnary, Framing, GrpcWeb
from president_service.transports.dispatcher import Dispatcher
from president_service.transports.http_call import UNBUFFERED, Endpoint, HttpCall
from president_service.transports.methods import METHODS, Method


def connect_routes(dispatcher: Dispatcher) -> list[Route]:
    return [
        Route(f"/{method.service}/{method.name}", Endpoint("connect", partial(_serve, dispatcher, method)))
        for method in METHODS
    ]


async def _serve(dispatcher: Dispatcher, method: Method, call: HttpCall) -> None:
    content_type = call.info.headers.get("content-type", "").partition(";")[0].strip().lower()
    protocol = content_type.partition("+")[0]
    if protocol == "application/grpc":
        problem = "is not one for this port: use Connect or gRPC-Web here, or gRPC on the gRPC port"
        return await call.refuse(malformed("the content type", problem))
    kind: type[Framing] = ConnectStream if method.server_streaming else ConnectUnary
    if protocol in GrpcWeb.PROTOCOLS:
        kind, call.info.transport = GrpcWeb, "grpc-web"
    verbs = ("GET", "POST") if kind is ConnectUnary and method.only_reads else ("POST",)
    if call.request.method not in verbs:
        return await call.refuse_verb(", ".join(verbs))
    try:
        framing = kind(call, content_type)
    except ApiError as error:
        return await call.refuse(error)
    if framing.codec not in CODECS:
        accepted = ", ".join(kind.PREFIX + codec for codec in CODECS)
        unsupported = malformed("the content type", f"must be one of {accepted}")
        return await call.refuse(unsupported, (b"accept-post", accepted.encode()), status=415)
    try:
        await _call(dispatcher, method, call, framing)
    except ApiError as error:
        await framing.fail(error)


async def _call(dispatcher: Dispatcher, method: Method, call: HttpCall, framing: Framing) -> None:
    async with dispatcher.reporting_refusal(method.name, call.info):
        if method.client_streaming:
            remedy = f"{method.name} needs native gRPC or the WebSocket; here, use WatchGame and MakeMove"
            raise ApiError(Fault.METHOD_NOT_ALLOWED, remedy)
        seconds, read_request = framing.timeout(), framing.reader(method.request_type)
    call.exchange.outlives_client = not method.waits
    try:
        async with asyncio.timeout(seconds):
            if method.server_streaming:
                await _stream(dispatcher, method, call, framing, read_request)
                last = b""
            else:
                last = framing.frame(await dispatcher.answer(method, call.info, read_request))
    except TimeoutError:
        raise ApiError(Fault.REQUEST_TIMEOUT, "the time-out that the call named has passed") from None
    await call.answer(200, last + framing.ending(None), framing.content_type)


async def _stream(
    dispatcher: Dispatcher, method: Method, call: HttpCall, framing: Framing, read_request: Reader
) -> None:
    def send(update: Update) -> None:
        call.exchange.write(framing.frame(method.response_type.FromString(update)))

    outlet = Outlet(call.exchange.is_writable, send)
    async with aclosing(dispatcher.stream(method, call.info, read_request, outlet=outlet)) as updates:
        async for update in updates:
            await call.start(200, framing.content_type, UNBUFFERED)
            # A heartbeat shows at once that the stream is open, even through a proxy that holds back a bare head.
            send(update or dispatcher.heartbeat())
            await call.exchange.drain()
