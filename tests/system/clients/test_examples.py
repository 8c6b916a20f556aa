"""The example clients, run as a user runs them."""

import os
import re
import subprocess
import sys
from contextlib import closing
from functools import cache
from pathlib import Path

import pytest

from president.v1.game_pb2 import END_REASON_COMPLETED
from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.tables import SHORT_HANDS, Table
from tests.support.tools import ROOT, need
from tests.system.javascript.node import node_command, with_packages

pytestmark = pytest.mark.long

EXAMPLES = ROOT / "examples"
in_python = pytest.mark.parametrize("example", ["python"], indirect=True)
MARKERS = (b"CreateGame", b"MakeMove")
"""What the Python example's requests to create and to play a game hold."""


@cache
def prepared(name):
    """A Node example's folder, once it has its packages and any generated code."""
    folder = with_packages(EXAMPLES / name)
    subprocess.run([need("npm"), "run", "--if-present", "generate"], cwd=folder, check=True)
    return folder


class Example:
    def __init__(self, name):
        self.name = name
        self.process = None

    def port_of(self, server):
        return server.grpc_port if self.name == "python" else server.http_port

    def start(self, port, *flags):
        if self.name == "python":
            folder, command = EXAMPLES / "python", [sys.executable, "-u", "play.py", f"--address=127.0.0.1:{port}"]
        else:
            folder = prepared("connect")
            command = [*node_command(), "--import=tsx", "play.ts", f"--url=http://127.0.0.1:{port}"]
            command += ["--grpc-web"] if self.name == "grpc-web" else []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen([*command, *flags], cwd=folder, text=True, **pipes)

    def finish(self):
        output, complaints = self.process.communicate(timeout=120)
        return self.process.returncode, output, complaints


@pytest.fixture(params=["python", "connect", "grpc-web"])
def example(request):
    example = Example(request.param)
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


def assert_played_through(example, rest, game_id, had_to_retry=True):
    """The client saw each event of a completed game once, in order."""
    status, output, complaints = example.finish()
    assert status == 0, complaints
    assert ("trying again" in complaints) == had_to_retry
    assert output.startswith(f"game {game_id}\n")

    events = events_of(rest, game_id)
    seen = [
        (int(sequence), name.replace("_", "").lower()) for sequence, name in re.findall(r"(?m)^(\d+) (\w+)$", output)
    ]
    assert seen == [(event.sequence, event.WhichOneof("payload").replace("_", "")) for event in events]
    assert events[-1].game_ended.reason == END_REASON_COMPLETED


@pytest.mark.parametrize("example", ["connect", "grpc-web"], indirect=True)
def test_a_generated_client_plays_a_game(example, server, rest):
    before = game_ids(rest)
    example.start(server.http_port, "--preset=presidentin_koira")
    assert_played_through(example, rest, new_game(rest, before), had_to_retry=False)


@in_python
def test_an_example_plays_on_when_replies_are_lost(example, server, rest):
    before = game_ids(rest)
    with Proxy(example.port_of(server)) as proxy:
        proxy.requests_to_hang.update(MARKERS)
        example.start(proxy.port, "--preset=presidentin_koira", "--deals=2", "--bot-delay-ms=0")
        game_id = new_game(rest, before)
        proxy.cut()
        wait_until(lambda: not proxy.requests_to_hang and ada_has_moved(rest, game_id))
        proxy.cut()

        assert_played_through(example, rest, game_id)
    assert game_ids(rest) - before == {game_id}


@in_python
def test_an_example_plays_on_when_the_server_is_killed(example, start_server):
    server = start_server()
    with Proxy(example.port_of(server)) as proxy, closing(Rest(server)) as rest:
        # This holds the game, so that it cannot end before the server does.
        proxy.requests_to_hang.add(MARKERS[-1])
        example.start(proxy.port, "--bot-delay-ms=0")
        game_id = new_game(rest, before=set())
        wait_until(lambda: not proxy.requests_to_hang and ada_has_moved(rest, game_id))
        server.kill()
        server.start()

        assert_played_through(example, rest, game_id)


def test_an_example_reports_a_refusal_without_retrying(example, server):
    example.start(example.port_of(server), "--preset=canasta")
    status, _, complaints = example.finish()
    assert status == 1
    assert "canasta" in complaints
    assert "trying again" not in complaints


def test_the_connect_example_passes_the_type_checker():
    subprocess.run([need("npm"), "run", "check"], cwd=prepared("connect"), check=True)


def test_bufs_clients_get_their_time_outs_from_the_server(server, rest):
    table = Table(rest, *SHORT_HANDS)
    script = (Path(__file__).parent / "stock/time_outs.mjs").read_text()
    given = {"URL": server.http_url, "GAME": table.id, "SEQUENCE": str(table.view().sequence)}
    command = [need("node"), "--import", "tsx", "--input-type=module", "--eval", script]
    printed = subprocess.check_output(command, cwd=prepared("connect"), env=os.environ | given, text=True, timeout=50)
    assert printed.splitlines() == ["none DeadlineExceeded DeadlineExceeded"] * 2
