import pytest

from tests.support.identity import KEY
from tests.support.replicas import two_replicas


@pytest.fixture(scope="session")
def service(tmp_path_factory, provider):
    """Two public replicas with users, which believe the address that a client claims."""
    flags = (*provider.flags, "--api-key", KEY, "--public", "--trusted-proxy", "127.0.0.1", "--lookup-rate", "0")
    with two_replicas(tmp_path_factory, *flags, "--create-rate", "20") as started:
        yield started
