import shlex
from contextlib import closing

import pytest

from tests.clients.manual import blocks
from tests.support.proxy import Proxy
from tests.support.tables import SHORT_HANDS, Table
from tests.support.tools import need
from tests.system.javascript.node import SDK, Node, run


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


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """An empty project that has installed the packed SDK, as the manual says to."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    (commands,) = blocks("docs/sdks.md", "sh")
    for line in commands.replace("./clients/javascript", shlex.quote(str(SDK))).replace("path/to/", "").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        run(need(program), *arguments, "--offline", "--no-audit", cwd=folder)
    return folder
