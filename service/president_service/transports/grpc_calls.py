"""Reads a native gRPC call's metadata, and ends it with an error."""

from typing import Any, Final, TypeAlias
from urllib.parse import unquote

import grpc

from president_service.errors import ApiError
from president_service.transports.dispatcher import RequestInfo

Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"

_CODES: Final = {code.value[0]: code for code in grpc.StatusCode}


def request_info(context: Context) -> RequestInfo:
    headers: dict[str, str] = {}
    for name, value in context.invocation_metadata() or ():
        if isinstance(value, str):
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    # A peer reads `ipv4:127.0.0.1:5000` or `ipv6:%5B::1%5D:5000`.
    peer = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
    return RequestInfo("grpc", headers, peer)


async def abort(context: Context, error: ApiError) -> None:
    """The handler must return after this."""
    details = (("grpc-status-details-bin", error.status().SerializeToString()),)
    try:
        await context.abort(_CODES[error.code], error.message, details)
    except grpc.aio.AbortError as aborted:
        # The call keeps this exception. With our frames in it, that would be a cycle that holds the whole request.
        aborted.__traceback__ = aborted.__context__ = None
