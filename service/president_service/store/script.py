"""Runs the Lua scripts in `scripts/`."""

import hashlib
import re
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from president_service.errors import StoreUnavailable
from president_service.store.link import Link
from president_service.store.server import error_code
from president_service.store.wire import Argument


def _source_of(name: str) -> str:
    """Scripts cannot call each other, so a line `-- include NAME` is replaced by that file."""
    source = (files(__package__) / "scripts" / f"{name}.lua").read_text(encoding="utf-8")
    return re.sub(r"(?m)^-- include (\w+)$", lambda line: _source_of(line[1]), source)


class Script:
    def __init__(self, name: str) -> None:
        self._source = _source_of(name).encode()
        self._sha = hashlib.sha1(self._source, usedforsecurity=False).hexdigest()

    async def run(self, link: Link, keys: Sequence[str], *arguments: Argument) -> Any:
        try:
            return await link.send("EVALSHA", self._sha, len(keys), *keys, *arguments)
        except StoreUnavailable as error:
            if error_code(error) != "NOSCRIPT":
                raise
        # Redis forgets scripts when it restarts. EVAL also caches the script, on the node that lacked it.
        return await link.send("EVAL", self._source, len(keys), *keys, *arguments)
