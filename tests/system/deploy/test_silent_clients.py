"""With the real waits: silent players are gone within 30 s, and those whose programs are only idle stay."""

import time
from contextlib import ExitStack, closing

import pytest

from president_client import Client
from tests.support.listeners import Listeners
from tests.support.processes import wait_until
from tests.support.silence import KINDS, Links
from tests.support.tables import Table, people
from tests.system.deploy.manifests import KEY
from tests.system.deploy.topology import Topology
from tests.system.javascript.node import Node
from tests.system.web.chromium import Chromium

pytestmark = pytest.mark.long

SEATS = FROZEN_TABLE, FROZEN_EVENT_SOURCE, NODE, PYTHON, THROUGH_THE_PROXY = 1, 2, 3, 4, 5


def test_silent_players_go_and_frozen_tabs_and_idle_sdks_stay(tmp_path):
    with Topology(tmp_path) as topology, ExitStack() as stack:
        topology.up()
        replica, proxy = topology.replicas[0], topology.proxy
        game = Table(replica.rpc, key=KEY, players=people(len(SEATS) + len(KINDS)), allow_spectators=True)
        listen = stack.enter_context(closing(Listeners()))

        browser = Chromium(tmp_path / "chromium").start()
        stack.callback(browser.stop)
        table_link = f"{proxy.url}/#game={game.id}&seat={game.tokens[FROZEN_TABLE]}"
        tabs = [stack.enter_context(browser.tab(url)) for url in (table_link, f"{replica.http_url}/docs")]
        button = "[...document.querySelectorAll('button')].find((each) => each.innerText == 'Play on this device')"
        wait_until(lambda: tabs[0].evaluate(f"Boolean({button})"))
        tabs[0].evaluate(f"{button}.click()")
        source = f"/v1/games/{game.id}:watch?watch_token={game.watch_tokens[FROZEN_EVENT_SOURCE]}"
        tabs[1].evaluate(f"void (source = new EventSource('{source}'))")
        stack.enter_context(closing(Node())).open(proxy.port, game, NODE)
        sdk = stack.enter_context(Client(replica.grpc_address, game.tokens[PYTHON]))
        updates = iter(sdk.session(game.id, include_signals=True))
        next(update for update in updates if update.presence)

        direct = stack.enter_context(Links(replica.rest.http, replica.http_port, replica.grpc_port))
        proxied = stack.enter_context(Links(None, proxy.port, proxy.port))
        silencers = [proxied.open("websocket", game.id, game.tokens[THROUGH_THE_PROXY])]
        silencers += [direct.open(kind, game.id, game.tokens[seat]) for seat, kind in enumerate(KINDS, len(SEATS) + 1)]
        spectator = listen(topology.replicas[1], game).sees(*game.tokens)

        for tab in tabs:
            tab.evaluate("ticks = 0; setInterval(() => ticks++, 1000)")
            tab.call("Page.setWebLifecycleState", state="frozen")
        for silence in silencers:
            silence()
        staying = FROZEN_TABLE, FROZEN_EVENT_SOURCE, NODE, PYTHON
        spectator.sees(*staying, timeout=30)
        time.sleep(25)
        assert spectator.since(*staying) == []
        assert sum(each.metric("president_limited_total", limit="client_silence") for each in topology.replicas) == 2
        for tab in tabs:
            tab.call("Page.setWebLifecycleState", state="active")
            assert tab.evaluate("ticks") < 10, "the tab was not frozen"
