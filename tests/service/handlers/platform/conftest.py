import pytest

from tests.support.platform import Api


@pytest.fixture(scope="session")
def api(platform_server):
    return Api(platform_server)
