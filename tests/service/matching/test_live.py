"""Live quick matches: one seat at a time, no ghosts, a safe cancel, and parties."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from tests.service.matching.pools import FOR_TWO, LIVE, SLOW, Pool
from tests.support.api import bearer, error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import OPEN, request_id


@pytest.fixture
def pool(service, provider):
    return Pool(service, provider, LIVE)


def at_once(pool, who, *requests):
    """Sends each to a replica of its own. Gives the errors."""
    token = pool.token(who)
    with ThreadPoolExecutor(2) as threads:
        sent = zip((pool.replica, pool.other), requests, strict=True)
        calls = [threads.submit(error_of, replica.call, "QuickJoin", token, **request) for replica, request in sent]
    return [call.result() for call in calls]


def test_a_double_tap_for_the_last_seat_gives_one_game(pool):
    for round_ in range(10):
        game_id, _ = pool.seat(f"first {round_}", FOR_TWO)
        taps = [pool.request(FOR_TWO, request_id=request_id()) for _ in range(2)]
        assert at_once(pool, f"last {round_}", *taps) == [None, None]
        assert pool.games_of(f"last {round_}") == [game_id]


def test_asking_for_two_presets_at_once_gives_one_game(pool):
    presets = [FOR_TWO | {"preset": preset} for preset in ("president", "daifugo")]
    for round_ in range(10):
        for game in presets:
            pool.join(f"{game['preset']} {round_}", game, pool=f"{pool.name} {round_}")
        errors = at_once(pool, f"eve {round_}", *(pool.request(game, pool=f"{pool.name} {round_}") for game in presets))
        assert [error.reason for error in errors if error] == ["ALREADY_PLAYING"]
        assert len(pool.games_of(f"eve {round_}")) == 1


def test_asking_elsewhere_moves_a_person_who_waits(pool):
    pool.join("bo")
    left = pool.join("ada")
    game_id, _ = pool.seat("ada", FOR_TWO)
    assert (pool.games_of("ada"), pool.people_at(left.game.game_id)) == ([game_id], ["bo"])
    ended = refusal(pool.replica.call, "GetGame", left.credential.token, game_id=left.game.game_id)
    assert ended.reason == "BAD_CREDENTIAL"
    assert pool.seat("cy") == (left.game.game_id, 2)


def test_a_move_that_is_refused_costs_no_seat(pool):
    game_id, _ = pool.seat("ada")
    party = pool.join("bo", party_size=2)
    assert refusal(pool.join_party, "ada", party, invite_code="WRONG").reason == "BAD_CREDENTIAL"
    while not error_of(pool.call, "CreateGame", "ada", players=[OPEN] * 3):
        pass
    assert refusal(pool.join, "ada", FOR_TWO).reason == "RATE_LIMITED"
    assert pool.people_at(game_id) == ["ada"]


def test_a_person_in_play_gets_that_game_or_its_id_until_they_leave(pool):
    game_id, player = pool.seat("ada", FOR_TWO)
    pool.join("bo", FOR_TWO)
    assert pool.seat("ada", FOR_TWO) == (game_id, player)
    body = {"name": "Ada", "pool": pool.name}
    error = pool.replica.rest.http.post("/v1/games:quickJoin", json=body, headers=bearer(pool.token("ada"))).json()
    assert error["error"]["status"] == "FAILED_PRECONDITION"
    (info,) = error["error"]["details"]
    assert (info["reason"], info["metadata"]) == ("ALREADY_PLAYING", {"game_id": game_id})
    assert refusal(pool.join_party, "ada", pool.join("cy", party_size=2)).reason == "ALREADY_PLAYING"
    pool.call("LeaveGame", "ada", game_id=game_id)
    assert pool.seat("ada", FOR_TWO)[0] != game_id


@pytest.mark.parametrize("slow", [{"turn_timeout": timedelta(0)}, *({name: timedelta(seconds=301)} for name in SLOW)])
def test_a_slow_match_is_played_beside_a_live_one(pool, slow):
    games = [pool.seat("ada", FOR_TWO)[0], pool.seat("ada", FOR_TWO | slow)[0]]
    assert sorted(pool.games_of("ada")) == sorted(games)


def test_a_keys_pools_count_apart(pool):
    asked = [({}, "north"), ({}, "south"), (FOR_TWO, "south")]
    games = [pool.seat(KEY, game, pool=pool.name + name, external_id=pool.user("kim"))[0] for game, name in asked]
    assert sorted(pool.games_of("kim")) == sorted([games[0], games[2]])


def test_a_cancel_frees_the_seat_or_changes_nothing(pool):
    game_id, _ = pool.seat("ada", FOR_TWO)
    pool.call("LeaveGame", "ada", game_id=game_id, only_if_waiting=True)
    assert (pool.games_of("ada"), pool.view(game_id).end_reason) == ([], pb.END_REASON_ABANDONED)

    game_id, _ = pool.seat("ada", FOR_TWO | {"bot_delay": timedelta(minutes=1)})
    pool.join("bo", FOR_TWO | {"bot_delay": timedelta(minutes=1)})
    before = pool.view(game_id)
    assert (
        refusal(pool.call, "LeaveGame", "ada", game_id=game_id, only_if_waiting=True).reason == "GAME_ALREADY_STARTED"
    )
    assert pool.view(game_id) == before


def test_a_closed_stream_loses_the_seat_only_in_a_live_match_that_takes_strangers(pool):
    clients = {"grpc": pool.replica.rpc, "sse": pool.other.rest, "websocket": pool.replica.websocket}
    game_id, _ = pool.seat("never watches", large := {"players": [OPEN] * 8})
    slow, party = pool.seat("slow", SLOW)[0], pool.join("leader", party_size=2).game.game_id

    def watch(stack, client, who, game_id):
        updates = stack.enter_context(client.watch(pool.token(who), game_id=game_id, include_signals=True))
        player = next(updates).game.you.player
        assert any(player in update.presence.connected for update in updates)

    with ExitStack() as kept:
        with ExitStack() as closed:
            for who, client in (clients | {"has two": pool.replica.rpc}).items():
                pool.join(who, large)
                watch(closed, client, who, game_id)
            watch(kept, pool.other.rpc, "has two", game_id)
            watch(closed, pool.replica.rpc, "slow", slow)
            watch(closed, pool.replica.rpc, "leader", party)
        wait_until(lambda: len(pool.people_at(game_id)) <= 2, timeout=20)
        assert pool.seat("next", large) == (game_id, 2)
        assert pool.people_at(game_id) == ["never watches", "next", "has two"]
    assert (pool.people_at(slow), pool.people_at(party)) == (["slow"], ["leader"])


def test_a_player_who_is_not_connected_is_away_after_one_missed_turn(pool):
    hasty = {"players": [OPEN] * 3, "turn_timeout": timedelta(milliseconds=300), "deal_pause": timedelta(0)}
    game_id, _ = pool.seat("ada", hasty)
    with pool.replica.rpc.watch(pool.token("ada"), game_id=game_id) as updates:
        next(updates)
        for who in ("bo", "cy"):
            pool.join(who, hasty)
        missed, away = set(), set()
        for event in (event for update in updates for event in update.events):
            away |= {event.seat_changed.player} if event.seat_changed.away else set()
            missed |= {event.passed.player, event.cards_played.play.player} - {0}
            if len(missed) == 3:
                break
    assert away == {2, 3}


def test_a_party_takes_no_strangers_and_has_no_countdown_until_it_is_whole(pool):
    party = pool.join("ada", party_size=2)
    game_id = party.game.game_id
    assert (party.game.party_size, party.game.HasField("start_time")) == (2, False)
    assert pool.join("ada", party_size=2).invite_code == party.invite_code != ""
    elsewhere, _ = pool.seat("bo")
    assert elsewhere != game_id

    whole = pool.join_party("bo", party).game
    assert (whole.party_size, whole.HasField("start_time"), pool.games_of("bo")) == (0, True, [game_id])
    assert refusal(pool.join_party, "eve", party).reason == "BAD_CREDENTIAL"
    assert [pool.seat("cy"), pool.seat("di")] == [(game_id, 3), (game_id, 4)]
    assert pool.view(game_id).status == pb.GAME_STATUS_PLAYING


def test_someone_who_waits_alone_can_open_a_party(pool):
    alone, _ = pool.seat("ada")
    assert [pool.join("ada", party_size=2).game.game_id] == pool.games_of("ada") != [alone]


def test_a_repeat_of_a_join_to_a_party_that_was_left_moves_nobody(pool):
    party, used = pool.join("ada", {"players": [OPEN] * 6}, party_size=3), request_id()
    pool.join_party("bo", party, request_id=used)
    game_id, _ = pool.seat("bo")
    assert refusal(pool.join_party, "bo", party, request_id=used).reason == "BAD_CREDENTIAL"
    assert pool.games_of("bo") == [game_id]
