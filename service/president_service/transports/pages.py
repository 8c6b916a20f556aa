"""What the HTTP port serves besides the API: the web table, the API's description, health and metrics."""

from functools import cache
from pathlib import Path
from typing import Final

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from president_service import metrics
from president_service.auth.headers import check_may_read_metrics
from president_service.runtime.background import Readiness
from president_service.settings import Settings
from president_service.transports.http_call import Endpoint, HttpCall
from president_service.transports.static import CHECK_FIRST, FOR_EVER, File, WebTable, read_folder

_PACKAGE: Final = Path(__file__).parents[1]
# A wheel has `clients/` inside this package. A checkout has it at the root.
_CLIENTS: Final = _PACKAGE / "clients" if (_PACKAGE / "clients").is_dir() else _PACKAGE.parents[1] / "clients"


@cache
def _table() -> WebTable:
    return WebTable(_CLIENTS)


@cache
def _reference() -> dict[str, File]:
    return read_folder(_PACKAGE / "web")


def _found(files: dict[str, File], name: str) -> File:
    if name not in files:
        raise HTTPException(404)
    return files[name]


async def _table_page(request: Request) -> Response:
    return _table().page.response(request)


async def _table_file(request: Request) -> Response:
    # During an upgrade, a page may ask for another replica's version. It gets this one's file, but may not keep it.
    is_current = request.path_params.get("version") == _table().version
    file = _found(_table().files, request.path_params["name"])
    return file.response(request, FOR_EVER if is_current else CHECK_FIRST)


def _reference_route(path: str, name: str) -> Route:
    async def serve(request: Request) -> Response:
        return _found(_reference(), name.format_map(request.path_params)).response(request)

    return Route(path, serve)


def page_routes(settings: Settings, readiness: Readiness) -> list[BaseRoute]:
    async def healthz(_: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def readyz(_: Request) -> Response:
        return PlainTextResponse("ready\n") if readiness.is_ready else PlainTextResponse("not ready\n", 503)

    async def prometheus(call: HttpCall) -> None:
        check_may_read_metrics(settings, call.info.headers, call.info.peer)
        await call.answer(200, generate_latest(metrics.served), (b"content-type", CONTENT_TYPE_PLAIN_0_0_4.encode()))

    async def to_docs(_: Request) -> Response:
        # Relative, like the page's own links, so that it works behind a proxy that adds a path prefix.
        return RedirectResponse("../docs")

    return [
        Route("/healthz", healthz),
        Route("/readyz", readyz),
        Route("/metrics", Endpoint("http", prometheus), methods=["GET"]),
        Route("/", _table_page),
        Route("/table/@{version}/{name:path}", _table_file),
        Route("/table/{name:path}", _table_file),
        _reference_route("/docs", "docs/index.html"),
        Route("/docs/", to_docs),
        _reference_route("/docs/{name:path}", "docs/{name}"),
        _reference_route("/openapi.json", "openapi.json"),
    ]
