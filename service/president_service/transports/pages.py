"""What the HTTP port serves besides the API: the web table, the API's description, health and metrics."""

from os import stat_result
from pathlib import Path
from typing import Any, Final

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from president_service import metrics
from president_service.auth.headers import check_may_read_metrics
from president_service.runtime.background import Readiness
from president_service.settings import Settings
from president_service.transports.http_call import Endpoint, HttpCall

_PACKAGE: Final = Path(__file__).parents[1]
_WEB: Final = _PACKAGE / "web"
# A wheel has `clients/` inside this package. A checkout has it at the root.
_CLIENTS: Final = _PACKAGE / "clients" if (_PACKAGE / "clients").is_dir() else _PACKAGE.parents[1] / "clients"
_PAGE_HEADERS: Final = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    # Checked on each load, so that an upgrade never mixes old modules with new.
    "cache-control": "no-cache",
}


class _Pages(StaticFiles):
    def file_response(self, full_path: Any, stat_result: stat_result, scope: Scope, status_code: int = 200) -> Response:
        """Sends a file in one piece, and ignores `Range`: a slow client then holds no open file and no thread."""
        response = super().file_response(full_path, stat_result, scope)
        if isinstance(response, FileResponse):
            headers = {name: response.headers[name] for name in ("content-type", "etag", "last-modified")}
            response = Response(Path(full_path).read_bytes(), headers=headers)
        response.headers.update(_PAGE_HEADERS)
        return response

    def route(self, path: str, file: str) -> Route:
        async def serve(request: Request) -> Response:
            return await self.get_response(file, request.scope)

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

    pages, web_table = _Pages(directory=_WEB), _Pages(directory=_CLIENTS / "web")
    return [
        Route("/healthz", healthz),
        Route("/readyz", readyz),
        Route("/metrics", Endpoint("http", prometheus), methods=["GET"]),
        web_table.route("/", "index.html"),
        pages.route("/docs", "docs/index.html"),
        Route("/docs/", to_docs),
        pages.route("/openapi.json", "openapi.json"),
        Mount("/table/sdk", _Pages(directory=_CLIENTS / "javascript/src")),
        Mount("/table", web_table),
        Mount("/docs", _Pages(directory=_WEB / "docs")),
    ]
