"""The SDK as it is packed: its types, its manual, and a game in a browser."""

import json
import re
import shutil
import subprocess
import tomllib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president_service.transports.methods import METHODS
from tests.support.api import Rest
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.tables import request_id
from tests.support.tools import ROOT, need
from tests.system.javascript.node import SDK, node_command, with_packages

PLAYER, USER = re.findall(r"(?s)```js\n(.*?)```", (ROOT / "docs/sdks.md").read_text(encoding="utf-8"))
QUICK_PLAYER = PLAYER.replace("dealCount: 1", 'dealCount: 1, botDelay: "0s"')


def run(*command, cwd, **options):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    return done.stdout


def tsc(*arguments, cwd):
    run(with_packages(SDK) / "node_modules/.bin/tsc", *arguments, cwd=cwd)


def run_module(code, project):
    return run(*node_command(), "--input-type=module", input=code, cwd=project)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """An empty project that has installed the packed SDK."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    packed = run(need("npm"), "pack", "--silent", SDK, cwd=folder).strip()
    run(need("npm"), "install", "--offline", "--no-audit", packed, cwd=folder)
    return folder


def test_the_package_has_the_projects_version_and_no_dependency(project):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert [each.name for each in project.glob("*.tgz")] == [f"president-client-{version}.tgz"]
    assert [each.name for each in project.glob("node_modules/[!.]*")] == ["president-client"]


def test_the_source_passes_the_type_checker():
    tsc(cwd=SDK)


def test_every_public_name_has_a_comment():
    lines = [line for path in sorted(SDK.glob("types/*.d.ts")) for line in path.read_text().splitlines()]
    declared = [number for number, line in enumerate(lines) if re.match(r"export \w|  \w", line)]
    bare = [lines[number] for number in declared if not lines[number - 1].endswith("*/")]
    assert declared
    assert bare == []


def test_the_types_fit_a_consumer_and_all_that_the_server_sends(project, app_server, provider):
    strict = ("--strict", "--module", "nodenext", "--lib", "es2022,dom")
    sources = [shutil.copy(Path(__file__).with_name(name), project) for name in ("consumer.ts", "misuse.ts")]
    tsc(*strict, *sources, cwd=project)

    arguments = [app_server.http_url, KEY, provider.token(request_id()), provider.token(request_id())]
    answers = run_module(f"(await import('./consumer.js')).makeEveryCall(...{json.dumps(arguments)})", project)
    (project / "answers.ts").write_text(answers)
    tsc(*strict, "--noEmit", "answers.ts", cwd=project)

    calls = {method.name[0].lower() + method.name[1:] for method in METHODS if not method.server_streaming}
    assert set(re.findall(r'Client\["(\w+)"\]', answers)) == calls
    assert all(f'"{field}":' in answers for field in ("moveStatus", "presence", "signal", "end"))


def test_the_manuals_player_survives_a_restart(project, start_server):
    server = start_server()
    with Proxy(server.http_port) as proxy:
        # This holds the game at its start, so that it cannot end before the server does.
        proxy.requests_to_hang.add(b":play")
        (project / "player.js").write_text(QUICK_PLAYER.replace("localhost:8080", proxy.address))
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([*node_command(), "player.js"], cwd=project, **pipes) as player:
            try:
                wait_until(lambda: not proxy.requests_to_hang)
                server.kill()
                server.start()
                output, complaints = player.communicate(timeout=120)
            finally:
                player.kill()
    assert (player.returncode, "trying again" in complaints) == (0, True), complaints
    (game,) = Rest(server).call("ListGames").games
    assert game.status == GAME_STATUS_FINISHED
    assert output.split() == [str(player.points) for player in game.players]


def test_the_manuals_user_plays_a_quick_match(project, app_server, provider):
    user = request_id()
    at_once = 'name: "Ada", game: { startAfter: "0s", botDelay: "0s", dealCount: 1 }'
    code = f"""
        import {{ moveFrom }} from "president-client";
        const getToken = (refresh) => refresh ? "{provider.token(user)}" : "{provider.token(user, exp=1)}";
        const seen = {{ connections: [], steps: [] }};
        const ui = {{
            showConnection: (connection) => seen.connections.push(connection),
            animate: (event, game) => seen.steps.push([event.sequence, game.sequence]),
            draw(session, {{ turn, you }}) {{
                if (!you.choices.length || turn.number === ui.answered) return;
                session.move({{ turnNumber: (ui.answered = turn.number), move: moveFrom(you.choices[0]) }});
            }},
        }};
        {USER.replace("http://localhost:8080", app_server.http_url).replace('name: "Ada"', at_once)}
        console.log(JSON.stringify({{ ...seen, shown }}));"""

    seen = json.loads(run_module(code, project))

    game = seen["shown"]
    assert game["status"] == "GAME_STATUS_FINISHED"
    assert game["players"][game["you"]["player"] - 1]["metadata"] == {"avatar": "fox"}
    assert seen["connections"] == ["connected", "closed"]
    assert seen["steps"] == [[sequence] * 2 for sequence in range(seen["steps"][0][0], game["sequence"] + 1)]


def test_a_page_from_another_origin_plays_a_game_through_a_cut_connection(project, start_server):
    files = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=project))
    origin = f"http://127.0.0.1:{files.server_port}"
    server = start_server("--cors-origin", origin)
    with files, Proxy(server.http_port) as proxy, sync_playwright() as playwright:
        Thread(target=files.serve_forever, args=[0.01], daemon=True).start()
        code = QUICK_PLAYER.replace("localhost:8080", proxy.address).replace("move: ", "move: await go() && ")
        (project / "index.html").write_text(f"""
            <script type="importmap">
                {{"imports": {{"president-client": "/node_modules/president-client/src/index.js"}}}}
            </script>
            <script>onerror = (message) => (window.outcome = message)</script>
            <script type="module">{code}; window.outcome = session.game.players.map((each) => each.points)</script>""")
        page = playwright.chromium.launch(executable_path=need("chromium"), args=["--disable-gpu"]).new_page()
        turns = count(1)

        def cut_at_the_second_turn():
            if next(turns) == 2:
                proxy.cut()
            return True

        page.expose_function("go", cut_at_the_second_turn)
        page.goto(origin)
        outcome = page.wait_for_function("window.outcome", timeout=120_000).json_value()
        files.shutdown()

    (game,) = Rest(server).call("ListGames").games
    assert (outcome, game.status) == ([player.points for player in game.players], GAME_STATUS_FINISHED)
    assert sum(b":play" in request for request in proxy.requests) == 2
