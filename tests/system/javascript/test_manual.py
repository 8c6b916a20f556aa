"""The SDK's pages: each block passes strict TypeScript, and all but the providers' are run. So are the release's."""

import json
import re
import shlex
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from string import Template
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright

from president.v1.game_pb2 import GAME_STATUS_FINISHED
from tests.clients.manual import RELEASED, blocks
from tests.support.api import Rest
from tests.support.identity import AUDIENCE, ISSUER
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.tables import request_id
from tests.support.tools import need
from tests.system.javascript.node import node_command, run, run_module, tsc, with_packages

HERE = Path(__file__).parent
PLAYER, FRAMEWORKS, ANIMATION = blocks("docs/sdks.md", "js|ts")
*APP, FIREBASE, SUPABASE, DELETING = blocks("docs/app.md", "js|ts")
APP = "\n".join([*APP, DELETING])
FOR_GUESTS, FOR_USERS = blocks("docs/app.md", "sh")
RELEASED_PLAYER, RELEASED_USER, *RELEASED_APP = blocks(RELEASED, "js")

GIVEN = """
    declare const server: string, supabase: import("@supabase/supabase-js").SupabaseClient;
    declare const device: { server: string, localStorage: Storage };
    declare const ui: {
        showConnection(connection: import("president-client").Connection): void,
        animate(event: import("president-client").Event, game: import("president-client").Game): Promise<void>,
        draw(...values: unknown[]): void,
    };"""
QUICK_QUEUE = """
[quick]
game = { deal_count = 1, start_after = "0s", bot_delay = "0s" }
"""


def quick(player):
    return player.replace("dealCount: 1", 'dealCount: 1, botDelay: "0s"')


def functions_in(code, scenario):
    """The scenario must use each, unless the code itself does."""
    names = ["".join(groups) for groups in re.findall(r"(?m)^(?:(?:async )?function (\w+)|const (\w+) = )", code)]
    assert [name for name in names if f".{name}" not in scenario and code.count(f"{name}(") == 0] == []
    return ", ".join(names)


def flags_of(command, folder, **variables):
    program, verb, *flags = shlex.split(Template(command).substitute(variables).replace("\\\n", ""))
    assert (program, verb) == ("president", "serve")
    (queues,) = blocks("docs/app.md", "toml")
    (folder / "queues.toml").write_text(queues.replace('"15s"', '"200s"') + QUICK_QUEUE)
    return [str(folder / flag) if flag == "queues.toml" else flag for flag in flags]


@pytest.fixture(scope="module")
def compiled(project):
    """A folder with the blocks as JavaScript, once they have passed the type checker."""
    folder = project / "manual"
    folder.mkdir()
    (folder / "node_modules").symlink_to(with_packages(HERE / "libraries") / "node_modules")
    exports = functions_in(APP, (HERE / "app_guide.js").read_text())
    sources = {
        "given.d": GIVEN,
        "player": PLAYER,
        "animation": ANIMATION,
        "frameworks-block": FRAMEWORKS + "export { inSvelte, inVue };",
        "app": f"const {{ server, localStorage }} = device;\n{APP}\nexport {{ {exports} }};",
        "firebase": FIREBASE,
        "supabase": SUPABASE,
    }
    for name, code in sources.items():
        (folder / f"{name}.ts").write_text(code)
    options = {
        **dict.fromkeys(("strict", "noUncheckedIndexedAccess", "skipLibCheck"), True),
        "module": "preserve",
        "target": "es2022",
        "types": [],
        # The package `firebase` only re-exports these, and is many times their size.
        "paths": {"firebase/*": ["./node_modules/@firebase/*"]},
    }
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    tsc(cwd=folder)
    return folder


def test_the_app_goes_from_the_first_launch_to_deleting_the_account(compiled, start_server, tmp_path):
    setup = {"server": start_server(*flags_of(FOR_GUESTS, tmp_path)).http_url}
    scenario = (HERE / "app_guide.js").read_text()
    assert run_module(f"const setup = {json.dumps(setup)};\n{scenario}", compiled) == "done\n"


