"""The example clients, run as a user runs them."""

import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from president.v1.game_pb2 import END_REASON_COMPLETED
from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.tools import need

pytestmark = pytest.mark.long

EXAMPLES = Path(__file__).parents[2] / "examples"
TYPESCRIPT = EXAMPLES / "typescript"


@pytest.fixture(scope="module")
def node():
    """Node, once the TypeScript example has its packages and its generated code."""
    npm = need("npm")
    if not (TYPESCRIPT / "node_modules").exists():
        subprocess.run([npm, "ci", "--no-audit"], cwd=TYPESCRIPT, check=True)
    subprocess.run([npm, "run", "generate"], cwd=TYPESCRIPT, check=True)
    return need("node")


class Example:
    def __init__(self, protocol, node):
        self.protocol = protocol
        self.node = node
        self.process = None

    def port_of(self, server):
        return server.grpc_port if self.protocol == "grpc" else server.http_port

    def start(self, port, *flags):
        if self.protocol == "grpc":
            command = [sys.executable, "-u", EXAMPLES / "python/play.py", f"--address=127.0.0.1:{port}"]
        else:
            command = [self.node, "--import=tsx", "play.ts", f"--url=http://127.0.0.1:{port}"]
            command += ["--grpc-web"] if self.protocol == "grpc-web" else []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*command, *flags], cwd=TYPESCRIPT, text=True, **pipes)

    def finish(self):
        output, complaints = self.process.communicate(timeout=120)
        return self.process.returncode, output, complaints


@pytest.fixture(params=["grpc", "connect", "grpc-web"])
def example(request):
    example = Example(request.param, None if request.param == "grpc" else request.getfixturevalue("node"))
    yield example
    if example.process:
        example.process.kill()
        example.process.communicate()


def game_ids(rest):
    return {game.game_id for game in rest.call("ListGames").games}


def events_of(rest, game_id):
    page = rest.call("ListEvents", game_id=game_id, page_size=1000)
    assert not page.has_more
    return page.events


def ada_has_moved(rest, game_id):
    return any(1 in (event.passed.player, event.cards_played.play.player) for event in events_of(rest, game_id))


def new_game(rest, before):
    wait_until(lambda: game_ids(rest) - before)
    (game_id,) = game_ids(rest) - before
    return game_id


def assert_played_through(example, rest, game_id):
    """The client had to try again, and yet saw each event of a completed game once, in order."""
    status, output, complaints = example.finish()
    assert status == 0, complaints
    assert "trying again" in complaints
    assert output.startswith(f"game {game_id}\n")

    events = events_of(rest, game_id)
    seen = [
        (int(sequence), name.replace("_", "").lower()) for sequence, name in re.findall(r"(?m)^(\d+) (\w+)$", output)
    ]
    assert seen == [(event.sequence, event.WhichOneof("payload").replace("_", "")) for event in events]
    assert events[-1].game_ended.reason == END_REASON_COMPLETED


def test_an_example_plays_on_when_replies_are_lost(example, server, rest):
    before = game_ids(rest)
    with Proxy(example.port_of(server)) as proxy:
        proxy.requests_to_hang.add(b"CreateGame")
        proxy.requests_to_hang.add(b"MakeMove")
        example.start(proxy.port, "--preset=presidentin_koira", "--deals=2", "--bot-delay-ms=0")
        game_id = new_game(rest, before)
        proxy.cut()
        wait_until(lambda: ada_has_moved(rest, game_id))
        proxy.cut()

        assert_played_through(example, rest, game_id)
    assert game_ids(rest) - before == {game_id}


def test_an_example_plays_on_when_the_server_is_killed(example, start_server):
    server = start_server()
    with Proxy(example.port_of(server)) as proxy, closing(Rest(server)) as rest:
        # This holds the game at Ada's first move, so that it cannot end before the server does.
        proxy.requests_to_hang.add(b"MakeMove")
        example.start(proxy.port, "--bot-delay-ms=0")
        game_id = new_game(rest, before=set())
        wait_until(lambda: ada_has_moved(rest, game_id))
        server.kill()
        server.start()

        assert_played_through(example, rest, game_id)


def test_an_example_reports_a_refusal_without_retrying(example, server):
    example.start(example.port_of(server), "--preset=canasta")
    status, _, complaints = example.finish()
    assert status == 1
    assert "canasta" in complaints
    assert "trying again" not in complaints


def test_the_typescript_example_passes_the_type_checker(node):
    subprocess.run([need("npm"), "run", "check"], cwd=TYPESCRIPT, check=True)
