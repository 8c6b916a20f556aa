"""All that `serve` does before the first call: check the settings, claim the ports, reach Redis, start the workers."""

import asyncio
import resource
import socket
import ssl
from contextlib import ExitStack, suppress
from dataclasses import replace

from president_service import logs
from president_service.errors import StartupError
from president_service.process import app, workers
from president_service.process.private_redis import private_redis
from president_service.process.redis_program import find_server
from president_service.settings import Settings, authority, is_loopback
from president_service.store.address import RedisAddress
from president_service.store.inspection import inspect
from president_service.store.keys import Keys


def launch(settings: Settings) -> None:
    """Serves until it is told to stop. Raises StartupError if it cannot begin."""
    _check(settings)
    logs.configure(settings.log_level)
    _allow_many_connections()
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(settings.host, settings.http_port, "--http-port"))
        # Probe the gRPC port first: gRPC's own bind error is unclear, and with several workers it may give none.
        with _listen(settings.host, settings.grpc_port, "--grpc-port") as probe:
            if settings.redis_url:
                redis = RedisAddress.parse(settings.redis_url)
                data = f"Redis at {redis.shown}"
            else:
                program = find_server(may_download=not settings.no_redis_download)
                redis = RedisAddress.parse(stack.enter_context(private_redis(program, settings.data_dir)))
                data = f"{settings.data_dir} (private Redis)"
            for warning in asyncio.run(inspect(redis, Keys(settings.key_prefix))):
                logs.log.warning(warning)
            settings = replace(settings, http_port=listener.getsockname()[1], grpc_port=probe.getsockname()[1])
        run = app.run if settings.workers == 1 else workers.run
        run(settings, redis, listener, lambda: print(_banner(settings, data), flush=True))


def _check(settings: Settings) -> None:
    if settings.loopback_mode and not is_loopback(settings.host):
        raise StartupError(f"--host {settings.host} would let anyone manage every game: add --api-key or --public")
    if bool(settings.tls_cert) != bool(settings.tls_key):
        raise StartupError("--tls-cert and --tls-key go together")
    if settings.tls_cert:
        try:
            ssl.create_default_context(ssl.Purpose.CLIENT_AUTH).load_cert_chain(settings.tls_cert, settings.tls_key, "")
        except OSError:
            raise StartupError("--tls-cert and --tls-key must be a PEM certificate and its unencrypted key") from None


def _listen(host: str, port: int, flag: str) -> socket.socket:
    try:
        if ":" in host:
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")
        return socket.create_server((host, port))
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].lower()
        raise StartupError(f"cannot listen on {authority(host, port)}: {cause}; check --host and {flag}") from None


def _allow_many_connections() -> None:
    """Each stream is an open file, and the usual soft limit is 1,024."""
    with suppress(ValueError, OSError):
        _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _banner(settings: Settings, data: str) -> str:
    url = f"{'https' if settings.tls_cert else 'http'}://{authority(settings.host, settings.http_port)}"
    access = "this machine only" if settings.loopback_mode else "public" if settings.public else "API key"
    return (
        "President is ready.\n"
        f"  HTTP    {url}  (a web table at /, the API at /docs)\n"
        f"  gRPC    {authority(settings.host, settings.grpc_port)}\n"
        f"  Access  {access}\n"
        f"  Data    {data}"
    )
