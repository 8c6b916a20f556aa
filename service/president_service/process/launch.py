"""Start-up: checks the settings, binds the ports, connects to Redis and starts the workers."""

import asyncio
import os
import resource
import socket
import ssl
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from importlib.metadata import version
from typing import Final
from urllib.parse import urlsplit

from president_service import logs
from president_service.auth.caller import SHORT_KEY_LENGTH
from president_service.errors import StartupError
from president_service.process import app, deadline, workers
from president_service.process.private_redis import private_redis
from president_service.process.redis_program import find_servers
from president_service.settings import Settings, authority, is_loopback
from president_service.store.address import RedisAddress
from president_service.store.inspection import inspect
from president_service.store.keys import Keys

_VERSION: Final = version("president")
_SHORT_SECRET_BYTES: Final = 32


def launch(settings: Settings, environment_warnings: Iterable[str]) -> None:
    """Serves until SIGTERM or SIGINT. Raises StartupError if the server cannot start."""
    logs.configure(settings.log_level)
    # Before the checks, since a misspelt variable may be why one of them fails.
    for warning in environment_warnings:
        logs.log.warning(warning)
    _check(settings)
    _allow_many_connections()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(settings.host, settings.http_port, "--http-port"))
        # Probe the gRPC port first: gRPC's own bind error is unclear, and with several workers it may give none.
        with _listen(settings.host, settings.grpc_port, "--grpc-port") as probe:
            if not (url := settings.redis_url):
                programs = find_servers(may_download=not settings.no_redis_download)
                url = stack.enter_context(private_redis(programs, settings.data_dir))
            redis = RedisAddress.parse(url)
            data = f"Redis at {redis.shown}" if settings.redis_url else f"{settings.data_dir} (private Redis)"
            for warning in (*asyncio.run(inspect(redis, Keys(settings.key_prefix))), *_warnings(settings)):
                logs.log.warning(warning)
            http_port, grpc_port = listener.getsockname()[1], probe.getsockname()[1]
            settings = replace(settings, redis_url=url, http_port=http_port, grpc_port=grpc_port)

        def on_ready() -> None:
            if settings.workers == 1:
                deadline.limit_shutdown(settings.drain_delay)
            logs.log.info("started", version=_VERSION, workers=settings.workers)
            print(_banner(settings, data), flush=True)

        if settings.workers == 1:
            app.run(settings, redis, listener, on_ready)
        else:
            workers.run(settings, listener, on_ready)


def _check(settings: Settings) -> None:
    if settings.loopback_mode and not is_loopback(settings.host):
        raise StartupError(
            f"--host {settings.host} would let anyone manage every game: add --jwks-url, --api-key or --public"
        )
    _check_users(settings)
    if bool(settings.tls_cert) != bool(settings.tls_key):
        raise StartupError("--tls-cert and --tls-key go together")
    if settings.tls_cert:
        try:
            ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(settings.tls_cert, settings.tls_key, "")
        except OSError:
            raise StartupError("--tls-cert and --tls-key must be a PEM certificate and its unencrypted key") from None


def _check_users(settings: Settings) -> None:
    if settings.jwks_url and settings.jwt_secret:
        raise StartupError("give either --jwks-url or --jwt-secret, not both")
    if settings.jwks_url and not (settings.jwt_issuer and settings.jwt_audiences):
        raise StartupError("--jwks-url needs --jwt-issuer and --jwt-audience: providers share keys between customers")
    if (settings.jwt_issuer or settings.jwt_audiences) and not settings.has_users:
        raise StartupError("--jwt-issuer and --jwt-audience need --jwks-url or --jwt-secret")
    if settings.has_users:
        from president_service.auth.users import check_keys

        check_keys(settings)


def _warnings(settings: Settings) -> Iterator[str]:
    if settings.jwt_secret and len(os.fsencode(settings.jwt_secret)) < _SHORT_SECRET_BYTES:
        yield f"--jwt-secret is shorter than {_SHORT_SECRET_BYTES} bytes, so it can be worked out from any one token"
    key_set = urlsplit(settings.jwks_url or "")
    if key_set.scheme == "http" and not is_loopback(key_set.hostname or ""):
        yield "--jwks-url is not https, so whoever can change that traffic can sign in as any user"
    if any(len(key) < SHORT_KEY_LENGTH for key in settings.api_keys):
        yield (
            f"An API key is shorter than {SHORT_KEY_LENGTH} characters, so it can be guessed, and it is refused from "
            "an address that has sent too many wrong ones: make one with `openssl rand -hex 24`"
        )
    open_files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    if open_files < settings.max_streams:
        yield (
            f"The open-file limit is {open_files}, so connections can fail before --max-streams {settings.max_streams} "
            "is reached: raise the hard limit (`ulimit -Hn`), or lower --max-streams"
        )


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        if ":" in host:
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")
        return socket.create_server((host, port))
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise StartupError(f"cannot listen on {authority(host, port)}: {cause}; check --host and {flag}") from None


def _allow_many_connections() -> None:
    """Raises the soft limit on open files, usually 1,024, to the hard limit. `_warnings` reports one that stays low."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _banner(settings: Settings, data: str) -> str:
    url = f"{'https' if settings.tls_cert else 'http'}://{authority(settings.host, settings.http_port)}"
    ways_in = {"public": settings.public, "users": settings.has_users, "API key": settings.keys}
    access = ", ".join(way for way, is_open in ways_in.items() if is_open) or "this machine only"
    return (
        "President is ready.\n"
        f"  Version {_VERSION}\n"
        f"  HTTP    {url}  (a web table at /, the API at /docs)\n"
        f"  gRPC    {authority(settings.host, settings.grpc_port)}\n"
        f"  Access  {access}\n"
        f"  Data    {data}"
    )
