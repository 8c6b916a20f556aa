"""The recipes of docs/generated.md, run as the page shows them, and the C# example."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from president.v1.game_pb2 import END_REASON_COMPLETED
from tests.support.api import Rest
from tests.support.processes import wait_until
from tests.support.tools import ROOT, need

pytestmark = pytest.mark.long

GUIDE = (ROOT / "docs/generated.md").read_text(encoding="utf-8")
OUTPUT = shutil.ignore_patterns("bin", "obj")


def run_recipe(holding, server, folder, *programs):
    (script,) = [block for block in re.findall(r"(?s)```bash\n(.*?)```", GUIDE) if holding in block]
    script = script.replace("http://localhost:8080", server.http_url).replace("localhost:50051", server.grpc_address)
    folders = [Path(sys.executable).parent, *(Path(need(program)).parent for program in programs)]
    environment = {"PATH": os.pathsep.join([*map(str, folders), os.defpath]), "HOME": str(folder), "GOPROXY": "off"}
    # Neither Go's optimiser nor Java's repays its time in one short run.
    environment |= {"GOFLAGS": "'-gcflags=all=-N -l -dwarf=false'", "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1"}
    ran = subprocess.run(["bash", "-e", "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_the_go_client_from_openapi_plays_a_game(server, rest, tmp_path):
    shutil.copytree(ROOT / "examples/go", tmp_path / "examples/go", ignore=shutil.ignore_patterns("president"))
    printed = run_recipe("openapi-generator-cli", server, tmp_path, "go", "java").splitlines()
    game = rest.call("GetGame", game_id=printed[0].removeprefix("game ")).game
    assert game.end_reason == END_REASON_COMPLETED
    assert printed[1:] == [f"{player.name}: {player.points} points" for player in game.players]


def test_the_client_from_the_protos_makes_a_call(server, tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    # Without this file, the installed package of the same name would be imported in place of the generated one.
    for package in ("gen/president", "gen/president/v1"):
        (tmp_path / package).mkdir(parents=True)
        (tmp_path / package / "__init__.py").touch()
    assert run_recipe("grpc_tools.protoc", server, tmp_path) == "president\n"


@pytest.fixture(scope="module")
def csharp(tmp_path_factory):
    """The command that runs the example."""
    folder = shutil.copytree(ROOT / "examples/csharp", tmp_path_factory.mktemp("csharp") / "player", ignore=OUTPUT)
    quiet = {
        "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "HOME": str(folder.parent),
    }
    # An empty folder is the only source of packages, so the build fails if the example needs one.
    command = [
        need("dotnet"),
        "build",
        "--disable-build-servers",
        "--source",
        tmp_path_factory.mktemp("none"),
        "-o",
        "out",
    ]
    built = subprocess.run(command, cwd=folder, env=os.environ | quiet, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout
    return [need("dotnet"), folder / "out/Player.dll"]


@pytest.mark.parametrize("preset", ["president", "presidentin_koira"])
def test_the_csharp_player_finishes_a_game_through_a_kill(csharp, start_server, preset):
    server = start_server()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*csharp, server.http_url, preset], **pipes) as player, closing(Rest(server)) as rest:
        try:
            (game,) = wait_until(lambda: [each for each in rest.call("ListGames").games if each.turn.number > 6])
            server.kill()
            server.start()
            output, complaints = player.communicate(timeout=100)
        finally:
            player.kill()
        game = rest.call("GetGame", game_id=game.game_id).game

    assert (player.returncode, game.end_reason) == (0, END_REASON_COMPLETED), complaints
    assert "trying again" in complaints
    assert list(map(int, re.findall(r"(?m)^event (\d+)$", output))) == list(range(1, game.sequence + 1))


def test_the_csharp_player_reports_a_refusal_without_retrying(csharp, server):
    ran = subprocess.run([*csharp, server.http_url, "canasta"], capture_output=True, text=True, timeout=60)
    assert (ran.returncode, "canasta" in ran.stderr, "trying again" in ran.stderr) == (1, True, False)
