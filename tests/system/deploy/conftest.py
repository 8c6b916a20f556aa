import pytest

from president.v1 import game_service_pb2 as pb
from president.v1.game_service_pb2_grpc import GameServiceStub
from tests.support.api import bearer
from tests.system.deploy.manifests import KEY
from tests.system.deploy.topology import Topology


@pytest.fixture(scope="module")
def shared_topology(tmp_path_factory):
    with Topology(tmp_path_factory.mktemp("compose")) as topology:
        yield topology


@pytest.fixture
def topology(shared_topology):
    shared_topology.up()
    return shared_topology


@pytest.fixture
def service(topology):
    with topology.proxy.channel() as channel:
        yield GameServiceStub(channel)


@pytest.fixture
def http(topology):
    with topology.proxy.http() as client:
        yield client


@pytest.fixture
def created(service):
    request = pb.CreateGameRequest(players=[pb.NewPlayer(name=name) for name in ("Ada", "Bo", "Cy")], deal_count=1)
    return service.CreateGame(request, metadata=bearer(KEY))
