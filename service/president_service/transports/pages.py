"""What the HTTP port serves besides the API: the web table, the API's description, health and metrics."""

from os import stat_result
from pathlib import Path
from typing import Any, Final

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from president_service import metrics
from president_service.runtime.background import Readiness

_WEB: Final = Path(__file__).parent.parent / "web"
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
            content = Path(full_path).read_bytes()
            if scope["path"] == "/docs/":
                # The page's links are relative, so that it works under any path, and were written for `/docs`.
                content = content.replace(b'="./', b'="../')
            headers = {name: response.headers[name] for name in ("content-type", "etag", "last-modified")}
            response = Response(content, headers=headers)
        response.headers.update(_PAGE_HEADERS)
        return response

    def route(self, path: str, file: str) -> Route:
        async def serve(request: Request) -> Response:
            return await self.get_response(file, request.scope)

        return Route(path, serve)


def page_routes(readiness: Readiness) -> list[BaseRoute]:
    async def healthz(_: Request) -> Response:
        return PlainTextResponse("ok\n")

    async def readyz(_: Request) -> Response:
        return PlainTextResponse("ready\n") if readiness.is_ready else PlainTextResponse("not ready\n", 503)

    async def prometheus(_: Request) -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    pages = _Pages(directory=_WEB)
    return [
        Route("/healthz", healthz),
        Route("/readyz", readyz),
        Route("/metrics", prometheus),
        pages.route("/", "table/index.html"),
        pages.route("/docs", "docs/index.html"),
        pages.route("/docs/", "docs/index.html"),
        pages.route("/openapi.json", "openapi.json"),
        # In a checkout, `table/sdk` is a link to the JavaScript SDK. A wheel has the files themselves.
        Mount("/table", _Pages(directory=_WEB / "table", follow_symlink=True)),
        Mount("/docs", _Pages(directory=_WEB / "docs")),
    ]
