"""The SDK with a user's JWT: finding games, refreshing the token, and a view that follows the user's seat."""

from contextlib import closing
from functools import partial
from unittest.mock import Mock

import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_WAITING
from president_client import Client, NotAllowed
from tests.clients.manual import RELEASED, blocks
from tests.support.api import Rest
from tests.support.identity import KEY
from tests.support.proxy import Proxy
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, request_id, script

SLOW_BOTS = {"seconds": 60}


@pytest.fixture(scope="module")
def rest(app_server):
    with closing(Rest(app_server)) as client:
        yield client


@pytest.fixture
def user(provider):
    """A function that gives a new user's JWT, a fresh one each time."""
    return partial(provider.token, request_id())


def caught_up(updates, table, token):
    """Reads updates until their events reach the server's view, which the session's must then equal."""
    game = table.view(token)
    update = next(each for each in updates if each.events and each.events[-1].sequence == game.sequence)
    assert update.game == game
    return game


def test_a_user_finds_games_and_a_lost_reply_seats_nobody_twice(app_server, user):
    pool = request_id()
    with Proxy(app_server.grpc_port) as proxy, Client(proxy.address, user) as client:
        listed = client.create_game(players=[*people(1), OPEN, OPEN], listed=True)
        assert listed.game.game_id in [game.game_id for game in client.list_open_games().games]
        assert client.get_invite(invite_code=listed.invite_code).game.game_id == listed.game.game_id

        # This table starts at once, so only the request id keeps a retry from opening another.
        proxy.replies_to_lose[pool.encode()] = 1
        joined = client.quick_join(name="Ada", pool=pool, game={"players": [OPEN, BOT, BOT]})
        assert proxy.lost_replies
        assert [game.game_id for game in client.list_my_games().games] == [joined.game.game_id, listed.game.game_id]


def test_an_expired_jwt_is_replaced_once(app_server, user):
    tokens = iter([user(exp=1), user(), user(exp=1), user(exp=1), user()])
    with Client(app_server.grpc_address, lambda: next(tokens)) as client:
        created = client.create_game(players=people(3))
        with pytest.raises(NotAllowed, match="CREDENTIAL_EXPIRED"):
            client.create_game(players=people(3))
        assert [game.game_id for game in client.list_my_games().games] == [created.game.game_id]


def test_a_session_asks_for_the_jwt_at_each_reconnection(app_server, rest, session_of, user):
    table = Table(rest, *SHORT_HANDS, key=user())
    stale = []
    with (
        Proxy(app_server.grpc_port) as proxy,
        session_of(proxy.address, table, lambda: stale.pop() if stale else user()) as session,
    ):
        updates = iter(session)
        next(updates)
        # The first expired JWT goes to the stream's opening, and the second to the fetch after the cut.
        for player, card in (1, "3C"), (2, "4C"):
            stale.append(user(exp=1))
            table.move(player, play(card))
            assert caught_up(updates, table, user()).you.hand == ["7H", "9D"]
            assert not stale
            proxy.cut()


def test_two_devices_follow_a_user_who_joins_late_leaves_returns_and_is_removed(app_server, rest, session_of, user):
    table = Table(
        rest,
        key=KEY,
        players=[*people(2), BOT],
        scripted_deals=[script("3C", "4C", "5C 6C"), script(*SHORT_HANDS)],
        allow_late_join=True,
        allow_spectators=True,
        bot_delay=SLOW_BOTS,
    )
    address, counted = app_server.grpc_address, Mock(side_effect=user)
    with session_of(address, table, user) as phone, session_of(address, table, counted) as tablet:
        devices = iter(phone), iter(tablet)
        assert [next(device).game for device in devices] == [table.view(user())] * 2

        def seat_three():
            game, _ = [caught_up(device, table, user()) for device in devices]
            return list(game.you.hand), dict(game.players[2].metadata)

        table.join(token=user(), metadata={"avatar": "fox"})
        assert seat_three() == ([], {})
        table.move(1, play("3C"))
        seat_three()
        table.move(2, play("4C"))
        assert seat_three() == (hand := list(table.view(user()).you.hand), {"avatar": "fox"})
        assert len(hand) == 3
        table.call("LeaveGame", user())
        assert seat_three() == ([], {})
        table.call("JoinGame", user())
        assert seat_three() == (hand, {"avatar": "fox"})
        table.call("SeatBot", table.host, player=3)
        assert seat_three() == ([], {})
    assert counted.call_count == 2, "after one fetch, the stream brings every view"


@pytest.mark.parametrize("change", ["joins", "leaves", "is removed", "is dealt cards, plays and leaves"])
def test_the_view_follows_a_seat_that_changes_just_before_the_stream_opens(app_server, rest, session_of, user, change):
    """A session fetches the game, yields it, and only then opens its stream."""
    players = [OPEN, OPEN, BOT]
    table = Table(rest, *SHORT_HANDS, key=KEY, players=players, allow_spectators=True, bot_delay=SLOW_BOTS)
    if change != "joins":
        table.join(token=user())
    with session_of(app_server.grpc_address, table, user) as session:
        updates = iter(session)
        assert next(updates).game.status == GAME_STATUS_WAITING
        if change == "joins":
            table.join(token=user())
        elif change == "is removed":
            table.call("SeatBot", table.host, player=1)
        else:
            if change != "leaves":
                table.join()
                table.move(1, play("3C"))
            table.call("LeaveGame", user())
        assert caught_up(updates, table, user()).HasField("you") == (change == "joins")


def test_a_rematch_keeps_the_user_and_the_signals(app_server, rest, session_of, user):
    table = Table(rest, *SHORT_HANDS, key=user())
    table.finish()
    with session_of(app_server.grpc_address, table, user, include_signals=True) as session:
        update = next(each for each in session.rematch() if each.presence)
    assert update.game == rest.call("GetGame", user(), game_id=table.view().next_game_id).game
    assert update.game.invite_code, "a seat's token would not see what the host does"


@pytest.mark.parametrize("page", ["docs/sdks.md", RELEASED])
def test_the_manuals_user_plays_a_quick_match(app_server, user, page):
    (code,) = [code for code in blocks(page, "python") if "current_jwt" in code]
    at_once = 'name="Ada", game={"start_after": {}, "bot_delay": {}, "deal_count": 1}'
    names = {"current_jwt": user}
    exec(code.replace("localhost:50051", app_server.grpc_address).replace('name="Ada"', at_once), names)
    game = names["session"].game
    assert (game.status, game.players[game.you.player - 1].metadata) == (GAME_STATUS_FINISHED, {"avatar": "fox"})
