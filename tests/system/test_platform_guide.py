"""The files and commands in docs/platform.md, run as the page shows them."""

import json
import os
import re
import subprocess
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from president.v1.game_pb2 import END_REASON_FORFEIT, END_REASON_HOST
from tests.support.api import Grpc, refusal
from tests.support.identity import KEY
from tests.support.processes import PRESIDENT, wait_until
from tests.support.ranked import entries, match, person
from tests.support.tables import AT_ONCE
from tests.support.tools import ROOT, need

GUIDE = (ROOT / "docs/platform.md").read_text(encoding="utf-8")
SUPPORT_KEY = "the-support-teams-secret"


def blocks(language, text=GUIDE):
    return re.findall(rf"(?s)```{language}\n(.*?)```", text)


def commands_under(heading):
    """The section's blocks, and the commands in its table."""
    section = GUIDE.partition(f"# {heading}\n")[2].partition("\n#")[0]
    return ["".join(found) for found in re.findall(r"(?s)```sh\n(.*?)```|`(president [^`]*)`", section)]


@pytest.fixture
def server(start_server, tmp_path):
    for name, text in zip(("queues", "keys"), blocks("toml"), strict=True):
        (tmp_path / name).write_text(text.replace("…", SUPPORT_KEY))
    return start_server("--api-key", KEY, "--queues", tmp_path / "queues", "--keys", tmp_path / "keys", "--log-streams")


@pytest.fixture
def api(server):
    with closing(Grpc(server)) as client:
        yield client


@pytest.fixture
def shell(server, tmp_path):
    def run(script, **variables):
        """Any question is answered with yes."""
        script = script.replace("president admin", f"president admin --grpc {server.grpc_address}")
        script = script.replace("curl ", "curl --fail-with-body ").replace("localhost:8080", server.http_url[7:])
        folders = [str(Path(program).parent) for program in (PRESIDENT, need("curl"), need("openssl"))]
        env = {"PATH": os.pathsep.join([*folders, os.defpath]), "KEY": KEY, "PRESIDENT_API_KEY": SUPPORT_KEY}
        command = ["bash", "-eo", "pipefail", "-c", script]
        ran = subprocess.run(
            command, env=env | variables, cwd=tmp_path, input="y\n", capture_output=True, text=True, timeout=120
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


def test_the_requests_create_find_forfeit_erase_and_delete_a_game(api, shell):
    create, read_feed, find, ban, forget, delete = (block for block in blocks("sh") if block.startswith("curl"))
    game_id = json.loads(shell(create))["game"]["gameId"]
    assert json.loads(shell(read_feed))["entries"][0]["gameId"] == game_id
    assert shell(find).count(game_id) == 1
    shell(ban)
    assert api.call("GetGame", KEY, game_id=game_id).game.end_reason == END_REASON_FORFEIT
    shell(forget)
    assert "user-17" not in shell(read_feed)
    shell(delete, GAME=game_id)
    assert refusal(api.call, "GetGame", KEY, game_id=game_id).reason == "GAME_NOT_FOUND"
    assert api.call("QuickJoin", KEY, queue="ranked", **person("Ada")).game.forfeit_after == 3


def test_the_runbook_for_a_stuck_game(api, shell):
    look, resume, remove, end = commands_under('"My game is stuck"')
    players = [person("Bo"), {"name": "Ada", "external_id": "user-17"}, person("Cy")]
    table = match(api, players=players)
    table.call("SetPaused", KEY, paused=True)

    seen = shell(look, GAME=table.id)
    assert seen.count(table.id) == 2
    assert "the pause to be lifted" in seen
    shell(resume, GAME=table.id)
    assert "seat 1 to move, with no clock" in shell(look, GAME=table.id)
    shell(remove, GAME=table.id, SEAT="1")
    wait_until(lambda: table.view(KEY).turn.player == 2)
    shell(end, GAME=table.id)
    assert (entries(table)[-1].end_reason, entries(table)[-1].note) == (END_REASON_HOST, "ticket 812")


def test_the_runbook_for_a_player_who_was_disconnected(server, api, shell, tmp_path):
    list_timeouts, search_log = commands_under('"I was disconnected"')
    table = match(api, hold=True, forfeit_after=1, turn_timeout=timedelta(seconds=1), deal_pause=AT_ONCE)
    with table.watch(1, include_signals=True) as updates:
        next(update for update in updates if 1 in update.presence.connected)
        table.call("StartGame", KEY)
        wait_until(lambda: table.view(KEY).end_reason)

    ada, bo = shell(list_timeouts, GAME=table.id).splitlines()
    assert re.search(r"Ada .*timed out at \S+Z, connected", ada)
    assert re.search(r"Bo .*timed out at \S+Z, not connected", bo)
    wait_until(lambda: server.logged("stream_closed"))
    (tmp_path / "president.log").write_text(server.output())
    lines = map(json.loads, shell(search_log, GAME=table.id).splitlines())
    assert [(line["event"], line["player"]) for line in lines] == [("stream_opened", 1), ("stream_closed", 1)]
