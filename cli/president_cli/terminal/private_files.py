"""JSON files that hold tokens. Only their owner can read them, and no reader sees one half written."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from president_cli.connection import Server

Saved = TypeVar("Saved")


def write(path: Path, fields: dict[str, Any]) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            json.dump(fields, file)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def read_all(folder: Path, kind: Callable[..., Saved]) -> Iterator[tuple[int, Saved]]:
    """Yields when each file was written, and its contents. A damaged file is skipped."""
    for path in folder.glob("*.json"):
        with suppress(OSError, ValueError, TypeError, KeyError):
            fields = json.loads(path.read_bytes())
            yield path.stat().st_mtime_ns, kind(**fields | {"server": Server(**fields["server"])})
