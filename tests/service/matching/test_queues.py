"""The operator's queues, on a server with no custom games."""

from contextlib import closing
from functools import partial

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from president.v1 import game_pb2 as pb
from tests.support.api import METHOD, Grpc, Rest, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import BOT, SHORT_HANDS, request_id, script
from tests.support.wire import TRANSPORTS

QUEUES = """
[Ranked]
title = "Ranked play"
players = 3
max_party = 1
max_avoid = 1
game = { turn_timeout = "20s", start_after = "5m", allow_hints = false, forfeit_after = 3, labels = { rated = "yes" } }

[casual]
game.start_after = "5m"

[hasty]
game = { start_after = "200ms", turn_timeout = "1h" }
"""


@pytest.fixture(scope="module")
def server(serving, provider, tmp_path_factory):
    (path := tmp_path_factory.mktemp("queues") / "queues.toml").write_text(QUEUES)
    flags = (*provider.flags, "--api-key", KEY, "--public", "--create-rate", "1")
    with serving(*flags, "--queues", path, "--no-custom-games") as started:
        yield started


@pytest.fixture(scope="module")
def client(server):
    with closing(Grpc(server)) as client:
        yield client


@pytest.fixture(autouse=True)
def empty_queues(client):
    for game in client.call("ListGames", KEY, page_size=200).games:
        client.call("DeleteGame", KEY, game_id=game.game_id)


@pytest.fixture(params=["grpc", "rest", *TRANSPORTS], ids=str)
def call(request, server, client):
    """Over each transport in turn."""

    def over_wire(method, token="", **fields):
        (answer,) = request.param(rest.http, method, MessageToDict(METHOD[method].request_type(**fields)), token)
        return ParseDict(answer, METHOD[method].response_type())

    with closing(Rest(server)) as rest:
        yield {"grpc": client.call, "rest": rest.call}.get(request.param, over_wire)


def waiting(call):
    return {queue.name: queue.waiting for queue in call("ListQueues").queues if queue.waiting}


def test_anyone_sees_the_settings_and_only_a_key_the_labels(client):
    ranked, casual, _ = client.call("ListQueues").queues
    assert (ranked.name, ranked.title, ranked.players) == ("ranked", "Ranked play", 3)
    assert (ranked.max_party, ranked.max_avoid, ranked.game.turn_timeout.seconds) == (1, 1, 20)
    assert (casual.title, casual.players, casual.max_party, casual.max_avoid) == ("casual", 4, 2, 200)
    assert (ranked.game.labels, client.call("ListQueues", KEY).queues[0].game.labels) == ({}, {"rated": "yes"})


def test_a_party_a_cancel_and_a_rematch_on_every_transport(call, new_user):
    ada, bo, cy, di, eve = (new_user() for _ in range(5))
    join = partial(call, "QuickJoin", name="Ada", queue="casual")
    party = join(ada, party_size=2)
    game_id = party.game.game_id
    assert waiting(call) == {"casual": 1}
    call("JoinGame", bo, game_id=game_id, invite_code=party.invite_code, name="Bo")
    apart = join(eve, avoid=[party.game.players[0].person_id]).game.game_id
    assert (apart == game_id, join(cy).game.game_id, waiting(call)) == (False, game_id, {"casual": 4})
    call("LeaveGame", eve, game_id=apart, only_if_waiting=True)
    assert (join(di).game.status, waiting(call)) == (pb.GAME_STATUS_PLAYING, {})
    assert refusal(call, "LeaveGame", cy, game_id=game_id, only_if_waiting=True).reason == "GAME_ALREADY_STARTED"
    assert refusal(join, cy, queue="ranked").reason == "ALREADY_PLAYING"

    call("EndGame", KEY, game_id=game_id)
    assert call("Rematch", ada, game_id=game_id).game.status == pb.GAME_STATUS_WAITING
    for decliner in (bo, cy):
        call("LeaveGame", decliner, game_id=game_id)
    rematch = call("Rematch", di, game_id=game_id).game
    assert (rematch.status, rematch.queue) == (pb.GAME_STATUS_PLAYING, "")


