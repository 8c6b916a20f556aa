from contextlib import ExitStack, closing
from ipaddress import IPv4Address
from itertools import count

import pytest

from tests.service.people.persons import FLAGS, Person
from tests.support.api import Grpc
from tests.support.listeners import Listeners
from tests.support.replicas import Replica, two_replicas
from tests.support.tables import request_id

_ADDRESSES = count(int(IPv4Address("198.18.0.1")))


@pytest.fixture(scope="session")
def people_service(tmp_path_factory, provider):
    with two_replicas(tmp_path_factory, *FLAGS, *provider.flags) as started:
        yield started


@pytest.fixture
def here(people_service):
    return people_service[1]


@pytest.fixture
def there(people_service):
    return people_service[2]


@pytest.fixture
def api(here):
    return here.rpc


@pytest.fixture
def new_address(here):
    """Gives a client at an address that has never called before."""
    with ExitStack() as stack:
        yield lambda server=here: stack.enter_context(closing(Grpc(server, str(IPv4Address(next(_ADDRESSES))))))


@pytest.fixture
def user(provider):
    """Gives a new user."""
    return lambda: Person(provider.token(external_id := request_id()), external_id)


@pytest.fixture(params=["user", "guest"])
def someone(request, api, user):
    """Gives a new user or, in the test's second run, a new guest."""
    return user if request.param == "user" else lambda: Person.guest(api)


@pytest.fixture
def listen():
    with closing(Listeners()) as listeners:
        yield listeners


@pytest.fixture
def near_and_far(start, store, proxy, provider):
    """Starts two replicas. The second reaches Redis through `proxy`."""

    def start_both(**waits):
        addresses = (store.address, proxy.address)
        return [start(Replica, "--redis-url", f"redis://{a}", *FLAGS, *provider.flags, waits=waits) for a in addresses]

    return start_both
