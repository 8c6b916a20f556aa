"""The HTTP server, which routes to REST, the WebSocket, Connect and the pages."""

import socket
import ssl
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Final

import uvicorn
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from president_service.auth.headers import check_is_local
from president_service.errors import ApiError, Fault
from president_service.runtime.background import Readiness
from president_service.settings import Settings
from president_service.transports.asgi import headers_of, request_info, send_error
from president_service.transports.connect import connect_routes
from president_service.transports.dispatcher import Dispatcher
from president_service.transports.http_budgets import Budgets
from president_service.transports.http_connection import HttpConnection
from president_service.transports.pages import page_routes
from president_service.transports.rest import rest_routes
from president_service.transports.tls_connection import TlsConnection
from president_service.transports.websocket import websocket_route

_GRPC_WEB_STATUS_HEADERS: Final = ("grpc-status", "grpc-message", "grpc-status-details-bin")
_IDLE_CONNECTION_SECONDS: Final = 75
"""Longer than proxies keep theirs, so that none sends a request down a connection that we are closing."""


class HttpServer:
    def __init__(self, dispatcher: Dispatcher, readiness: Readiness) -> None:
        self._server = _Server(
            uvicorn.Config(
                _application(dispatcher, readiness),
                interface="asgi3",
                http=_connection_factory(dispatcher.settings),
                ws="none",
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                proxy_headers=False,
                timeout_keep_alive=_IDLE_CONNECTION_SECONDS,
            )
        )

    async def serve(self, listener: socket.socket) -> None:
        """Returns after `stop`, once the calls in flight have finished or their grace is over."""
        await self._server.serve([listener])

    def stop(self, grace: int) -> None:
        self._server.config.timeout_graceful_shutdown = grace
        self._server.should_exit = True


class _Server(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """We handle signals, not uvicorn: streams have to end before it waits for connections to close."""
        return nullcontext()


def _connection_factory(settings: Settings) -> Any:
    budgets = Budgets(settings.max_streams)
    if not settings.tls_cert:
        return partial(HttpConnection, settings, budgets)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(settings.tls_cert, settings.tls_key)
    return partial(TlsConnection, context, settings, budgets)


def _application(dispatcher: Dispatcher, readiness: Readiness) -> ASGIApp:
    settings = dispatcher.settings
    routes = [
        *rest_routes(dispatcher),
        websocket_route(dispatcher),
        *connect_routes(dispatcher),
        *page_routes(readiness),
    ]
    router = Router(routes, redirect_slashes=False, default=_no_such_route)

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            # For API calls the dispatcher makes this check, so that a refusal is counted and sent in their protocol.
            if not scope["path"].startswith(("/v1/", "/president.v1.")):
                check_is_local(settings, headers_of(scope))
            await router(scope, receive, send)
        except ApiError as error:
            await send_error(send, request_info("http", scope), error)
        except HTTPException:
            await _no_such_route(scope, receive, send)

    if not settings.cors_origins:
        return application
    return CORSMiddleware(
        application,
        allow_origins=settings.cors_origins,
        allow_methods=("GET", "HEAD", "POST", "DELETE"),
        allow_private_network=True,
        allow_headers=("*",),
        expose_headers=("date", "retry-after", "x-request-id", *_GRPC_WEB_STATUS_HEADERS),
        max_age=7200,
    )


async def _no_such_route(scope: Scope, receive: Receive, send: Send) -> None:
    error = ApiError(Fault.ROUTE_NOT_FOUND, "there is no such route: /docs lists them")
    await send_error(send, request_info("http", scope), error)
