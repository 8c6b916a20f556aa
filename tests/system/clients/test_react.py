"""examples/react in Chromium. Its development build runs StrictMode's double effects."""

import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from shutil import copytree
from threading import Thread

import pytest
from playwright.sync_api import expect

from president.v1.game_pb2 import END_REASON_COMPLETED
from tests.support.api import Rest
from tests.support.tools import ROOT, need
from tests.system.javascript.node import with_packages

pytestmark = pytest.mark.long

APP = ROOT / "examples/react"
QUICKLY = 'dealCount: 1, botDelay: "0s", players: [{}, {}, { bot: "BOT_LEVEL_HEURISTIC" }], startAfter: "200s"'
COUNT_DEALT = (
    "window.dealt = 0; addEventListener('animationstart', ({ target }) => (dealt += target.matches('button')))"
)

# Presses buttons as a player would, until `moves` have been made or the game is over.
PLAY = """(moves) => {
    const button = (name) => [...document.querySelectorAll("button")].find((each) => each.textContent === name);
    const timer = setInterval(() => {
        if (!moves || document.body.innerText.includes("Game over")) return clearInterval(timer);
        const card = document.querySelector("button.card:enabled:not([aria-pressed=true])");
        const move = [button("Play"), !card && button("Pass")].find((each) => each && !each.disabled);
        if (move) moves--;
        (move || card)?.click();
    }, 10);
}"""


def test_two_guests_play_a_game_and_a_rematch_through_a_restart(chromium, start_server, tmp_path):
    for script in "check", "build":
        subprocess.run([need("npm"), "run", "--silent", script], cwd=with_packages(APP), check=True)
    site = copytree(APP / "public", tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as files:
        origin = f"http://127.0.0.1:{files.server_port}"
        server = start_server("--cors-origin", origin)
        bundle = (site / "build/main.js").read_text()
        assert "react-dom-client.development.js" in bundle
        bundle = bundle.replace("http://localhost:8080", server.http_url).replace("dealCount: 1", QUICKLY)
        (site / "build/main.js").write_text(bundle)
        Thread(target=files.serve_forever, args=[0.01], daemon=True).start()
        ada, bo = pages = [chromium.new_context().new_page() for _ in range(2)]
        errors = []

        def everyone_sees(text):
            for page in pages:
                page.get_by_text(text).wait_for(timeout=120_000)

        for page, name in zip(pages, ("Ada", "Bo"), strict=True):
            page.on("pageerror", lambda error: errors.append(error))
            page.add_init_script(COUNT_DEALT)
            page.goto(origin)
            page.get_by_label("Name").fill(name)
            page.get_by_role("button", name="Play now").click()
            page.get_by_label("Players").wait_for()
        for page in pages:
            page.wait_for_function("dealt >= 17")
            page.emulate_media(reduced_motion="reduce")
            page.evaluate(PLAY, 1)
        ada.get_by_label("Table").locator(".card").first.wait_for()

        server.kill()
        everyone_sees("Reconnecting")
        server.start()
        bo.reload()
        for page in pages:
            page.evaluate(PLAY, 1000)
        everyone_sees("Game over")

        ada.get_by_role("button", name="Offer a rematch").click()
        ada.get_by_text("Waiting for players").wait_for()
        bo.get_by_role("button", name="Accept the rematch").click()
        for page in pages:
            page.get_by_label("Your hand").wait_for()
            page.evaluate(PLAY, 1000)
        everyone_sees("Game over")
        files.shutdown()

    rematch, first = Rest(server).call("ListGames").games
    assert (first.next_game_id, errors) == (rematch.game_id, [])
    for game in first, rematch:
        assert game.end_reason == END_REASON_COMPLETED
        assert [(player.name, player.away) for player in game.players[:2]] == [("Ada", False), ("Bo", False)]
    scores = [f"{each.name}: {each.card_count} cards, {each.points} points" for each in rematch.players]
    for page in pages:
        expect(page.get_by_role("listitem")).to_have_text(scores)
        page.context.close()
