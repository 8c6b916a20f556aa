"""The SDK with a user's JWT: finding games, refreshing the token, and a view that follows the user's seat."""

from contextlib import closing
from functools import partial

import pytest

from tests.support.api import Rest
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, request_id, script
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


def test_a_token_function_that_is_offline_is_asked_again(server, js, user):
    token = "(refresh) => !refresh ? stale : failures-- ? Promise.reject(new Unavailable('offline')) : fresh"
    js.connect(server.http_port, f"{{ token: {token} }}", stale=user(exp=1), fresh=user(), failures=1)
    assert js("outcome(client.listMyGames())") == "ok"
    assert js("retries") == ["UNAVAILABLE"]


def test_a_token_functions_other_errors_reach_the_caller(server, js):
    js.connect(server.http_port, "{ token: () => { throw new RangeError('signed out'); }, patienceMs: 2000 }")
    assert js("outcome(client.quickJoin({ name: 'Ada' }))") == "RangeError"
    assert js("outcome(next(client.session('any')))") == "RangeError"
    assert js("retries") == []


@pytest.mark.parametrize("outage", ["the server", "the provider"])
def test_a_retry_never_changes_its_user(proxy, js, user, new_user, outage):
    token = "() => { if (offline) throw new Unavailable('offline'); return jwt; }"
    options = f"{{ token: {token}, onRetry() {{ [offline, jwt] = [false, other]; }} }}"
    js.connect(proxy.port, options, jwt=user(), other=new_user(), offline=False, pool=request_id())
    js("client.listMyGames()")
    proxy.replies_to_lose[b"quickJoin"] = 1
    joined = js("outcome(client.quickJoin({ name: 'Ada', pool }))", offline=outage == "the provider")
    assert joined == "NotAllowed USER_CHANGED"
    assert js("client.listMyGames()")["games"] == []


def test_a_session_never_changes_its_user(proxy, rest, js, user, new_user):
    js.open(proxy.port, Table(rest, *SHORT_HANDS, key=user()), "", "{ token: () => jwt }", jwt=user())
    assert js("outcome(session.sendSignal('wave'))", jwt=new_user()) == "NotAllowed USER_CHANGED"
    proxy.cut()
    assert js("outcome(next(session))") == "NotAllowed USER_CHANGED"


def test_calls_and_sessions_that_meet_an_expired_jwt_share_one_refresh(server, rest, js, user):
    table = Table(rest, *SHORT_HANDS, key=user())
    js.connect(server.http_port, SIGNED_IN, fresh=user(), refreshes=[], gameId=table.id)
    three = "Promise.all([client.listMyGames(), client.getGame({ gameId }), next(client.session(gameId))].map(outcome))"
    for expiries in 1, 2:
        assert js(three, jwt=user(exp=1)) == ["ok"] * 3
        assert js("refreshes").count(True) == expiries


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


@pytest.mark.parametrize("kind", ["user", "seat's token"])
def test_a_newcomer_gets_their_hand_at_the_next_deal(server, rest, js, user, kind):
    deals = [script("3C", "4C", "5C 6C"), script(*SHORT_HANDS)]
    options = {"scripted_deals": deals, "allow_late_join": True, "bot_delay": {"seconds": 60}}
    table = Table(rest, key=KEY, players=[*people(2), BOT], **options)
    token = table.join(token=user()).credential.token
    assert "you" not in js.open(server.http_port, table, user() if kind == "user" else token)["game"]
    table.move(1, play("3C"))
    table.move(2, play("4C"))
    game = js("next(session, ({ game }) => game.you)")["game"]
    assert (game, len(game["you"]["hand"]), js("requests")) == (view(table, user()), 3, [])


def test_the_view_follows_a_user_who_leaves_and_returns(server, rest, js, user):
    table = Table(rest, *SHORT_HANDS, key=user(), allow_spectators=True, bot_delay={"seconds": 60})
    js.open(server.http_port, table, user())
    for method, is_seated in ("LeaveGame", False), ("JoinGame", True):
        table.call(method, user())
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
