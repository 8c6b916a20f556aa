"""Parses a Redis URL: a single server, Sentinel or Cluster, each with or without TLS."""

import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final
from urllib.parse import parse_qsl, unquote, urlsplit

from president_service.errors import StartupError
from president_service.store.wire import Endpoint, Login

_SCHEMES: Final = ("redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel", "redis+cluster", "rediss+cluster")
_SENTINEL_PORT: Final = 26379
_REDIS_PORT: Final = 6379
_NO: Final = ("false", "f", "no", "n", "off", "0")
_READERS: Final[dict[str, Callable[[str], Any]]] = {
    "db": int,
    "ssl_check_hostname": lambda text: text.lower() not in _NO,
    "scrub_aof": lambda text: text.lower() not in _NO,
    "ssl_cert_reqs": lambda text: ssl.VerifyMode[f"CERT_{text.upper()}"],
}
_OPTIONS: Final = ("db", "username", "password", "client_name")
_TLS_OPTIONS: Final = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_check_hostname", "ssl_cert_reqs")
_SENTINEL_OPTIONS: Final = ("sentinel_username", "sentinel_password")


@dataclass(frozen=True)
class RedisAddress:
    topology: str
    """`sentinel`, `cluster`, or empty to detect a single server or a cluster on connecting."""
    hosts: tuple[Endpoint, ...]
    primary_name: str
    options: dict[str, Any] = field(repr=False)
    shown: str
    """The URL without its secrets."""
    scrubs_aof: bool
    """Whether to have Redis rewrite its append-only file after an erasure."""

    @staticmethod
    def parse(url: str) -> "RedisAddress":
        try:
            return _parse(url.strip())
        except ValueError as error:
            raise StartupError(f"--redis-url is not valid: {error}") from None

    def login(self) -> Login:
        return Login(**{name: value for name, value in self.options.items() if name not in _SENTINEL_OPTIONS})

    def sentinel_login(self) -> Login:
        shared = (*_SENTINEL_OPTIONS, *_TLS_OPTIONS, "uses_tls")
        return Login(**{name.removeprefix("sentinel_"): self.options[name] for name in shared if name in self.options})


def _parse(url: str) -> RedisAddress:
    scheme, _, rest = url.partition("://")
    if scheme not in _SCHEMES:
        raise ValueError(f"it must start with one of {', '.join(f'{each}://' for each in _SCHEMES)}")
    transport, _, topology = scheme.partition("+")
    # Not urlsplit: it cannot take a list of IPv6 hosts, or a password with a slash.
    location, _, query = rest.partition("?")
    credentials, _, location = location.rpartition("@")
    authority, _, database = location.partition("/")
    hosts = _hosts(authority, _SENTINEL_PORT if topology == "sentinel" else _REDIS_PORT)
    if len(hosts) > 1 and not topology:
        raise ValueError(f"several hosts need {transport}+sentinel:// or {transport}+cluster://")
    known, primary_name = [*_OPTIONS, *(_TLS_OPTIONS if transport == "rediss" else ())], ""
    if not topology:
        known.append("scrub_aof")
    if transport == "unix":
        hosts, database = (Endpoint(unquote(f"/{database}")),), ""
    elif topology == "sentinel":
        known += _SENTINEL_OPTIONS
        primary_name, _, database = database.partition("/")
        if not primary_name:
            raise ValueError(f"name the primary after the sentinels, as in {scheme}://host:26379/mymaster")
    username, _, password = credentials.partition(":")
    given = [("db", database.strip("/")), *parse_qsl(query)]
    given += [("username", unquote(username)), ("password", unquote(password))]
    options = {name: _option(name, text, known) for name, text in given if text}
    if repeated := [name for name, text in given if text and _option(name, text, known) != options[name]]:
        raise ValueError(f"it gives {repeated[0]} two different values")
    options["uses_tls"] = transport == "rediss"
    scrubs_aof = options.pop("scrub_aof", False)
    return RedisAddress(topology, hosts, primary_name, options, f"{scheme}://{location}", scrubs_aof)


def _hosts(authority: str, default_port: int) -> tuple[Endpoint, ...]:
    try:
        hosts = [urlsplit(f"//{host}") for host in authority.split(",")]
        return tuple(Endpoint(unquote(host.hostname or "localhost"), host.port or default_port) for host in hosts)
    except ValueError:
        # Hide the library's message: it quotes the bad port, which is most often part of a password.
        raise ValueError("a port must be a number up to 65535, and a ? in a password must be written %3F") from None


def _option(name: str, text: str, known: list[str]) -> Any:
    if name not in known:
        raise ValueError(f"it has the option {name!r}, but this kind of URL takes only {', '.join(known)}")
    try:
        return _READERS.get(name, str)(text)
    except (ValueError, KeyError):
        raise ValueError("the database must be a number" if name == "db" else f"{name} cannot be {text!r}") from None
