"""Calls: their errors, their retries and their options."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.ports import free_port
from tests.support.tables import people, request_id


def test_a_refusal_has_a_type_and_the_servers_reason_and_is_not_retried(server, table, js):
    js.connect(server.http_port, gameId=table.id, token=table.tokens[1])
    refusals = {
        "createGame({ preset: 'canasta' })": "InvalidRequest UNKNOWN_PRESET",
        "getGame({ gameId, colour: 'red' })": "InvalidRequest MALFORMED_REQUEST",
        "getGame({ gameId }, { token: 'wrong' })": "NotAllowed BAD_CREDENTIAL",
        "endGame({ gameId }, { token })": "NotAllowed NOT_ALLOWED",
        "getInvite({ inviteCode: '0000000000' })": "NotFound GAME_NOT_FOUND",
        "rematch({ gameId }, { token })": "Conflict GAME_NOT_OVER",
    }
    assert {call: js(f"outcome(client.{call})") for call in refusals} == refusals
    assert len(js("requests")) == len(refusals)
    error = "client.rematch({ gameId }, { token }).catch((e) => [e instanceof Refused, e.code, e.message])"
    assert js(error) == [True, "FAILED_PRECONDITION", "a rematch has to wait until this game is over"]


def test_a_platform_with_no_fetch_is_told_and_can_bring_its_own(server, table, js):
    js("void (own = fetch, delete globalThis.fetch)")
    js.connect(server.http_port, gameId=table.id)
    assert js("client.listPresets().catch(String)").startswith("TypeError: there is no global `fetch`")
    js.connect(server.http_port, "{ fetch: own }")
    assert js("outcome(client.listPresets())") == "ok"
    assert js("next(client.session(gameId, { afterSequence: 0 }))")["events"]


def test_the_grpc_port_is_named_and_not_retried(server, js):
    js.connect(server.grpc_port, "{ patienceMs: 2000 }")
    assert js("outcome(client.listPresets())") == "InvalidRequest WRONG_PROTOCOL"
    assert js("outcome(next(client.session('any')))") == "InvalidRequest WRONG_PROTOCOL"


def test_a_call_whose_replies_are_lost_takes_effect_once(proxy, js):
    label = request_id()
    js.connect(proxy.port, "{ timeoutMs: 1000 }", label=label, players=people(3))
    proxy.replies_to_lose[label.encode()] = 2
    created = js("created = await client.createGame({ players, labels: { run: label } })")
    assert len(proxy.lost_replies) == 2
    proxy.requests_to_hang.add(b":issueCredential")
    js("client.issueCredential({ gameId: created.game.gameId, player: 1 }, { token: created.hostToken })")

    (game,) = js("client.listGames({ label: `run=${label}` })")["games"]
    assert game["sequence"] == created["game"]["sequence"] + 1
    assert len(js("retries")) >= 3


def test_a_callers_own_request_id_is_kept(server, js):
    js.connect(server.http_port, players=people(3), requestId=request_id())
    own, other = "client.createGame({ players, requestId })", "client.createGame({ players })"
    first, repeat, *others = [js(call)["game"]["gameId"] for call in (own, own, other, other)]
    assert first == repeat
    assert len({first, *others}) == 3


def test_a_request_id_is_never_made_from_a_weak_source(server, js):
    js.connect(server.http_port, players=people(3), requestId=request_id())
    js("delete globalThis.crypto")
    assert js("outcome(client.createGame({ players }))") == "TypeError"
    assert js("requests") == []
    assert js("outcome(client.createGame({ players, requestId }))") == "ok"


def test_the_wait_that_the_server_asks_for_is_kept_and_can_be_cancelled(start_server, js):
    js.connect(start_server("--public", "--create-rate", "1").http_port, players=people(3))
    js("void (realTimer = setTimeout, setTimeout = (wake, ms) => realTimer(wake, (timers.push(ms), ms)))", timers=[])
    js("void (stop = new AbortController())")
    js("void (onRetry = (error) => { asked = error; timers = []; realTimer(() => stop.abort()); })")
    flood = "(async () => { for (;;) await client.createGame({ players }, { onRetry, signal: stop.signal }); })()"
    assert (js(f"outcome({flood})"), js("asked.reason")) == ("AbortError", "RATE_LIMITED")
    assert js("timers[0]") > js("asked.retryAfterMs") > 0


def test_patience_runs_out_when_nobody_answers(js):
    js.connect(free_port())
    assert js("outcome(client.listPresets({}, { patienceMs: 0 }))") == "Unavailable UNAVAILABLE"
    assert js("retries") == []
    assert js("outcome(client.listPresets({}, { patienceMs: 500 }))") == "Unavailable UNAVAILABLE"
    assert js("retries")


@pytest.mark.parametrize(("status", "body"), [(502, b"<h1>Bad gateway</h1>"), (200, b"<h1>Sign in</h1>"), (500, b"{}")])
def test_an_answer_that_is_not_the_servers_is_retried(js, status, body):
    class Gateway(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Gateway) as gateway:
        Thread(target=gateway.serve_forever, args=[0.01], daemon=True).start()
        js.connect(gateway.server_port)
        js("(client.listPresets(), until(() => retries.length))")
        gateway.shutdown()
    assert js("retries[0]") == "UNAVAILABLE"


def test_a_cancelled_call_rejects_with_the_signals_reason(proxy, js):
    js.connect(proxy.port)
    proxy.requests_to_hang.add(b"presets")
    js("void (stop = new AbortController(), called = client.listPresets({}, { signal: stop.signal }).catch(String))")
    js("until(() => requests.length)")
    assert js("(stop.abort('enough'), called)") == "enough"
    assert js("client.listPresets({}, { signal: stop.signal }).catch(String)") == "enough"
    assert js("[requests.length, retries]") == [1, []]


def test_a_long_poll_outlasts_the_timeout(server, table, js):
    js.connect(server.http_port, gameId=table.id, afterSequence=table.view().sequence)
    page = js("client.listEvents({ gameId, afterSequence, wait: '1.5s' }, { timeoutMs: 1000, patienceMs: 0 })")
    assert page["events"] == []


def test_a_mistake_that_looks_like_a_lost_connection_is_not_retried(server, table, js):
    js.connect(server.http_port, gameId=table.id, token=table.tokens[1])
    assert js("outcome((async () => createClient('localhost:8080'))())") == "TypeError"
    assert js("outcome(client.getGame({ gameId }, { token: 'pässword' }))") == "TypeError"
    assert js("outcome(client.getGame({ gameId }, { token: () => undefined }))") == "TypeError"
    assert js("client.getGame({ gameId }, { token: `${token}\\n` })")["game"]["you"]["player"] == 1
