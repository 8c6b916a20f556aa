import shutil
import sys
from contextlib import ExitStack

import pytest

from tests.release.trees import python_path
from tests.support.identity import KEY
from tests.support.processes import Server
from tests.support.stores import Node
from tests.support.tools import ROOT, missing, need
from tools import release

LAUNCHER = f"""#!{sys.executable}
import president, president_engine, president_service
from {release.CLI_MODULE} import main

if __name__ == "__main__":
    for package in (president, president_engine, president_service):
        print(package.__name__, "is from", package.__file__, flush=True)
    main()
"""


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """A folder with the release's source."""
    need("git")
    if not release.is_available():
        missing(f"the git history back to the released commit {release.COMMIT}")
    folder = tmp_path_factory.mktemp("release")
    release.extract(folder)
    return folder


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    started = Node(tmp_path_factory.mktemp("redis"), "--rdbcompression", "no").start()
    yield started
    started.kill()


@pytest.fixture(scope="module")
def servers(released, redis, tmp_path_factory):
    """The release and the current code, on one Redis."""
    folder = tmp_path_factory.mktemp("replicas")
    program = folder / "released-president"
    program.write_text(LAUNCHER)
    program.chmod(0o755)
    flags, env = ("--redis-url", redis.url, "--api-key", KEY, "--public"), python_path(released, release.SOURCE_FOLDERS)
    with ExitStack() as stack:
        servers = {
            "released": Server(folder / "released", *flags, env=env, program=program),
            "current": Server(folder / "current", *flags),
        }
        for server in servers.values():
            stack.callback(server.start().stop)
        for package in ("president", "president_engine", "president_service"):
            assert f"{package} is from {released}/" in servers["released"].output()
        yield servers


@pytest.fixture
def copy(tmp_path):
    """A copy of the source, to plant changes in."""
    for folder in ("cli", "clients", "engine", "proto", "service", "tests/release", "tools"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__", "node_modules"))
    return tmp_path
