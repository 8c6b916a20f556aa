"""Games that builds between the releases stored, one file for each of formats 1 to 3, on a server with no key."""

import json
from contextlib import closing

import pytest
from google.protobuf.json_format import MessageToDict

from president.v1.game_pb2 import GAME_STATUS_FINISHED, Phase
from tests.release.goldens import FLAGS, FOLDER, LONG_LIVED, restore, user_token
from tests.support.api import Rest
from tests.support.processes import Server
from tests.support.tables import Table, play


@pytest.fixture(params=(1, 2, 3), ids="format_{}".format)
def golden(request, redis):
    golden = json.loads((FOLDER / f"format_{request.param}.json").read_text())
    restore(golden["keys"], redis.client())
    return golden


@pytest.fixture(scope="module")
def server(redis, tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("server"), "--redis-url", redis.url, *LONG_LIVED).start()
    yield started
    started.kill()


@pytest.fixture(scope="module")
def app(redis, tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("server"), "--redis-url", redis.url, *FLAGS).start()
    with closing(Rest(started)) as client:
        yield client
    started.kill()


def holds(found, expected):
    """Whether all of `expected` is there. A later release may say more."""
    if isinstance(expected, dict):
        return all(name in found and holds(found[name], value) for name, value in expected.items())
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(holds, found, expected))
    return found == expected


def table_of(rest, game):
    table = Table.__new__(Table)
    table.api, table.id, table.host = rest, game["gameId"], game["hostToken"]
    table.tokens = {int(player): token for player, token in game["tokens"].items()}
    return table


def test_there_is_a_game_in_every_phase(golden):
    assert {game["view"].get("phase", "PHASE_UNSPECIFIED") for game in golden["games"].values()} == set(Phase.keys())


def test_the_feed_and_its_cursor_still_read(golden, rest):
    count = len(golden["feed"]["entries"])
    entries = [MessageToDict(entry) for entry in rest.call("ReadFeed").entries]
    assert holds(entries[:count], golden["feed"]["entries"])
    assert len(rest.call("ReadFeed", cursor=golden["feed"]["cursor"]).entries) == len(entries) - count


def test_the_index_still_finds_games(golden, rest):
    (found,) = rest.call("ListGames", label="cup=north", external_id="u1").games
    assert found.game_id == golden["games"]["waiting"]["gameId"]


def test_a_user_finds_the_seat_that_has_their_id(golden, app):
    (found,) = app.call("ListMyGames", user_token("u1")).games
    assert (found.game_id, found.you.player) == (golden["games"]["waiting"]["gameId"], 1)


def test_a_person_is_erased(golden, rest):
    waiting = table_of(rest, golden["games"]["waiting"])
    name = waiting.view(waiting.host).players[0].name
    rest.call("ForgetPlayer", external_id="u1")
    seen = str([waiting.view(waiting.host), waiting.events(waiting.host)])
    assert not any(f'"{each}"' in seen for each in (name, "u1"))
    assert not rest.call("ListGames", external_id="u1").games


def test_a_request_is_still_known_when_it_is_repeated(golden, rest):
    assert holds(MessageToDict(rest.call("CreateGame", **golden["create"]["request"])), golden["create"]["response"])


def test_a_move_is_still_known_when_it_is_repeated(golden, rest):
    assert table_of(rest, golden["games"]["finished"]).move(2, play("4C"), turn=2).status == GAME_STATUS_FINISHED


def test_every_game_opens_whole_and_plays_to_its_end(golden, rest):
    for name, game in golden["games"].items():
        table = table_of(rest, game)
        assert holds(MessageToDict(table.view(1)), game["view"]), name
        assert holds([MessageToDict(event) for event in table.events(1)], game["events"]), name
        if name == "waiting":
            table.call("StartGame", table.host, bot="BOT_LEVEL_RANDOM")
        if name == "ranked":
            table.call("SetPaused", table.host, paused=False)
            assert table.move(2, play("4C")).turn.player == 3
            continue
        assert name == "aborted" or table.finish().status == GAME_STATUS_FINISHED
