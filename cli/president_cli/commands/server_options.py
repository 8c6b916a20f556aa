"""The options that name a gRPC server."""

from typing import Final

import click

from president_cli.connection import grpc_address

grpc_option: Final = click.option(
    "--grpc", type=grpc_address, metavar="HOST:PORT", help="grpcs://… for TLS.  [default: 127.0.0.1:50051]"
)
tls_ca_option: Final = click.option(
    "--tls-ca", type=click.Path(exists=True, dir_okay=False), help="Use TLS, and trust these certificates."
)