def test_a_session_serves_vue_svelte_and_valtio_after_a_minifier(compiled, server, table):
    setup = {"server": server.http_url, "gameId": table.id, "token": table.tokens[1]}
    source = f"const setup = {json.dumps(setup)};\n{(HERE / 'frameworks.js').read_text()}"
    flags = ("--bundle", "--minify", "--format=esm", "--external:node:*", "--log-level=error")
    bundle = run(compiled / "node_modules/.bin/esbuild", *flags, input=source, cwd=compiled)
    assert run_module(bundle, compiled) == "done\n"


def test_the_released_app_goes_from_sign_in_to_rematch(project, provider, start_server, tmp_path):
    server = start_server(*flags_of(FOR_USERS, tmp_path, JWKS_URL=provider.url, ISSUER=ISSUER, AUDIENCE=AUDIENCE))
    tokens = {user: [provider.token(user, exp=1), provider.token(user)] for user in ("ada", "bea", "cy", "dan", "eva")}
    sdk_import, _, guide = "\n".join(RELEASED_APP).partition("\n")
    scenario = (HERE / "released_app_guide.js").read_text()
    script = f"""
        {sdk_import}
        const setup = {json.dumps({"server": server.http_url, "tokens": tokens})};
        function device(server, getToken) {{
            {guide}
            return {{ {functions_in(guide, scenario)} }};
        }}
        {scenario}"""
    assert run_module(script, project) == "done\n"


def test_the_released_player_survives_a_restart(project, start_server):
    server = start_server()
    with Proxy(server.http_port) as proxy:
        # This holds the game at its start, so that it cannot end before the server does.
        proxy.requests_to_hang.add(b":play")
        (project / "player.js").write_text(quick(RELEASED_PLAYER).replace("localhost:8080", proxy.address))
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


@pytest.mark.parametrize("program", [ANIMATION, RELEASED_USER], ids=["guest", "released user"])
def test_a_quick_match_is_animated(project, server, app_server, provider, program):
    user, url = request_id(), (server if program == ANIMATION else app_server).http_url
    at_once = 'name: "Ada", game: { startAfter: "0s", botDelay: "0s", dealCount: 1 }'
    code = f"""
        import {{ moveFrom }} from "president-client";
        const getToken = (refresh) => refresh ? "{provider.token(user)}" : "{provider.token(user, exp=1)}";
        const localStorage = {{ getItem: () => globalThis.kept, setItem: (_, value) => (globalThis.kept = value) }};
        const seen = {{ connections: [], steps: [] }};
        const ui = {{
            showConnection: (connection) => seen.connections.push(connection),
            animate(event, game) {{
                seen.steps.push([event.sequence, game.sequence]);
                if (event.dealStarted) seen.dealt = game.you.hand.length;
            }},
            draw(session, {{ turn, you }}) {{
                if (!you.choices.length || turn.number === ui.answered) return;
                session.move({{ turnNumber: (ui.answered = turn.number), move: moveFrom(you.choices[0]) }});
            }},
        }};
        {program.replace("http://localhost:8080", url).replace('name: "Ada"', at_once)}
        console.log(JSON.stringify({{ ...seen, shown }}));"""

    seen = json.loads(run_module(code, project))

    game, first = seen["shown"], seen["steps"][0][0]
    assert game["status"] == "GAME_STATUS_FINISHED"
    assert game["players"][game["you"]["player"] - 1]["metadata"] == {"avatar": "fox"}
    assert seen["connections"] == ["connected", "closed"]
    assert seen["steps"] == [[sequence] * 2 for sequence in range(first, game["sequence"] + 1)]
    if program == ANIMATION:
        assert (first, seen["dealt"]) == (1, 13)


def test_a_page_from_another_origin_plays_a_game_through_a_cut_connection(project, start_server):
    files = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=project))
    origin = f"http://127.0.0.1:{files.server_port}"
    server = start_server("--cors-origin", origin)
    with files, Proxy(server.http_port) as proxy, sync_playwright() as playwright:
        Thread(target=files.serve_forever, args=[0.01], daemon=True).start()
        code = quick(PLAYER).replace("localhost:8080", proxy.address).replace("move: ", "move: await go() && ")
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