def test_the_game_and_the_feed_name_the_queue_whose_settings_held(client, new_user):
    players = [new_user(), new_user()]
    for token, typed in zip(players, ("ranked", " RANKED "), strict=True):
        client.call("QuickJoin", token, name="Ada", queue=typed)
    game = client.call("QuickJoin", KEY, name="Kim", external_id=request_id(), queue="Ranked").game
    assert (game.status, game.queue, game.forfeit_after) == (pb.GAME_STATUS_PLAYING, "ranked", 3)
    assert refusal(client.call, "SuggestMove", players[0], game_id=game.game_id).reason == "NOT_ALLOWED"
    client.call("EndGame", KEY, game_id=game.game_id)
    rematch = client.call("Rematch", players[0], game_id=game.game_id).game
    custom = client.call("QuickJoin", KEY, name="Kim", pool="ranked").game
    entries = client.call("ReadFeed", KEY, page_size=1000).entries
    queues = [{entry.queue for entry in entries if entry.game_id == each.game_id} for each in (game, rematch, custom)]
    assert queues == [{"ranked"}, {""}, {""}]


def test_without_a_key_nobody_chooses_points_or_scripts_a_hand_for_a_hint(client, new_user):
    rich = {"players": [{}, BOT, BOT], "place_points": [1_000_000, 0, 0]}
    scripted = {"players": [{"name": "Eve"}, BOT, BOT], "scripted_deals": [script(*SHORT_HANDS)]}
    for token in ("", new_user(), client.call("CreateGuest").token):
        for method, request in (
            ("QuickJoin", {"name": "Eve", "pool": "ranked", "game": rich}),
            ("CreateGame", scripted),
        ):
            error = refusal(client.call, method, token, **request)
            assert (error.reason, "queue" in error.message) == ("NOT_ALLOWED", True)
        error = refusal(client.call, "QuickJoin", token, name="Eve", queue="ranked", game=rich)
        assert error.reason == "MALFORMED_REQUEST"
    assert not client.call("ListGames", KEY).games
    assert client.call("CreateGame", KEY, **scripted).game.scripted


def test_an_unknown_queue_is_refused_with_the_known_ones(call, new_user):
    error = refusal(call, "QuickJoin", new_user(), name="Ada", queue="rnaked")
    assert (error.code, error.reason) == ("INVALID_ARGUMENT", "UNKNOWN_QUEUE")
    assert "ranked, casual, hasty" in error.message


def test_a_queue_limits_parties_and_how_much_of_avoid_counts(client, new_user):
    join, eve = partial(client.call, "QuickJoin", name="Ada", queue="ranked"), new_user()
    assert "at most 1" in refusal(join, eve, party_size=2).message
    game = join(eve, party_size=1).game
    avoided, nobody = game.players[0].person_id, "0" * 16
    assert join(new_user(), avoid=[nobody, avoided]).game.game_id == game.game_id
    assert join(new_user(), avoid=[avoided, nobody]).game.game_id != game.game_id


def test_nobody_waits_any_more_who_has_moved_been_banned_erased_or_dealt_in(client, provider):
    people = [request_id() for _ in range(4)]
    tokens = [provider.token(person) for person in people]
    for token in tokens[:3]:
        client.call("QuickJoin", token, name="Ada", queue="casual")
    client.call("QuickJoin", tokens[0], name="Ada", queue="ranked")
    assert waiting(client.call) == {"ranked": 1, "casual": 2}
    client.call("SetBanned", KEY, external_id=people[0], banned=True)
    client.call("ForgetMe", tokens[1])
    client.call("QuickJoin", tokens[3], name="Ada", queue="hasty")
    wait_until(lambda: waiting(client.call) == {"casual": 1}, timeout=5)
