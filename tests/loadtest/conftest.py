import pytest

from president_cli.address import Address
from tests.support.proxy import Proxy


@pytest.fixture(params=["stream", "unary", "rest"])
def transport(request):
    return request.param


@pytest.fixture
def address(server, transport):
    return Address.parse(server.http_url if transport == "rest" else server.grpc_address, default_port=0)


@pytest.fixture
def proxy(address):
    with Proxy(address.port) as proxy:
        yield proxy
