from contextlib import closing

import pytest

from tests.support.proxy import Proxy
from tests.support.tables import SHORT_HANDS, Table
from tests.system.javascript.node import Node


@pytest.fixture
def js():
    with closing(Node()) as node:
        yield node


@pytest.fixture
def proxy(server):
    with Proxy(server.http_port) as started:
        yield started


@pytest.fixture
def table(rest):
    return Table(rest, *SHORT_HANDS)
