"""A user is the same on every device and with every token, and apart from all others at their address."""

import time
from contextlib import ExitStack, closing
from queue import SimpleQueue

import jwt
import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED
from president.v1.game_service_pb2 import PlayGameRequest
from tests.support.api import TIMEOUT, Grpc, Rest, bearer, error_of, refusal, updates_of
from tests.support.identity import AUDIENCE, KEY, Provider, claims_of
from tests.support.processes import Server, wait_until
from tests.support.tables import BOT, OPEN, Table, play, request_id, script

SECRET = "a secret that is long enough for HS256"
LOBBY = {"players": [{"name": "Ada"}, OPEN, OPEN]}
RATE = 3


def test_one_user_plays_one_game_from_two_devices_across_a_token_refresh_and_a_key_rotation(start_server):
    with ExitStack() as stack:
        provider = stack.enter_context(closing(Provider()))
        server = start_server(*provider.flags, "--heartbeat=200ms")
        rest, rpc = (stack.enter_context(closing(client(server))) for client in (Rest, Grpc))
        hands = script("3C 8H 9H 10H JH", "4C 4D 4H 4S 5C", "5D 5H 6C 6D 6H")
        phone = Table(
            rest, key=provider.token("ada"), players=[{"name": "Ada"}, BOT, BOT], scripted_deals=[hands], deal_count=1
        )
        (found,) = rpc.call("ListMyGames", provider.token("ada")).games
        laptop, watch = phone.via(rpc), {"game_id": found.game_id, "include_game": True}

        def open_streams(seconds):
            """None if the token expired before they were open, as it may on a busy machine."""
            token, moves = provider.token("ada", exp=time.time() + seconds), SimpleQueue()
            moves.put(PlayGameRequest(watch=watch))
            stack.callback(moves.put, None)
            two_way = rpc.games.PlayGame(iter(moves.get, None), metadata=bearer(token), timeout=TIMEOUT)
            streams = [updates_of(two_way), *(stack.enter_context(api.watch(token, **watch)) for api in (rest, rpc))]
            return None if any(error_of(next, stream) for stream in streams) else (token, moves, streams)

        def await_turn(number):
            """On every stream."""
            for stream in streams:
                game = next(each.game for each in stream if each.game.turn.number > number and each.game.you.choices)
            return game

        expiring, moves, streams = next(filter(None, map(open_streams, (1, 4, 16))))
        assert wait_until(lambda: error_of(phone.view, expiring)).reason == "CREDENTIAL_EXPIRED"
        assert refusal(laptop.move, expiring, play("3C"), turn=1).reason == "CREDENTIAL_EXPIRED"

        # The streams outlive their token, and the refreshed one repeats a move that the other device made.
        moves.put(PlayGameRequest(move={"turn_number": 1, "move": play("3C")}))
        game = await_turn(1)
        refreshed = provider.token("ada")
        assert phone.move(refreshed, play("3C"), turn=1) == game
        laptop.move(refreshed, play("8H"))
        game = await_turn(game.turn.number)

        provider.rotate(keep_old=False)
        rotated = provider.token("ada")
        assert phone.view(rotated) == game
        assert refusal(laptop.view, refreshed).reason == "BAD_CREDENTIAL"
        for device, card in (phone, "9H"), (laptop, "10H"):
            device.move(rotated, play(card))
            game = await_turn(game.turn.number)
        moves.put(PlayGameRequest(move={"turn_number": game.turn.number, "move": play("JH")}))

        endings = [[each.game for each in stream if not each.heartbeat][-1] for stream in streams]
        assert endings == [laptop.view(rotated)] * 3
        assert (endings[0].status, endings[0].results[0].finish_order[0]) == (GAME_STATUS_FINISHED, 1)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    rates = (f"--{activity}-rate={RATE}" for activity in ("create", "join", "lookup"))
    started = Server(
        tmp_path_factory.mktemp("server"),
        *rates,
        "--trusted-proxy=127.0.0.1",
        f"--jwt-audience={AUDIENCE}",
        env={"PRESIDENT_JWT_SECRET": SECRET},
    )
    yield started.start()
    started.stop()


