"""An identity provider's signing keys, refreshed in the background. Cached keys stay valid while it is down."""

import asyncio
import time
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from http.client import HTTPException
from threading import Thread
from typing import Final, TypeAlias
from urllib.request import Request, urlopen

import orjson
from jwt import PyJWK

from president_service.errors import ApiError, Fault
from president_service.logs import log

KeySet: TypeAlias = dict[str | None, PyJWK]
"""Keys by their `kid`."""

_REFRESH_INTERVAL: Final = 300.0
_COOL_DOWN: Final = 5.0
"""Seconds without a fetch, after one that failed or that an unknown key id caused."""
_CALLERS_WAIT: Final = 5.0
_FETCH_TIMEOUT: Final = 10.0
_LARGEST_KEY_SET: Final = 1024 * 1024


class FetchError(Exception):
    """The key set could not be fetched. The message is for the operator."""


class ProviderKeys:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: KeySet = {}
        self._has_fetched = False
        self._is_wanted = asyncio.Event()
        self._fetched = asyncio.Event()
        self._is_cooling_down = False
        self._is_down = False

    def get(self, key_id: str | None) -> PyJWK | None:
        """A token need not name the key if there is only one."""
        if key_id is None and len(self._keys) == 1:
            return next(iter(self._keys.values()))
        return self._keys.get(key_id)

    async def look_for(self, key_id: str | None) -> PyJWK:
        """Fetches the key set again to find an unknown key, except during the cool-down. Raises if there is none."""
        is_up_to_date = True
        if not self._is_cooling_down:
            self._is_wanted.set()
            try:
                async with asyncio.timeout(_CALLERS_WAIT):
                    await self._fetched.wait()
            except TimeoutError:
                is_up_to_date = False
        if key := self.get(key_id):
            return key
        if not self._has_fetched:
            message = "the identity provider's keys cannot be fetched; try again shortly"
            raise ApiError(Fault.PROVIDER_UNAVAILABLE, message, retry_after=_COOL_DOWN)
        if key_id is None:
            raise ApiError(Fault.BAD_CREDENTIAL, "the JWT has no `kid` to say which of the provider's keys signed it")
        outage = "" if is_up_to_date and not self._is_down else ", and the provider cannot be reached for newer ones"
        raise ApiError(Fault.BAD_CREDENTIAL, f"the JWT's `kid` names none of the identity provider's keys{outage}")

    async def keep_fresh(self) -> None:
        was_wanted = False
        while True:
            await self._refresh()
            self._is_wanted.clear()
            self._fetched.set()
            self._fetched = asyncio.Event()
            if was_wanted or self._is_down:
                self._is_cooling_down = True
                await asyncio.sleep(_COOL_DOWN)
                self._is_cooling_down = False
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if self._is_down else _REFRESH_INTERVAL):
                    await self._is_wanted.wait()
            was_wanted = self._is_wanted.is_set()

    async def _refresh(self) -> None:
        try:
            async with asyncio.timeout(_FETCH_TIMEOUT):
                self._keys = await _fetch_in_background(self._url)
        except (FetchError, TimeoutError) as failure:
            if not self._is_down:
                log.error("provider_down", cause=str(failure) or "timed out")
            self._is_down = True
        else:
            if self._is_down:
                log.info("provider_up")
            if not self._keys:
                log.error("provider_has_no_keys")
            self._is_down, self._has_fetched = False, True


def fetch_keys(url: str) -> KeySet:
    """Reads a JWK set from an http, https or file URL. It blocks, and raises only FetchError.

    A set with no usable key is no failure: the provider has withdrawn the keys that it had.
    """
    try:
        document = orjson.loads(_download(url))
    except orjson.JSONDecodeError:
        raise FetchError("it is not JSON") from None
    except (OSError, HTTPException, ValueError) as failure:
        raise FetchError(str(failure.__context__ or failure)[:200]) from None
    if not isinstance(document, dict) or not isinstance(document.get("keys"), list):
        raise FetchError("it has no list of `keys`, so it is not a JWK set")
    keys: KeySet = {}
    for member in document["keys"]:
        # One bad key must not spoil the rest, and PyJWT raises errors of many kinds for one.
        with suppress(Exception):
            if _is_public_signing_key(member):
                key = _parse_key(orjson.dumps(member, option=orjson.OPT_SORT_KEYS))
                keys[key.key_id] = key
    return keys


def _download(url: str) -> bytes:
    deadline, body = time.monotonic() + _FETCH_TIMEOUT, b""
    with urlopen(Request(url, headers={"User-Agent": "president"}), timeout=_FETCH_TIMEOUT) as response:
        # The socket's timeout applies to each read, so a response that trickles in needs a deadline of its own.
        while chunk := response.read1(_LARGEST_KEY_SET):
            body += chunk
            if len(body) > _LARGEST_KEY_SET:
                raise FetchError("it is larger than 1 MiB")
            if time.monotonic() > deadline:
                raise FetchError("timed out")
    return body


def _is_public_signing_key(jwk: dict[str, object]) -> bool:
    """A secret (`oct`) or a private key (`d`) would let whoever can read the set sign as any user."""
    return jwk.get("kty") != "oct" and "d" not in jwk and jwk.get("use") != "enc"


@lru_cache(maxsize=256)
def _parse_key(jwk: bytes) -> PyJWK:
    """Cached so that an unchanged key stays the same object, which keeps `Users.recall` valid across fetches."""
    return PyJWK(orjson.loads(jwk))


def _fetch_in_background(url: str) -> asyncio.Future[KeySet]:
    """Fetches on a daemon thread. With `asyncio.to_thread`, a provider that hangs would block the process's exit."""
    result: Future[KeySet] = Future()
    result.set_running_or_notify_cancel()

    def run() -> None:
        try:
            result.set_result(fetch_keys(url))
        except FetchError as failure:
            result.set_exception(failure)

    Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)
