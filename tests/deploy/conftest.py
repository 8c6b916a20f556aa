import pytest

from tests.deploy.topology import Topology


@pytest.fixture(scope="module")
def shared_topology(tmp_path_factory):
    topology = Topology(tmp_path_factory.mktemp("compose"))
    yield topology
    topology.down()


@pytest.fixture
def topology(shared_topology):
    shared_topology.up()
    return shared_topology
