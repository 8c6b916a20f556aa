"""A session's stream: how it starts, recovers and ends."""

from datetime import UTC, datetime

import pytest

from tests.support.api import Rest
from tests.support.ports import free_port
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.stores import losing_writes
from tests.support.tables import BOT, SHORT_HANDS, Table, play
from tests.system.javascript.node import SDK, kinds, view, with_packages

STAY = '"stayAfterEnd":true,'


@pytest.mark.parametrize("while_connected", [True, False])
def test_lost_moves_bring_a_reset(start_server, redis_server, js, while_connected):
    server = start_server("--redis-url", redis_server.url, "--heartbeat", "200ms" if while_connected else "1h")
    table = Table(Rest(server), *SHORT_HANDS)
    with Proxy(server.http_port) as proxy:
        before = js.open(proxy.port, table, 2)
        with losing_writes(redis_server):
            table.move(1, play("3C"))
            assert js.next()["game"]["table"]
        if not while_connected:
            proxy.cut()
        assert js.next() == before | {"reset": True}
        table.move(1, play("7H"))
        update = js.next()
        assert (update["game"], update["reset"]) == (view(table, 2), False)
        assert js("connections").count("reconnecting") == (0 if while_connected else 1)


@pytest.mark.parametrize("new_moves", [1, 2])
def test_a_log_that_regrew_while_the_client_was_away_brings_a_reset(start_server, redis_server, js, new_moves):
    server = start_server("--redis-url", redis_server.url)
    table = Table(Rest(server), *SHORT_HANDS)
    with Proxy(server.http_port) as proxy:
        js.open(proxy.port, table, 2)
        with losing_writes(redis_server):
            table.move(1, play("3C"))
            assert js.next()["game"]["table"]
            proxy.silence()
        for player, card in [(1, "7H"), (2, "8H")][:new_moves]:
            table.move(player, play(card))
        proxy.cut()
        assert js.next() == {"game": view(table, 2), "events": [], "reset": True}
        table.take_hint()
        update = js.next()
        assert (update["game"], update["reset"]) == (view(table, 2), False)


def test_a_silent_connection_is_replaced(proxy, table, js):
    js.open(proxy.port, table, 2, "{ silenceMs: 300, timeoutMs: 1000 }")
    proxy.silence()
    table.move(1, play("3C"))
    update = js("next(session, (update) => update.events.length)")
    assert (update["game"], kinds(update)) == (view(table, 2), ["cardsPlayed", "turnStarted"])
    assert js("connections")[:3] == ["connected", "reconnecting", "connected"]


def test_a_session_that_is_told_to_reconnect_does_not_wait_for_silence(proxy, table, js):
    js.open(proxy.port, table, 2, "{ silenceMs: Infinity, timeoutMs: 1000 }")
    proxy.silence()
    table.move(1, play("3C"))
    js("session.reconnect()")
    assert kinds(js("next(session, (update) => update.events.length)")) == ["cardsPlayed", "turnStarted"]


def test_a_session_and_its_move_outlast_a_shutdown(start_server, js):
    server = start_server()
    table = Table(Rest(server), *SHORT_HANDS)
    js.open(server.http_port, table, 1)
    server.stop()
    js("until(() => session.connection === 'reconnecting')")
    js("void (moved = outcome(session.move({ turnNumber: 1, move })))", move=play("3C"))
    server.start()
    assert js("moved") == "ok"
    assert js("next(session, (update) => update.events.length)")["game"] == view(table, 1)
    assert js("retries")[0] == "SHUTTING_DOWN"


def test_a_long_history_is_read_in_pages(server, rest, js):
    table = Table(rest, players=[{"bot": "BOT_LEVEL_RANDOM"}] * 4, deal_count=8)
    wait_until(lambda: table.view().end_reason)
    update = js.open(server.http_port, table, "", "{ afterSequence: 5 }")
    assert update["game"] == view(table)
    assert [event["sequence"] for event in update["events"]] == list(range(6, update["game"]["sequence"] + 1))
    assert len(js("requests")) > 1
    assert js.next() is None


