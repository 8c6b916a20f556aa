"""Token functions and guests, for both kinds of client."""

import asyncio
import shelve
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from president.v1.game_pb2 import PLAYER_KIND_PERSON
from president_client import AsyncClient, Client, Conflict, NotAllowed, Unavailable
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, request_id

SLOW = {"start_after": {"seconds": 200}, "bot_delay": {"seconds": 60}}


@pytest.fixture
def jwts(provider):
    """One user's expired JWT, and their fresh one."""
    user = request_id()
    return provider.token(user, exp=1), provider.token(user)


def test_a_function_that_takes_an_argument_is_told_to_refresh(app_server, jwts):
    for token in (lambda force: jwts[force]), (lambda *, refresh=False: jwts[refresh]):
        with Client(app_server.grpc_address, token) as client:
            assert not client.list_my_games().games


def test_threads_that_meet_an_expired_jwt_share_one_refresh(app_server, jwts):
    told, all_have_asked = [], Barrier(3)

    def token(refresh):
        told.append(refresh)
        if not refresh:
            all_have_asked.wait()
        return jwts[refresh]

    with Client(app_server.grpc_address) as client, ThreadPoolExecutor() as pool:
        for expiries in 1, 2:
            list(pool.map(lambda each: each.list_my_games(), [client.with_options(token=token) for _ in range(3)]))
            assert told.count(True) == expiries


def test_tasks_that_meet_an_expired_jwt_share_one_refresh(app_server, jwts):
    told = []

    async def token(refresh):
        told.append(refresh)
        await asyncio.sleep(0.05)
        return jwts[refresh]

    async def main():
        async with AsyncClient(app_server.grpc_address, token) as client:
            await asyncio.gather(*(client.list_my_games() for _ in range(3)))

    asyncio.run(main())
    assert told.count(True) == 1


def test_only_a_function_that_is_offline_is_asked_again(app_server, jwts):
    failures = [LookupError("signed out"), Unavailable("UNAVAILABLE", "offline")]

    def token():
        if failures:
            raise failures.pop()
        return jwts[1]

    with Client(app_server.grpc_address, token) as client, pytest.raises(LookupError, match="signed out"):
        client.list_my_games()


def test_a_retry_never_changes_its_user(app_server, new_user):
    tokens = [new_user()]
    with (
        Proxy(app_server.grpc_port) as proxy,
        Client(proxy.address, lambda: tokens[-1], on_retry=lambda *_: tokens.append(new_user())) as client,
    ):
        client.list_my_games()
        proxy.replies_to_lose[(pool := request_id()).encode()] = 1
        with pytest.raises(NotAllowed, match="USER_CHANGED"):
            client.quick_join(name="Ada", pool=pool)
        assert not client.list_my_games().games


def test_a_session_never_changes_its_user(app_server, app, session_of, new_user):
    tokens = [new_user()]
    with session_of(app_server.grpc_address, Table(app, *SHORT_HANDS, key=tokens[0]), lambda: tokens[-1]) as session:
        next(iter(session))
        tokens.append(new_user())
        with pytest.raises(NotAllowed, match="USER_CHANGED"):
            session.send_signal("wave")


def test_a_guest_is_known_at_the_next_launch_and_then_forgotten(server, tmp_path):
    with shelve.open(tmp_path / "guest") as store, Client(server.grpc_address, guest=store) as client:
        created = client.create_game(players=people(3))

    async def next_launch(store):
        async with AsyncClient(server.grpc_address, guest=store) as client:
            assert [game.game_id for game in (await client.list_my_games()).games] == [created.game.game_id]
            await client.forget_me()
            assert not store
            assert not (await client.list_my_games()).games
            assert len(store) == 1

    with shelve.open(tmp_path / "guest") as store:
        asyncio.run(next_launch(store))


def test_a_guest_stays_the_host_in_a_rematch(server, rest, session_of):
    token = rest.call("CreateGuest").token
    table = Table(rest, *SHORT_HANDS, key=token)
    table.finish()
    with session_of(server.grpc_address, table, token) as session:
        assert next(iter(session.rematch())).game.invite_code


def test_a_second_live_match_names_the_first(server):
    with Client(server.grpc_address, guest={}) as client:
        playing = client.quick_join(name="Ada", pool=request_id(), game=SLOW | {"players": [OPEN, BOT, BOT]})
        with pytest.raises(Conflict, match="ALREADY_PLAYING") as raised:
            client.quick_join(name="Ada")
    assert raised.value.metadata == {"game_id": playing.game.game_id}


@pytest.mark.parametrize("searches_again", [False, True])
def test_a_cancelled_search_gives_up_its_seat(server, rest, searches_again):
    request = {"name": "Ada", "pool": request_id(), "game": SLOW}
    game_id = rest.call("QuickJoin", **request).game.game_id

    async def main(proxy):
        async with AsyncClient(proxy.address, guest={}) as client:
            proxy.requests_to_hold.add(request["pool"].encode())
            search = asyncio.create_task(client.quick_join(**request))
            await asyncio.to_thread(wait_until, lambda: proxy.held)
            search.cancel()
            await asyncio.wait([search])
            proxy.held[0].set()
            if searches_again:
                await client.quick_join(**request)

    with Proxy(server.grpc_port) as proxy:
        asyncio.run(main(proxy))
    changes = [each.seat_changed for each in rest.call("ListEvents", game_id=game_id).events]
    seated = [change.kind == PLAYER_KIND_PERSON for change in changes if change.player == 2]
    assert seated == [True, False, *[True] * searches_again]
