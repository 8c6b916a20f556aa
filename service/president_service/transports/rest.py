"""REST, at the routes that the protos give."""

from contextlib import suppress
from functools import partial
from typing import NoReturn

from google.protobuf.message import Message
from starlette.convertors import StringConvertor, register_url_convertor
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from president_service.errors import ApiError, Fault, malformed
from president_service.transports import bodies, json_input, json_output, sse
from president_service.transports.asgi import (
    Disconnected,
    read_body,
    request_info,
    send_error,
    send_json,
    until_disconnect,
)
from president_service.transports.bodies import Reader
from president_service.transports.dispatcher import Dispatcher, RequestInfo
from president_service.transports.methods import METHODS, Method
from president_service.transports.query import Query, split_query


def rest_routes(dispatcher: Dispatcher) -> list[Route]:
    # MakeMove goes first: routes are tried in order, and nearly every call is a move.
    methods = sorted(METHODS, key=lambda method: method.name != "MakeMove")
    routes = dict.fromkeys(method.route for method in methods if method.route)
    register_url_convertor("id", _IdConvertor())
    return [Route(route.replace("}", ":id}"), _Endpoint(dispatcher, route)) for route in routes]


def _verbs(method: Method) -> tuple[str, ...]:
    if method.server_streaming:
        # Godot's SSE add-ons open a stream with a POST.
        return ("GET", "HEAD", "POST")
    return ("GET", "HEAD") if method.verb == "GET" else (method.verb,)


class _IdConvertor(StringConvertor):
    """An id stops at a colon, so that `{game_id}:watch` is not taken for a game."""

    regex = "[^/:]+"


class _Endpoint:
    """Plain ASGI, since this is the path of every move."""

    def __init__(self, dispatcher: Dispatcher, route: str) -> None:
        self._dispatcher = dispatcher
        self._methods = {verb: method for method in METHODS if method.route == route for verb in _verbs(method)}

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
                stream = sse.serve(self._dispatcher, method, info, read_request, scope, send)
                await until_disconnect(receive, stream)
            elif method.can_long_poll:
                await until_disconnect(receive, self._answer(method, info, read_request, send))
            else:
                await self._answer(method, info, read_request, send)

    async def _answer(self, method: Method, info: RequestInfo, read_request: Reader, send: Send) -> None:
        try:
            response = await self._dispatcher.answer(method, info, read_request)
        except ApiError as error:
            await send_error(send, info, error)
        else:
            await send_json(send, info, 200, json_output.to_json(response))


async def _request_reader(method: Method, info: RequestInfo, scope: Scope, receive: Receive) -> Reader:
    try:
        body = await read_body(receive)
        query = split_query(scope["query_string"])
    except ApiError as error:
        return partial(_refuse, error)
    info.size = len(scope["query_string"])
    info.watch_token = query.watch_token
    return bodies.reader(
        info, body, info.headers.get("content-encoding", ""), partial(_parse, method, info, scope, query)
    )


def _refuse(error: ApiError) -> NoReturn:
    raise error


def _parse(method: Method, info: RequestInfo, scope: Scope, query: Query, body: bytes) -> Message:
    if method.verb != "POST":
        request = json_input.parse_query(method.request_type, query.fields)
        if scope["method"] == "POST":
            request.MergeFrom(json_input.parse(method.request_type, body))
    elif query.fields:
        raise malformed("the query", "must be empty: send this call's fields as JSON in the body")
    else:
        request = json_input.parse(method.request_type, body)
    if method.server_streaming and (cursor := info.headers.get("last-event-id") or query.last_event_id):
        request.MergeFrom(json_input.parse_query(method.request_type, [("after_sequence", cursor)]))
    for name, value in scope["path_params"].items():
        setattr(request, name, value)
    return request