def test_a_removed_player_is_told(server, table, js):
    js.open(server.http_port, table, 2)
    table.call("SeatBot", table.host, player=2)
    assert js("outcome(next(session, () => false))") == "NotAllowed BAD_CREDENTIAL"
    assert js("[session.connection, retries]") == ["closed", []]


@pytest.mark.parametrize(
    ("game_id", "error"),
    [("0" * 26, "NotFound GAME_NOT_FOUND"), ("a/b", "NotFound ROUTE_NOT_FOUND"), ("", "NotFound ROUTE_NOT_FOUND")],
)
def test_a_wrong_game_id_is_not_retried(server, js, game_id, error):
    js.connect(server.http_port)
    assert js("outcome(next(client.session(gameId)))", gameId=game_id) == error
    assert js("retries") == []


def test_a_session_gives_up_only_when_its_patience_runs_out(js):
    js.connect(free_port())
    assert js("outcome(next(client.session('any', { patienceMs: 0 })))") == "Unavailable UNAVAILABLE"
    js("(session = client.session('any'), until(() => retries.length > 1))")
    assert js("[session.connection, session.game]") == ["reconnecting", None]
    js("session.close()")
    assert (js.next(), js("session.connection")) == (None, "closed")


def test_closing_cancels_what_is_pending_and_drops_what_is_unread(proxy, table, js):
    js.open(proxy.port, table, 2)
    table.move(1, play("3C"))
    js("until(() => session.game.table.length)")
    proxy.silence()
    pending = "[session.move({ turnNumber: 2, move }), session.waitForRematch()].map(outcome)"
    js(f"void (pending = {pending})", move=play("4C"))
    js("session.close()")
    assert js("Promise.all(pending)") == ["AbortError"] * 2
    assert js.next() is None


def test_reconnect_cuts_short_a_handshake_that_hangs(proxy, table, js):
    proxy.requests_to_hang.add(b":play")
    js.connect(proxy.port, "{ timeoutMs: Infinity }", gameId=table.id)
    js("void (session = client.session(gameId))")
    wait_until(lambda: not proxy.requests_to_hang)
    assert js("(session.reconnect(), next(session))")["game"] == view(table)


def test_reconnect_cuts_short_a_pause(proxy, table, js):
    js.open(proxy.port, table, 2)
    js("void (Math.random = () => -1e6)")  # The jitter makes the next pause last for a day.
    proxy.cut()
    js("until(() => retries.length)")
    assert js("(session.reconnect(), next(session))")["game"] == view(table, 2)


@pytest.mark.parametrize("stays", [False, True])
def test_a_rematch_is_awaited_on_a_stream_and_can_be_declined(server, rest, js, stays):
    table = Table(rest, *SHORT_HANDS, rematch="REMATCH_BY_CONSENT")
    js.open(server.http_port, table, 2, "{ stayAfterEnd }", stayAfterEnd=stays)
    assert js("outcome(session.declineRematch())") == "Conflict GAME_NOT_OVER"
    js("void (requests.length = 0, asked = session.waitForRematch())")
    table.finish()
    js("until(() => frames.at(-1).watch.stayAfterEnd)")
    offered = table.call("Rematch", 1).game.game_id
    assert js("[await asked, requests, frames.length]") == [offered, [], 1 if stays else 2]
    assert js("session.connection") == ("connected" if stays else "closed")
    js("session.declineRematch()")
    assert table.call("Rematch", 3).game.turn.number


def test_a_rematch_is_still_awaited_once_streams_no_longer_stay(server, table, js):
    table.finish()
    js.open(server.http_port, table, 2)
    js("next(session, () => false)")
    js("void (send = WebSocket.prototype.send)")
    js("void (WebSocket.prototype.send = function (frame) { send.call(this, frame.replace(stay, '')); })", stay=STAY)
    js("void (asked = session.waitForRematch())")
    js("until(() => requests.at(-1)?.endsWith('/events'))")
    offered = table.call("Rematch", 3).game.game_id
    assert js("asked") == offered


