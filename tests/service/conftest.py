from contextlib import closing

import pytest

from tests.support.api import Grpc, Rest


@pytest.fixture(scope="session")
def rest(server):
    with closing(Rest(server)) as client:
        yield client


@pytest.fixture(scope="session")
def rpc(server):
    with closing(Grpc(server)) as client:
        yield client


@pytest.fixture(params=["rest", "rpc"])
def api(request):
    """Each door in turn."""
    return request.getfixturevalue(request.param)
