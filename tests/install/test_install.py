"""The package works from a clean environment outside the checkout, with nothing but its declared dependencies."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president_engine import PRESETS
from tests.support.api import Rest
from tests.support.processes import Server
from tests.support.tables import BOT, Table, people
from tests.support.tools import ROOT, need

UV = Path(sys.executable).with_name("uv")


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"UV_NO_CONFIG": "1"})
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(source, folder):
    """A new environment, and the names of all that is in it."""
    environment = folder / "environment"
    run(UV, "venv", "--python", sys.executable, environment)
    run(UV, "pip", "install", "--python", environment, "-c", ROOT / "requirements/runtime.txt", source)
    return environment, {
        each["name"] for each in json.loads(run(UV, "pip", "list", "--python", environment, "--format=json"))
    }


def built_wheel(folder):
    run(UV, "build", "--out-dir", folder, ROOT)
    (wheel,) = folder.glob("*.whl")
    return wheel


def git_url(folder):
    need("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_an_installed_server_plays_a_game(source, tmp_path):
    environment, _ = install(source(tmp_path), tmp_path)
    program = environment / "bin/president"
    run(program, "--help")
    server = Server(tmp_path, program=program).start()
    try:
        with closing(Rest(server)) as rest:
            table = Table(rest, players=[*people(1), BOT, BOT], deal_count=1)
            assert table.finish().status == GAME_STATUS_FINISHED
            for page in ("/", "/docs", "/openapi.json"):
                assert rest.http.get(page).status_code == 200
    finally:
        server.stop()


def test_the_engine_installs_alone(tmp_path):
    environment, installed = install(ROOT / "engine", tmp_path)
    assert installed == {"president-engine"}
    code = "from president_engine import *; from president_engine.bots import *; print(len(PRESETS))"
    assert int(run(environment / "bin/python", "-I", "-c", code)) == len(PRESETS)


def test_the_sdk_installs_with_nothing_of_the_servers(tmp_path, server):
    environment, installed = install(ROOT / "clients/python", tmp_path)
    assert installed - {"typing-extensions"} == {"president-client", "googleapis-common-protos", "grpcio", "protobuf"}
    example = (ROOT / "examples/python/play.py", "--address", server.grpc_address, "--bot-delay-ms=0")
    assert "game_ended" in run(environment / "bin/python", "-I", *example)
