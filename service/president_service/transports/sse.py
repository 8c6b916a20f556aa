"""A game's stream as server-sent events."""

from collections.abc import Callable
from contextlib import aclosing
from functools import lru_cache
from typing import Final

from google.protobuf.message import Message
from starlette.types import Send

from president.v1.game_service_pb2 import WatchGameRequest, WatchGameResponse
from president_service.errors import ApiError
from president_service.transports import json_input, json_output
from president_service.transports.asgi import error_json, send_error, send_head
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import Method

_HEADERS: Final = ((b"content-type", b"text/event-stream; charset=utf-8"), (b"x-accel-buffering", b"no"))


async def serve(
    dispatcher: Dispatcher, method: Method, info: RequestInfo, read_request: Callable[[], Message], send: Send
) -> None:
    is_open = False

    async def write(frame: bytes, more: bool = True) -> None:
        nonlocal is_open
        if not is_open:
            is_open = True
            await send_head(send, info, 200, _HEADERS)
        await send({"type": "http.response.body", "body": frame, "more_body": more})

    try:
        async with aclosing(dispatcher.stream(method, info, lambda: _resumed(read_request(), info))) as updates:
            async for update in updates:
                await write(b": open\n\n" if update is None else _frame(update))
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


def _resumed(request: Message, info: RequestInfo) -> Message:
    if last_event_id := info.headers.get("last-event-id"):
        request.MergeFrom(json_input.parse_query(WatchGameRequest, [("after_sequence", last_event_id)]))
    return request


@lru_cache(maxsize=64)
def _frame(encoded: bytes) -> bytes:
    """Cached, because most viewers of a game are sent the very same update, one after the other."""
    update = WatchGameResponse.FromString(encoded)
    if update.heartbeat:
        return b"event: heartbeat\ndata: %b\n\n" % json_output.to_json(update)
    sequence = update.events[-1].sequence if update.events else update.game.sequence
    return b"id: %d\ndata: %b\n\n" % (sequence, json_output.to_json(update))


def _status_frame(error: ApiError) -> bytes:
    retry = b"" if error.retry_after is None else b"retry: %d\n" % round(error.retry_after * 1000)
    return b"event: status\n%bdata: %b\n\n" % (retry, json_output.dumps(error_json(error)))
