"""Has Redis rewrite its append-only file after an erasure, since that file keeps every value that was ever written.

A request is stored in Redis until a rewrite that began after it has succeeded, so a crash only delays it.
"""

import asyncio
import secrets
from contextlib import suppress
from typing import Any, Final

from president_service.errors import ApiError
from president_service.logs import log
from president_service.store.keys import Keys
from president_service.store.link import Link, primaries_info
from president_service.store.script import Script
from president_service.store.server import cause_of

_SCRUB: Final = Script("scrub")
_INTERVAL: Final = 40
"""The least seconds between two rewrites, for all processes together. Each writes out all that Redis holds."""
_POLL_SECONDS: Final = 1
_PROGRESS_SECONDS: Final = 0.1
_SHUTDOWN_SECONDS: Final = 2


class Scrubber:
    def __init__(self, link: Link, keys: Keys, is_enabled: bool) -> None:
        self._link = link
        self._keys = keys
        self._is_enabled = is_enabled

    async def request(self) -> None:
        """Call it after removing something, and before acknowledging that."""
        if self._is_enabled:
            await self._step("request", secrets.token_hex(8))

    async def run(self) -> None:
        while self._is_enabled:
            await asyncio.sleep(_POLL_SECONDS)
            with suppress(ApiError):
                if request := await self._step("claim", _INTERVAL * 1000):
                    await self._rewrite(request)

    async def finish(self) -> None:
        """For shutdown: serves a waiting request at once. If that takes too long, the next start does it."""
        with suppress(ApiError, TimeoutError):
            async with asyncio.timeout(_SHUTDOWN_SECONDS):
                if self._is_enabled and (request := await self._link.send("GET", self._keys.scrub_request)):
                    await self._rewrite(request)

    async def _rewrite(self, request: bytes) -> None:
        # A rewrite that is running already may have begun before the request.
        before = await self._info_once_idle()
        try:
            await self._link.send("BGREWRITEAOF")
        except ApiError as error:
            if "rewriting already in progress" not in cause_of(error):  # That one began after the request too.
                log.error("scrub_failed", cause=cause_of(error))
                return
        after = await self._info_once_idle()
        if after["run_id"] == before["run_id"] and after["aof_last_bgrewrite_status"] == "ok":
            await self._step("finish", request)
        else:
            log.error("scrub_failed", cause="Redis did not finish the rewrite; its own log says why")

    async def _info_once_idle(self) -> dict[str, str]:
        while True:
            (info,) = await primaries_info(self._link)
            if info["aof_rewrite_in_progress"] == info["aof_rewrite_scheduled"] == "0":
                return info
            await asyncio.sleep(_PROGRESS_SECONDS)

    async def _step(self, step: str, argument: str | bytes | int) -> Any:
        return await _SCRUB.run(self._link, (self._keys.scrub_request, self._keys.scrub_pause), step, argument)
