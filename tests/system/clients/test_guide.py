"""The commands and code in docs/clients.md, run as the page shows them."""

import json
import os
import re
import subprocess
from pathlib import Path

from tests.support.tables import SHORT_HANDS, Table, play
from tests.support.tools import ROOT, need

GUIDE = (ROOT / "docs/clients.md").read_text(encoding="utf-8")


def code_block(holding):
    (block,) = [block for block in re.findall(r"(?s)```\w+\n(.*?)```", GUIDE) if holding in block]
    return block


def test_grpcurl_lists_the_service_and_makes_a_move(server):
    folders = [str(Path(need(program)).parent) for program in ("grpcurl", "jq")]
    script = code_block("grpcurl").replace("localhost:50051", server.grpc_address)
    environment = {"PATH": os.pathsep.join([*folders, os.defpath])}

    ran = subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=environment, capture_output=True, text=True)

    assert ran.returncode == 0, ran.stderr
    lines = ran.stdout.splitlines()
    assert {"president.v1.GameService", "president.v1.PlatformService"} <= set(lines)
    assert lines[-1] == '["KH"]'


def test_fits_accepts_exactly_the_selections_of_a_choice():
    choice = {"required": ["JK"], "pool": ["9D", "9D", "9S"], "pick": 2}
    verdicts = {
        "9D JK 9D": True,
        "JK 9S 9D": True,
        "JK 9S 9S": False,
        "JK 9D": False,
        "JK 9D 9D 9S": False,
        "9D 9D 9S": False,
        "JK JK 9D": False,
    }
    script = f"""{code_block("function fits")}
        const verdicts = {list(verdicts)}.map((cards) => [cards, fits(cards.split(" "), {json.dumps(choice)})]);
        console.log(JSON.stringify(Object.fromEntries(verdicts)));"""

    assert json.loads(subprocess.check_output([need("node"), "-e", script])) == verdicts


def test_event_source_draws_each_view(chromium, server, rest):
    table, page = Table(rest, *SHORT_HANDS), chromium.new_page()
    page.goto(f"{server.http_url}/v1/presets")
    script = f"""([gameId, watchToken]) => {{
        const draw = (game) => (window.hand = game.you.hand.join(" "));
        {code_block("new EventSource")}
    }}"""
    page.evaluate(script, [table.id, table.watch_tokens[1]])
    page.wait_for_function("() => window.hand === '3C 7H 9D'")
    table.move(1, play("3C"))
    page.wait_for_function("() => window.hand === '7H 9D'")
