"""Reads a native gRPC call's metadata, and ends it with an error."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Final, TypeAlias
from urllib.parse import unquote

import grpc

from president_service.errors import ApiError
from president_service.limits.meters import Metered
from president_service.transports.dispatcher import RequestInfo

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
Serve: TypeAlias = Callable[[RequestInfo, Context], Coroutine[Any, Any, Any]]

_CODES: Final = {code.value[0]: code for code in grpc.StatusCode}


def serving(serve: Serve) -> Callable[[object, Context], Awaitable[Any]]:
    """Makes a handler for the library, which ends the call with any ApiError that `serve` raises."""

    async def handle(_: object, context: Context) -> Any:
        try:
            return await Metered(serve(_request_info(context), context))
        except ApiError as error:
            await _abort(context, error)
            return b""

    return handle


def _request_info(context: Context) -> RequestInfo:
    headers: dict[str, str] = {}
    for name, value in context.invocation_metadata() or ():
        if isinstance(value, str):
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    # A peer reads `ipv4:127.0.0.1:5000` or `ipv6:%5B::1%5D:5000`.
    peer = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    return RequestInfo("grpc", headers, peer)


async def _abort(context: Context, error: ApiError) -> None:
    details = (("grpc-status-details-bin", error.status().SerializeToString()),)
    try:
        await context.abort(_CODES[error.code], error.message, details)
    except grpc.aio.AbortError as aborted:
        # The call keeps this exception. With our frames in it, that would be a cycle that holds the whole request.
        aborted.__traceback__ = aborted.__context__ = None
