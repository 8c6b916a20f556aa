import pytest

from tests.platform.api import KEY, Api
from tests.support.processes import Server


@pytest.fixture(scope="session")
def platform_server(tmp_path_factory):
    """Has a key, and is public too, so that there are callers of both kinds."""
    flags = ("--api-key", KEY, "--public", "--lookup-rate", "0", "--create-rate", "0")
    started = Server(tmp_path_factory.mktemp("platform"), *flags).start()
    yield started
    started.stop()


@pytest.fixture(scope="session")
def api(platform_server):
    return Api(platform_server)
