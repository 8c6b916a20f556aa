"""REST, at the routes that the protos give."""

from collections.abc import Callable
from contextlib import suppress
from typing import Final
from urllib.parse import parse_qsl

from google.protobuf.message import Message
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from president_service.errors import ApiError, Fault, malformed
from president_service.transports import json_input, json_output, sse
from president_service.transports.asgi import (
    Disconnected,
    read_body,
    request_info,
    send_error,
    send_json,
    until_disconnect,
)
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import METHODS, Method

_WATCH_TOKEN: Final = ("watch_token", "watchToken")


def rest_routes(dispatcher: Dispatcher) -> list[Route]:
    # MakeMove goes first: routes are tried in order, and nearly every call is a move.
    methods = sorted(METHODS, key=lambda method: method.name != "MakeMove")
    routes = dict.fromkeys(method.route for method in methods if method.route)
    register_url_convertor("id", _IdConvertor())
    return [Route(route.replace("}", ":id}"), _Endpoint(dispatcher, route)) for route in routes]


class _IdConvertor(StringConvertor):
    """An id stops at a colon, so that `{game_id}:watch` is not taken for a game."""

    regex = "[^/:]+"


class _Endpoint:
    """Plain ASGI, since this is the path of every move."""

    def __init__(self, dispatcher: Dispatcher, route: str) -> None:
        self._dispatcher = dispatcher
        self._methods = {method.verb: method for method in METHODS if method.route == route}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        info = request_info("rest", scope)
        method = self._methods.get(scope["method"])
        if method is None:
            allowed = ", ".join(self._methods)
            error = ApiError(Fault.METHOD_NOT_ALLOWED, f"this route takes {allowed}, not {scope['method']}")
            await send_error(send, info, error, (b"allow", allowed.encode()))
            return
        with suppress(Disconnected):
            read_request = await _request_reader(method, info, scope, receive)
            if method.server_streaming:
                await until_disconnect(receive, sse.serve(self._dispatcher, method, info, read_request, send))
            elif method.can_long_poll:
                await until_disconnect(receive, self._answer(method, info, read_request, send))
            else:
                await self._answer(method, info, read_request, send)

    async def _answer(self, method: Method, info: RequestInfo, read_request: Callable[[], Message], send: Send) -> None:
        try:
            response = await self._dispatcher.answer(method, info, read_request)
        except ApiError as error:
            await send_error(send, info, error)
        else:
            await send_json(send, info, 200, json_output.to_json(response))


async def _request_reader(method: Method, info: RequestInfo, scope: Scope, receive: Receive) -> Callable[[], Message]:
    query = []
    if scope["query_string"]:
        given = parse_qsl(scope["query_string"].decode(errors="replace"), keep_blank_values=True)
        info.watch_token = next((value for name, value in given if name in _WATCH_TOKEN), None)
        query = [(name, value) for name, value in given if name not in _WATCH_TOKEN]
    body: bytes | ApiError
    try:
        body = await read_body(info, receive)
    except ApiError as too_large:
        body = too_large

    def read() -> Message:
        if isinstance(body, ApiError):
            raise body
        if method.verb != "POST":
            request = json_input.parse_query(method.request_type, query)
        elif query:
            raise malformed("the query", "must be empty: send this call's fields as JSON in the body")
        else:
            request = json_input.parse(method.request_type, body)
        for name, value in scope["path_params"].items():
            setattr(request, name, value)
        return request

    return read
