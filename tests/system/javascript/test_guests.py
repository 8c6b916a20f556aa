"""Guests, and searches for a seat that are cancelled."""

import pytest

from president.v1.game_pb2 import PLAYER_KIND_PERSON
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, request_id

STORE = """{
    getItem: async (key) => kept[key] ?? null,
    setItem: async (key, value) => (kept[key] = value),
    removeItem: async (key) => delete kept[key],
}"""
SLOW = {"startAfter": "200s", "botDelay": "60s"}
SEARCH = "void (stop = new AbortController(), search = outcome(client.quickJoin(request, { signal: stop.signal })))"


@pytest.fixture
def launch(js, proxy):
    js("0", kept={}, request={"name": "Ada", "pool": request_id(), "game": SLOW})
    return lambda: js.connect(proxy.port, f"{{ guest: {STORE} }}")


def my_games(js):
    return [game["gameId"] for game in js("client.listMyGames()")["games"]]


def test_a_guest_is_made_once_known_at_the_next_launch_and_forgotten(js, proxy, launch):
    launch()
    proxy.replies_to_lose[b"/v1/guests"] = 1
    created = js("Promise.all([1, 2].map(() => client.createGame({ players })))", players=people(3))
    (token,) = js("Object.values(kept)")
    launch()
    assert sorted(my_games(js)) == sorted(each["game"]["gameId"] for each in created)
    js("client.forgetMe()")
    assert js("kept") == {}
    assert my_games(js) == []
    assert js("Object.values(kept)") != [token]


def test_a_guests_token_goes_only_to_its_own_server(js, server, launch):
    launch()
    my_games(js)
    js.connect(server.http_port, f"{{ guest: {STORE} }}")
    my_games(js)
    assert js("new Set(Object.values(kept)).size") == 2


def test_a_store_that_fails_fails_the_call(js, server):
    js.connect(server.http_port, "{ guest: { getItem() {}, setItem() { throw new RangeError('full'); } } }")
    assert js("outcome(client.listMyGames())") == "RangeError"


def test_a_guest_stays_the_host_in_a_rematch(js, server, rest):
    token = rest.call("CreateGuest").token
    table = Table(rest, *SHORT_HANDS, key=token)
    table.finish()
    js.open(server.http_port, table, token)
    assert js("next(await session.rematch())")["game"]["inviteCode"]


def test_a_second_live_match_names_the_first(js, launch):
    launch()
    playing = js("client.quickJoin({ ...request, game: { ...request.game, players } })", players=[OPEN, BOT, BOT])
    refusal = js("client.quickJoin(request).catch((error) => [error.name, error.reason, error.metadata])")
    assert refusal == ["Conflict", "ALREADY_PLAYING", {"game_id": playing["game"]["gameId"]}]


@pytest.mark.parametrize("trouble", ["is slow", "loses its reply"])
@pytest.mark.parametrize("seats", [[OPEN] * 3, [OPEN, OPEN, BOT]], ids=["waiting", "starting"])
def test_a_cancelled_search_gives_up_its_seat(js, proxy, rest, trouble, seats):
    request = {"name": "Ada", "pool": request_id(), "game": SLOW | {"players": seats}}
    game_id = rest.json("POST", "/v1/games:quickJoin", json=request)["game"]["gameId"]
    proxy.requests_to_hold.add(b"quickJoin")
    proxy.replies_to_lose[b"quickJoin"] = int(trouble == "loses its reply")
    js.connect(proxy.port, request=request)
    js(SEARCH)
    wait_until(lambda: proxy.held)
    assert js("(stop.abort(), search)") == "AbortError"
    proxy.held[0].set()

    def seated():
        events = rest.call("ListEvents", game_id=game_id).events
        changes = [each.seat_changed for each in events if each.seat_changed.player == 2]
        return [change.kind == PLAYER_KIND_PERSON for change in changes]

    wait_until(lambda: seated() == [True, False], timeout=10)
    assert js("retries") == []


@pytest.mark.parametrize("order", ["cancel, then search", "search, then cancel"])
def test_cancelling_one_search_spares_the_same_persons_other(js, proxy, launch, order):
    launch()
    my_games(js)
    proxy.requests_to_hold.add(b"quickJoin")
    js(SEARCH)
    wait_until(lambda: proxy.held)
    steps = ["stop.abort()", "again = client.quickJoin(request)"]
    js(f"void ({', '.join(steps if order.startswith('cancel') else reversed(steps))})")
    proxy.held[0].set()
    game_id = js("again")["game"]["gameId"]
    # A search waits until earlier ones have given up their seats.
    assert js("outcome(client.quickJoin({ queue: 'none' }))") == "InvalidRequest UNKNOWN_QUEUE"
    assert my_games(js) == [game_id]


def test_a_cancelled_search_keeps_the_game_that_the_person_was_playing(js, proxy, launch):
    launch()
    js("void Object.assign(request.game, { players, botDelay: '0s' })", players=[OPEN, BOT, BOT])
    game_id = js("client.quickJoin(request)")["game"]["gameId"]
    wait_until(lambda: js("client.getGame({ gameId })", gameId=game_id)["game"]["you"]["choices"])
    js("client.makeMove({ gameId, ...(await client.suggestMove({ gameId })) })")
    launch()
    proxy.requests_to_hold.add(b"quickJoin")
    js(SEARCH)
    wait_until(lambda: proxy.held)
    js("stop.abort()")
    proxy.held[0].set()
    assert js("outcome(client.quickJoin({ queue: 'none' }))") == "InvalidRequest UNKNOWN_QUEUE"
    assert my_games(js) == [game_id]


def test_a_search_that_is_cancelled_before_it_is_sent_is_never_sent(js, launch):
    launch()
    assert js(f"({SEARCH}, stop.abort(), search)") == "AbortError"
    assert my_games(js) == []
    assert "POST /v1/games:quickJoin" not in js("requests")