def test_leaving_the_loop_closes_the_socket(server, table, js):
    js.open(server.http_port, table, 1, "{ includeSignals: true }")
    js("void (other = client.session(gameId, { token }))", token=table.tokens[2])
    js("next(session, (update) => update.presence?.connected.includes(2))")
    js("(async () => { for await (const update of other.updates) break; })()")
    assert js("next(session, (update) => !update.presence.connected.includes(2))")["presence"] == {"connected": [1]}
    assert js("other.connection") == "closed"


def test_the_servers_time_is_known_on_a_device_whose_clock_is_wrong(server, table, js):
    js("void (now = Date.now, Date.now = () => now() - 3_600_000)")
    created = datetime.fromisoformat(js.open(server.http_port, table, 1)["game"]["createTime"])
    assert created.timestamp() - 0.001 <= js("session.serverTime()") / 1000 <= datetime.now(UTC).timestamp()


def test_a_rematch_by_consent_seats_only_those_who_agree(server, rest, js):
    table = Table(rest, *SHORT_HANDS, rematch="REMATCH_BY_CONSENT")
    js.open(server.http_port, table, 2, "{ afterSequence: 0 }")
    assert js("outcome(session.rematch())") == "Conflict GAME_NOT_OVER"
    table.finish()
    assert js("next(session, () => false)") is None
    js("void (asked = session.waitForRematch(), watching = client.session(gameId, { token: '' }).rematch())")

    rematch = table.call("Rematch", 1).game
    assert js("asked") == rematch.game_id
    watched = js("next(await watching)")["game"]
    assert (watched["gameId"], "you" in watched) == (rematch.game_id, False)
    assert [player["kind"] for player in watched["players"]] == ["PLAYER_KIND_PERSON", *["PLAYER_KIND_OPEN"] * 2]

    joined = js("next(await session.rematch())")
    assert (joined["game"]["gameId"], joined["game"]["you"]["player"]) == (rematch.game_id, 2)


def test_only_a_session_that_asks_gets_presence_and_signals(server, table, js):
    js.open(server.http_port, table, 2, "{ includeSignals: true }")
    assert js.next()["presence"] == {"connected": [2]}
    js("next((ada = client.session(gameId, { token })))", token=table.tokens[1])
    assert js.next()["presence"] == {"connected": [1, 2]}

    js("ada.sendSignal('chat', '<b>hej</b>')")
    update = js.next()
    assert update["signal"] == {"player": 1, "kind": "chat", "text": "<b>hej</b>"}
    assert (update["presence"], update["events"]) == ({"connected": [1, 2]}, [])

    table.move(1, play("3C"))
    assert js("next(ada)").keys() == {"game", "events", "reset"}
    assert js.next().keys() == {"game", "events", "reset", "presence"}


def test_a_refused_signal_is_thrown_and_the_session_goes_on(server, table, js):
    js.open(server.http_port, table, 1)
    assert js("outcome(session.sendSignal('chat', 'x'.repeat(281)))") == "InvalidRequest MALFORMED_REQUEST"
    flood = "(async () => { for (let i = 0; i < 100; i++) await session.sendSignal('wave'); })()"
    assert js(f"outcome({flood})") == "Unavailable RATE_LIMITED"
    table.move(1, play("3C"))
    assert js.next()["game"] == view(table, 1)


def test_a_platform_with_no_websocket_is_told_and_can_bring_its_own(server, rest, js):
    table = Table(rest, players=[BOT] * 3, deal_count=1)
    js("delete globalThis.WebSocket")
    js.connect(server.http_port, gameId=table.id, ws=str(with_packages(SDK) / "node_modules/ws/wrapper.mjs"))
    assert js("outcome((async () => client.session(gameId))())") == "TypeError"
    js("next((session = client.session(gameId, { WebSocket: (await import(ws)).default })), () => false)")
    assert js("session.game") == view(table)
    assert js("session.game.status") == "GAME_STATUS_FINISHED"
