"""A game's stream as server-sent events."""

from contextlib import aclosing
from functools import lru_cache
from typing import Final

from starlette.types import Scope, Send

from president.v1.game_service_pb2 import WatchGameResponse
from president_service.errors import ApiError
from president_service.streams.broadcast import Outlet
from president_service.transports import json_output
from president_service.transports.asgi import error_json, send_error, send_head
from president_service.transports.bodies import Reader
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import Method

_HEADERS: Final = ((b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no"))


async def serve(
    dispatcher: Dispatcher,
    method: Method,
    info: RequestInfo,
    read_request: Reader,
    scope: Scope,
    send: Send,
) -> None:
    is_open, verb, connection = False, scope["method"], scope["connection"]
    # The add-ons that POST skip an event with no name. `message` is the name that such an event has by default.
    default_name = b"event: message\n" if verb == "POST" else b""

    async def write(frame: bytes, more: bool = True) -> None:
        nonlocal is_open
        if not is_open:
            is_open = True
            await send_head(send, info, 200, _HEADERS)
        await send({"type": "http.response.body", "body": frame, "more_body": more})

    outlet = Outlet(connection.is_writable, lambda update: connection.write_chunk(_frame(update, default_name)))
    try:
        async with aclosing(dispatcher.stream(method, info, read_request, outlet=outlet)) as updates:
            async for update in updates:
                await write(b": open\n\n" if update is None else _frame(update, default_name))
                if verb == "HEAD":
                    break
    except ApiError as error:
        # EventSource never reconnects after any status but 200, so a retryable error is sent as an event in a 200.
        if is_open or error.retry_after is not None:
            await write(_status_frame(error), more=False)
        else:
            await send_error(send, info, error)
        return
    if not is_open:
        # The client has seen the whole game. A 204 stops EventSource from reconnecting.
        await send_head(send, info, 204, ())
    await send({"type": "http.response.body"})


@lru_cache(maxsize=64)
def _frame(encoded: bytes, name: bytes) -> bytes:
    """Cached, because most viewers of a game are sent the very same update, one after the other."""
    update = WatchGameResponse.FromString(encoded)
    if update.heartbeat:
        return b"event: heartbeat\ndata: %b\n\n" % json_output.to_json(update)
    # Presence and signals have no sequence, and leave the client's cursor as it is.
    sequence = update.events[-1].sequence if update.events else update.game.sequence
    return b"%b%bdata: %b\n\n" % (name, b"id: %d\n" % sequence if sequence else b"", json_output.to_json(update))


def _status_frame(error: ApiError) -> bytes:
    retry = b"" if error.retry_after is None else b"retry: %d\n" % round(error.retry_after * 1000)
    return b"event: status\n%bdata: %b\n\n" % (retry, json_output.dumps(error_json(error)))
