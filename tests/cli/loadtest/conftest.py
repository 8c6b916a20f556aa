from typing import get_args

import pytest

from president_cli.address import Address
from president_cli.loadtest.plan import OVER_HTTP, Transport
from tests.support.proxy import Proxy


@pytest.fixture(params=get_args(Transport))
def transport(request):
    return request.param


@pytest.fixture
def address(server, transport):
    return Address.parse(server.http_url if transport in OVER_HTTP else server.grpc_address, default_port=0)


@pytest.fixture
def proxy(address):
    with Proxy(address.port) as proxy:
        yield proxy
