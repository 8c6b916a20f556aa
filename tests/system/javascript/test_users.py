"""The SDK with a user's JWT: finding games, refreshing the token, and a view that follows the user's seat."""

from contextlib import closing
from functools import partial

import pytest

from tests.support.api import Rest
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, request_id
from tests.system.javascript.node import view

SIGNED_IN = "{ token: async (refresh) => (refreshes.push(refresh), refresh ? (jwt = fresh) : jwt) }"


@pytest.fixture(scope="module")
def server(app_server):
    return app_server


@pytest.fixture(scope="module")
def rest(app_server):
    with closing(Rest(app_server)) as client:
        yield client


@pytest.fixture
def user(provider):
    """A function that gives a new user's JWT, a fresh one each time."""
    return partial(provider.token, request_id())


def test_a_quick_match_whose_reply_is_lost_seats_nobody_twice(proxy, js, user):
    pool = request_id()
    js.connect(proxy.port, "{ token }", token=user(), pool=pool, players=[OPEN, BOT, BOT])
    # This table starts at once, so only the request id keeps a retry from opening another.
    proxy.replies_to_lose[pool.encode()] = 1
    joined = js("client.quickJoin({ name: 'Ada', pool, game: { players } })")
    assert proxy.lost_replies
    assert [game["gameId"] for game in js("client.listMyGames()")["games"]] == [joined["game"]["gameId"]]


def test_an_expired_jwt_is_refreshed_once(server, js, user):
    js.connect(server.http_port, SIGNED_IN, jwt=user(exp=1), fresh=user(), refreshes=[], players=people(3))
    assert js("outcome(client.createGame({ players }))") == "ok"
    assert js("refreshes.splice(0)") == [False, True]
    assert js("outcome(client.listMyGames())", jwt=user(exp=1), fresh=user(exp=1)) == "NotAllowed CREDENTIAL_EXPIRED"
    assert js("[refreshes, retries]") == [[False, True], []]


def test_a_refresh_that_fails_is_tried_again(server, js, user):
    token = "(refresh) => !refresh ? stale : failures-- ? Promise.reject(new Error('offline')) : fresh"
    js.connect(server.http_port, f"{{ token: {token} }}", stale=user(exp=1), fresh=user(), failures=1)
    assert js("outcome(client.listMyGames())") == "ok"
    assert js("retries") == ["UNAVAILABLE"]


def test_an_open_session_refreshes_its_jwt_each_time_that_it_must(proxy, rest, js, user):
    table = Table(rest, *SHORT_HANDS, key=user())
    first = js.open(proxy.port, table, "", SIGNED_IN, jwt=user(exp=1), fresh=user(), refreshes=[])
    assert first["game"] == view(table, user())
    for _ in range(2):
        assert js("refreshes.splice(0)", jwt=user(exp=1)) == [False, True]
        proxy.cut()
        assert js.next() == first
    js("session.move({ turnNumber: 1, move })", move=play("3C"), jwt=user(exp=1))
    assert js.next()["game"] == view(table, user())
    assert js("outcome(session.sendSignal('wave'))") == "ok"


def test_the_view_follows_a_user_who_joins_late_leaves_returns_and_is_removed(server, rest, js, user):
    options = {"allow_late_join": True, "allow_spectators": True, "bot_delay": {"seconds": 60}}
    table = Table(rest, *SHORT_HANDS, key=KEY, players=[*people(2), BOT], **options)
    js.open(server.http_port, table, user())
    for change, is_seated in (
        (lambda: table.move(1, play("3C")), False),
        (lambda: table.join(token=user(), metadata={"avatar": "fox"}), True),
        (lambda: table.move(2, play("4C")), True),
        (lambda: js("session.move({ turnNumber: 3, move })", move=play("5C")), True),
        (lambda: table.call("LeaveGame", user()), False),
        (lambda: table.call("JoinGame", user()), True),
        (lambda: table.call("SeatBot", table.host, player=3), False),
    ):
        change()
        game = js.next()["game"]
        assert (game, "you" in game) == (view(table, user()), is_seated)
    assert js("requests") == []


@pytest.mark.parametrize("token", ["jwt", "() => jwt"])
def test_a_rematch_keeps_the_user_and_the_signals(server, rest, js, user, token):
    table = Table(rest, *SHORT_HANDS, key=user())
    table.finish()
    js.open(server.http_port, table, "", f"{{ token: {token}, includeSignals: true }}", jwt=user())
    game = js("next(await session.rematch(), (update) => update.presence)")["game"]
    assert game["gameId"] == table.view().next_game_id
    assert game["inviteCode"], "a seat's token would not see what the host does"
