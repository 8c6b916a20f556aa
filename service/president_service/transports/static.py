"""The files of the web table and the API reference. They are kept in memory, and each is compressed once."""

import gzip
import hashlib
import mimetypes
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final

from starlette.requests import Request
from starlette.responses import Response

FOR_EVER: Final = "public, max-age=31536000, immutable"
CHECK_FIRST: Final = "no-cache"
_HEADERS: Final = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "vary": "accept-encoding",
}
# Not the system's table, which may give a module a type that browsers refuse to run.
_TYPES: Final = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript"}
_TAKES_GZIP: Final = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_MODULE_IMPORT: Final = re.compile(r'^(?:import|export)\b[^";]*"(\.[\w./-]+)";', re.MULTILINE)
_STYLE_IMPORT: Final = re.compile(rb'@import "([\w.-]+)";')


@dataclass
class File:
    name: str
    body: bytes

    @cached_property
    def digest(self) -> str:
        return hashlib.blake2b(self.body, digest_size=8).hexdigest()

    @cached_property
    def compressed(self) -> bytes:
        return gzip.compress(self.body, mtime=0)

    def response(self, request: Request, cache_control: str = CHECK_FIRST) -> Response:
        """Ignores `Range`, since every file is small."""
        headers = _HEADERS | {"cache-control": cache_control, "etag": f'W/"{self.digest}"'}
        if self.digest in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        media_type = _TYPES.get(posixpath.splitext(self.name)[1], "application/octet-stream")
        if _TAKES_GZIP.search(request.headers.get("accept-encoding", "")):
            return Response(self.compressed, headers=headers | {"content-encoding": "gzip"}, media_type=media_type)
        return Response(self.body, headers=headers, media_type=media_type)


def read_folder(folder: Path, prefix: str = "") -> dict[str, File]:
    paths = {prefix + path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {name: File(name, path.read_bytes()) for name, path in paths.items() if path.is_file()}


class WebTable:
    """Its page names every file under a version, which is a hash of them all, and preloads the first screen's."""

    def __init__(self, clients: Path) -> None:
        self.files = read_folder(clients / "web") | read_folder(clients / "javascript/src", "sdk/")
        self.version = File("", " ".join(name + file.digest for name, file in self.files.items()).encode()).digest
        style = self.files["css/all.css"]
        joined = _STYLE_IMPORT.sub(lambda found: self.files[f"css/{found[1].decode()}"].body, style.body)
        self.files[style.name] = File(style.name, joined)
        preloads = "".join(f'<link rel="modulepreload" href="table/{name}">' for name in self._imported_by("main.js"))
        page = self.files["index.html"].body.decode().replace("</head>", f"{preloads}</head>")
        self.page = File("index.html", page.replace('="table/', f'="table/@{self.version}/').encode())

    def _imported_by(self, first: str) -> list[str]:
        """Directly or not, but without what `import()` loads later."""
        modules = [first]
        for module in modules:
            for link in _MODULE_IMPORT.findall(self.files[module].body.decode()):
                if (name := posixpath.normpath(posixpath.join(posixpath.dirname(module), link))) not in modules:
                    modules.append(name)
        return modules[1:]
