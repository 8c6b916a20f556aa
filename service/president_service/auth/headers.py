"""Identifies the caller from a request's headers."""

import re
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import Final, TypeAlias
from urllib.parse import urlsplit

from president_service.auth.caller import Caller
from president_service.auth.tokens import WATCH_PREFIX, is_same_secret
from president_service.errors import ApiError, Fault
from president_service.settings import Settings, is_loopback

Headers: TypeAlias = Mapping[str, str]
"""Header values by lower-case name."""

_FORWARDING_HEADERS: Final = frozenset(
    ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")
)
_FORWARDED_LENGTH: Final = 512
"""How many characters at the end of X-Forwarded-For are read: enough for a dozen proxies."""
_WITH_PORT: Final = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")
_REMEDY: Final = "a server with no API key serves only this machine; start it with --api-key, --jwks-url or --public"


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
    """Ignores case and a default port, because React Native normalises them in only one of the two headers."""
    scheme, _, authority = origin.lower().partition("://")
    default_port = ":443" if scheme == "https" else ":80"
    return authority.removesuffix(default_port) == host.lower().removesuffix(default_port)


def identify_caller(settings: Settings, headers: Headers, peer: str, bearer: str) -> Caller:
    """The caller's credential is not yet checked: it may be a game's token, a JWT, a key or none of them."""
    if settings.loopback_mode:
        return Caller(bearer, is_trusted=True)
    return Caller(bearer, origin=client_address(settings, headers, peer))


def is_api_key(settings: Settings, bearer: str) -> bool:
    return any(is_same_secret(bearer, key) for key in settings.api_keys)


def client_address(settings: Settings, headers: Headers, peer: str) -> str:
    """The nearest hop that is not a trusted proxy. The client could have forged any hop before that one."""
    return _nearest_untrusted(settings.trusted_proxies, headers.get("x-forwarded-for", "")[-_FORWARDED_LENGTH:], peer)


@lru_cache(maxsize=4096)
def _nearest_untrusted(proxies: tuple[IPv4Network | IPv6Network, ...], forwarded_for: str, peer: str) -> str:
    hops = forwarded_for.split(",")
    address = _parse_address(peer)
    while address and hops and any(address in network for network in proxies):
        if not (earlier := _parse_address(hops.pop())):
            break
        address = earlier
    if isinstance(address, IPv6Address):
        # One household has a whole /64 to pick addresses from.
        return str(ip_network((address, 64), strict=False))
    return str(address)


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
