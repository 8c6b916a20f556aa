"""Identifies the caller from a request's headers."""

import re
import time
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Final, TypeAlias
from urllib.parse import urlsplit

from president_service.auth.caller import SHORT_KEY_LENGTH, Caller
from president_service.auth.tokens import WATCH_PREFIX, is_same_secret
from president_service.errors import ApiError, Fault
from president_service.logs import log
from president_service.settings import ApiKey, Settings, is_loopback

Headers: TypeAlias = Mapping[str, str]
"""Header values by lower-case name."""

_FORWARDING_HEADERS: Final = frozenset(
    ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
)
_FORWARDED_LENGTH: Final = 512
"""How many characters at the end of X-Forwarded-For are read: enough for a dozen proxies."""
_WARNING_INTERVAL: Final = 3600
_WITH_PORT: Final = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")
_REMEDY: Final = "a server with no API key serves only this machine; start it with --api-key, --jwks-url or --public"

_next_warning = 0.0


def check_is_local(settings: Settings, headers: Headers) -> None:
    """A loopback-only server trusts every caller. So it must not be reached through a proxy, or from a web page."""
    if not settings.loopback_mode:
        return
    if not _FORWARDING_HEADERS.isdisjoint(headers):
        raise ApiError(Fault.NOT_ALLOWED, f"this request came through a proxy, but {_REMEDY}")
    host = headers.get("host", "localhost")
    if not _names_loopback(host):
        raise ApiError(Fault.NOT_ALLOWED, f"this request names another host, but {_REMEDY}")
    check_origin(settings, headers)


def check_origin(settings: Settings, headers: Headers) -> None:
    """Refuses other web origins. CORS does not stop a page from opening a WebSocket or sending a simple request."""
    origin, host = headers.get("origin"), headers.get("host", "localhost")
    if origin and not _is_same_host(origin, host) and {origin, "*"}.isdisjoint(settings.cors_origins):
        raise ApiError(Fault.NOT_ALLOWED, "this request came from another web origin; allow it with --cors-origin")


def _is_same_host(origin: str, host: str) -> bool:
    """Ignores case and a default port, which React Native and Starscream write differently in the two headers."""
    scheme, _, authority = origin.lower().partition("://")
    default_port = ":443" if scheme in ("https", "wss") else ":80"
    return authority.removesuffix(default_port) == host.lower().removesuffix(default_port)


def check_may_read_metrics(settings: Settings, headers: Headers, peer: str) -> None:
    if _is_direct_and_private(settings, headers, peer):
        return
    # Wrong guesses are not counted here, so a key that could be guessed is not accepted.
    bearer = bearer_in(headers, None)
    if len(bearer) < SHORT_KEY_LENGTH or not api_key_for(settings, bearer):
        raise ApiError(
            Fault.BAD_CREDENTIAL,
            f"/metrics needs an API key of {SHORT_KEY_LENGTH} characters or more, "
            "except in a direct call from loopback or a private network",
        )


def _is_direct_and_private(settings: Settings, headers: Headers, peer: str) -> bool:
    address = _parse_address(peer)
    if not address or address.is_global or "origin" in headers or not _FORWARDING_HEADERS.isdisjoint(headers):
        return False
    # A TCP load balancer adds no header. It shows only in `Host`: a public address, or a domain on another port.
    try:
        target = urlsplit(f"//{headers.get('host', '')}")
        name, port = target.hostname or "", target.port
    except ValueError:
        return False
    if named_address := _parse_address(name):
        return not named_address.is_global
    return "." not in name or port == settings.http_port


def identify_caller(settings: Settings, headers: Headers, peer: str, bearer: str) -> Caller:
    """The caller's credential is not yet checked: it may be a game's token, a JWT, a key or none of them."""
    if settings.loopback_mode:
        return Caller(bearer, is_trusted=True)
    return Caller(bearer, origin=client_address(settings, headers, peer))


def api_key_for(settings: Settings, bearer: str) -> ApiKey | None:
    return next((key for key in settings.keys if is_same_secret(bearer, key.secret)), None)


def client_address(settings: Settings, headers: Headers, peer: str) -> str:
    """The nearest hop that is not a trusted proxy. The client could have forged any hop before that one."""
    forwarded_for = headers.get("x-forwarded-for", "")
    if not forwarded_for and ("forwarded" in headers or "x-real-ip" in headers):
        _warn_of_proxy(peer, "have it set X-Forwarded-For, and name it in --trusted-proxy")
    return _nearest_untrusted(settings.trusted_proxies, forwarded_for[-_FORWARDED_LENGTH:], peer)


@lru_cache(maxsize=4096)
def _nearest_untrusted(proxies: tuple[IPv4Network | IPv6Network, ...], forwarded_for: str, peer: str) -> str:
    hops = forwarded_for.split(",")
    address = _parse_address(peer)
    while address and hops and any(address in network for network in proxies):
        if not (earlier := _parse_address(hops.pop())):
            break
        address = earlier
    if any(hops):
        _warn_of_proxy(str(address), "add its address to --trusted-proxy")
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to pick addresses from.
        return str(ip_network((address, 64), strict=False))
    return str(address)


def _warn_of_proxy(address: str, remedy: str) -> None:
    """Any caller can send a forwarding header, so this is logged only once in a while."""
    global _next_warning
    if (now := time.monotonic()) >= _next_warning:
        _next_warning = now + _WARNING_INTERVAL
        advice = f"all clients of this proxy share one caller's limits: if it is yours, {remedy}"
        log.warning("untrusted_proxy", address=address, advice=advice)


def bearer_in(headers: Headers, watch_token: str | None) -> str:
    if watch_token is not None and not watch_token.startswith(WATCH_PREFIX):
        raise ApiError(
            Fault.BAD_CREDENTIAL, "only a watch token may go in a URL; send others as `Authorization: Bearer`"
        )
    if "authorization" not in headers:
        return watch_token or ""
    scheme, _, credential = headers["authorization"].strip().partition(" ")
    if scheme.lower() != "bearer" or not credential.strip():
        raise ApiError(Fault.BAD_CREDENTIAL, "the Authorization header must be `Bearer`, a space, and a token or key")
    return credential.strip()


@lru_cache(maxsize=32)
def _names_loopback(host: str) -> bool:
    try:
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return False


def _parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port, as in `203.0.113.7:5000` and `[2001:db8::7]:5000`."""
    if parts := _WITH_PORT.fullmatch(text := text.strip()):
        text = parts[1] or parts[2] or ""
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