@pytest.fixture
def at(server):
    """A client at an address of the test's choosing."""
    with ExitStack() as stack:
        yield lambda address: stack.enter_context(closing(Rest(server, address)))


def token(user):
    return jwt.encode(claims_of(user), SECRET)


def test_a_request_id_is_its_users_whatever_the_token_and_the_address(at):
    home, away = at("203.0.113.1"), at("203.0.113.2")
    create = LOBBY | {"request_id": request_id()}
    created = home.call("CreateGame", token("ada"), **create)
    assert away.call("CreateGame", token("ada"), **create) == created
    assert refusal(home.call, "CreateGame", token("bea"), **create).reason == "REQUEST_ID_REUSED"

    join = {"game_id": created.game.game_id, "invite_code": created.invite_code, "request_id": request_id()}
    joined = home.call("JoinGame", token("bea"), name="Bea", **join)
    assert away.call("JoinGame", token("bea"), name="Bea", **join) == joined
    for other in token("ada"), token("cy"), "", "bea", "user 'bea'":
        assert refusal(home.call, "JoinGame", other, name="Bea", **join).reason == "REQUEST_ID_REUSED"


def test_a_limit_follows_its_user_and_spares_their_neighbours(at):
    home, away = at("203.0.113.3"), at("203.0.113.4")
    lobbies = [Table(home, key=token("dan"), **LOBBY) for _ in range(RATE)]
    assert refusal(away.call, "CreateGame", token("dan"), **LOBBY).reason == "RATE_LIMITED"
    neighbours = Table(home, key=token("eva"), **LOBBY)

    for lobby in lobbies:
        lobby.join(token=token("fay"))
    assert refusal(neighbours.via(away).join, token=token("fay")).reason == "RATE_LIMITED"
    assert neighbours.join(token=token("gus")).credential.player == 2

    for reason in ["GAME_NOT_FOUND"] * RATE + ["RATE_LIMITED"]:
        assert refusal(home.call, "GetGame", token("fay"), game_id="0" * 12).reason == reason
    assert refusal(neighbours.via(away).view, token("fay")).reason == "RATE_LIMITED"
    assert lobbies[0].view(token("fay")).you.player == 2
    assert lobbies[0].view(token("gus")) == lobbies[0].view()


def test_an_address_that_has_met_its_limits_still_serves_users(at):
    shared = at("203.0.113.5")
    lobby = Table(shared, key=token("hal"), **LOBBY)
    forged = jwt.encode(claims_of("hal"), SECRET + "!")
    assert {refusal(lobby.view, forged).reason for _ in range(2 * RATE)} == {"BAD_CREDENTIAL"}
    for reason in ["GAME_NOT_FOUND"] * RATE + ["RATE_LIMITED"]:
        assert refusal(shared.call, "GetGame", game_id="0" * 12).reason == reason
    assert refusal(lobby.view).reason == "RATE_LIMITED"
    assert "another key" in refusal(lobby.view, forged).message
    assert refusal(lobby.view, jwt.encode(claims_of("hal", exp=1), SECRET)).reason == "CREDENTIAL_EXPIRED"

    assert shared.call("GetInvite", token("ida"), invite_code=lobby.created.invite_code).game.game_id == lobby.id
    assert lobby.join(token=token("ida")).credential.player == 2


def test_the_longest_subject_is_seated_found_and_forgotten(app_rest, provider):
    user = request_id().rjust(255, "🃏")
    token = provider.token(user)
    table = Table(app_rest, key=KEY, players=[{"name": "Ada", "external_id": user}, {"name": "Bo"}, {"name": "Cy"}])
    assert table.view(token).you.player == 1
    for method, caller, fields in ("ListMyGames", token, {}), ("ListGames", KEY, {"external_id": user}):
        assert [game.game_id for game in app_rest.call(method, caller, **fields).games] == [table.id]
    assert app_rest.call("QuickJoin", token, name="Ada", pool=request_id()).game.you.player == 1
    app_rest.call("ForgetPlayer", KEY, external_id=user)
    assert not table.view(KEY).players[0].external_id
