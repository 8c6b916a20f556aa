"""The gRPC server that a command uses, and the SDK's client for it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Final

import grpc

from president_cli.address import Address
from president_client import Client, PresidentError, Unavailable

_GRPC_PORT: Final = 50051
_PATIENCE: Final = 60


class NoServer(Exception):
    """Its message says why, and what to try."""


@dataclass(frozen=True, slots=True)
class Server:
    address: str = f"127.0.0.1:{_GRPC_PORT}"
    tls: bool = False
    tls_ca: str = ""
    """The path of the certificates to trust, if not the system's."""

    def __str__(self) -> str:
        return "grpcs://" * self.tls + self.address

    def with_flags(self, address: Address | None, tls_ca: str | None) -> "Server":
        """Applies `--grpc` and `--tls-ca`. Naming the same address again does not turn TLS off."""
        server = self
        if address and (address.authority != self.address or address.tls):
            server = Server(address.authority, address.tls, self.tls_ca if address.tls else "")
        return replace(server, tls=True, tls_ca=str(Path(tls_ca).resolve())) if tls_ca else server


def grpc_address(text: str) -> Address:
    return Address.parse(text, _GRPC_PORT)


def connect(server: Server) -> Client:
    """Fails at once if nothing answers, since a wrong address is likelier than a short outage."""
    try:
        roots = Path(server.tls_ca).read_bytes() if server.tls_ca else None
    except OSError as error:
        raise NoServer(f"cannot read {server.tls_ca}: {error.strerror}") from None
    tls = grpc.ssl_channel_credentials(roots) if server.tls else None
    client = Client(f"dns:///{server.address}", tls=tls, patience=_PATIENCE)
    try:
        client.with_options(patience=0).list_presets()
    except PresidentError as error:
        client.close()
        advice = (
            "check that it speaks TLS, and that --tls-ca or the system trusts its certificate"
            if server.tls
            else "start one with `president serve`, or give its gRPC address with --grpc (grpcs://… for TLS)"
        )
        cause = advice if isinstance(error, Unavailable) else error.message
        raise NoServer(f"no game server answers at {server.address}: {cause}") from None
    return client
