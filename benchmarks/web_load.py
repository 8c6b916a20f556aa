"""How soon the web table can be used, in Chromium with a phone's network."""

import shutil
import time
from collections import defaultdict
from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import servers
from benchmarks.rows import Options, Row
from president.v1.game_pb2 import GAME_STATUS_PLAYING
from president_cli.loadtest.plan import NoResult
from president_client import Client

_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 1_600_000 / 8, "uploadThroughput": 750_000 / 8}
_PLAY_NOW, _TABLE = "[name=now]", ".table"
_TARGET_SECONDS = {"first": 2.0, "second": 0.8}


def on_a_slow_network(options: Options) -> Iterator[Row]:
    if not (program := shutil.which("chromium")):
        raise NoResult("it needs chromium")
    times: defaultdict[str, list[float]] = defaultdict(list)
    with servers.president(options) as server:
        home = f"http://{server.http.authority}/"
        games = {deals: _finished_game(server, deals) for deals in (1, 100)}
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            for _ in range(options.rounds):
                page = _throttled(browser)
                for visit in _TARGET_SECONDS:
                    times[visit].append(_seconds_until(page, home, _PLAY_NOW))
                for deals, game_id in games.items():
                    times[f"{deals}"].append(_seconds_until(page, f"{home}#game={game_id}", _TABLE))
                page.context.close()
                page = _throttled(browser)
                times["link"].append(_seconds_until(page, f"{home}#game={games[1]}", _TABLE))
                page.context.close()
    seconds = {name: median(each) for name, each in times.items()}
    for visit, target in _TARGET_SECONDS.items():
        measure = f"The web table's first screen, on a {visit} visit"
        yield Row(measure, f"{seconds[visit]:.2f} s", f"≤ {target} s", seconds[visit] <= target, "150 ms, 1.6 Mbit/s")
    detail = f"{seconds['1']:.2f} s for one deal, and {seconds['link']:.2f} s for that on a first visit"
    yield Row("The web table's page of a game of 100 deals", f"{seconds['100']:.2f} s", detail=detail)


def _finished_game(server: servers.Server, deals: int) -> str:
    with Client(server.grpc.authority) as client:
        bots = [{"bot": "BOT_LEVEL_HEURISTIC"}] * 4
        game_id = client.create_game(players=bots, deal_count=deals, bot_delay={}).game.game_id
        while client.get_game(game_id=game_id).game.status == GAME_STATUS_PLAYING:
            time.sleep(0.2)
    return game_id


def _throttled(browser: Browser) -> Page:
    page = browser.new_context(locale="en").new_page()
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", _NETWORK)
    return page


def _seconds_until(page: Page, url: str, selector: str) -> float:
    """From the start of the navigation, by the page's own clock. What it goes on to fetch is waited for afterwards."""
    page.goto("about:blank")
    page.goto(url, wait_until="commit")
    shown = page.wait_for_function("selector => document.querySelector(selector) && performance.now()", arg=selector)
    page.wait_for_load_state("networkidle")
    return float(shown.json_value()) / 1000
