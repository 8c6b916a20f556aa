"""Routes the HTTP port's requests to REST, the WebSocket, Connect and the pages."""

from typing import Final

from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Router
from starlette.types import ASGIApp, Receive, Scope, Send

from president_service.errors import ApiError, Fault
from president_service.http.session import Site
from president_service.runtime.background import Readiness
from president_service.transports.bodies import largest_on_the_wire
from president_service.transports.connect import connect_routes
from president_service.transports.dispatcher import Dispatcher
from president_service.transports.http_call import Endpoint, HttpCall, describe_error
from president_service.transports.pages import page_routes
from president_service.transports.rest import rest_routes
from president_service.transports.websocket import websocket_route

_GRPC_WEB_STATUS_HEADERS: Final = ("grpc-status", "grpc-message", "grpc-status-details-bin")


def site(dispatcher: Dispatcher, readiness: Readiness) -> Site:
    application = _routed(dispatcher, readiness)
    if origins := dispatcher.settings.cors_origins:
        application = CORSMiddleware(
            application,
            allow_origins=origins,
            allow_methods=("GET", "HEAD", "POST", "DELETE"),
            allow_private_network=True,
            allow_headers=("*",),
            expose_headers=("date", "retry-after", "x-request-id", *_GRPC_WEB_STATUS_HEADERS),
            max_age=7200,
        )
    return Site(application, largest_on_the_wire, describe_error)


def _routed(dispatcher: Dispatcher, readiness: Readiness) -> ASGIApp:
    routes = [
        *rest_routes(dispatcher),
        websocket_route(dispatcher),
        *connect_routes(dispatcher),
        *page_routes(dispatcher.settings, readiness),
    ]
    router = Router(routes, redirect_slashes=False, default=Endpoint("http", _no_such_route))

    async def application(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            # The dispatcher admits API calls later, so that a refusal is counted and sent in their protocol.
            if not scope["path"].startswith(("/v1/", "/president.v1.")):
                await dispatcher.admit_request(HttpCall("http", scope, send).info)
            await router(scope, receive, send)
        except ApiError as error:
            await HttpCall("http", scope, send).refuse(error)
        except HTTPException:
            await router.default(scope, receive, send)

    return application


async def _no_such_route(call: HttpCall) -> None:
    await call.refuse(ApiError(Fault.ROUTE_NOT_FOUND, "there is no such route: /docs lists them"))
