"""Who is never seated with whom: people who avoid each other, and too many from one address."""

from contextlib import closing

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING
from tests.service.matching.pools import LIVE, Pool
from tests.support.api import Grpc, refusal
from tests.support.tables import OPEN


@pytest.fixture
def pool(service, provider):
    return Pool(service, provider, LIVE)


def person_id(pool, who):
    return pool.call("CreateGame", who, players=[{"name": "Ada"}, OPEN, OPEN]).game.players[0].person_id


def test_one_address_gets_half_of_each_table_and_strangers_meet_there(pool):
    def seat(address):
        with closing(Grpc(pool.replica, address)) as client:
            return client.call("QuickJoin", **pool.request()).game.game_id

    tables = [seat("203.0.113.66") for _ in range(6)]
    assert tables[::2] == tables[1::2]
    assert len(set(tables)) == 3
    assert [seat("203.0.113.7"), pool.seat("ada")[0]] == [tables[0]] * 2
    assert pool.view(tables[0]).status == GAME_STATUS_PLAYING


def test_a_party_cannot_bring_a_third_seat_to_one_address(pool):
    with closing(Grpc(pool.replica, "203.0.113.67")) as client:
        party = client.call("QuickJoin", **pool.request(party_size=2))
        client.call("JoinGame", game_id=party.game.game_id, invite_code=party.invite_code, name="Bo")
        assert client.call("QuickJoin", **pool.request()).game.game_id != party.game.game_id


@pytest.mark.parametrize("first", ["ada", "eve"])
def test_people_do_not_meet_if_either_avoids_the_other(pool, first):
    # As an app may keep them: with a bot's empty id, a repeat, stray spaces and an id that is nobody's.
    avoid = {"ada": ["", "nobody", *[f" {person_id(pool, 'eve')}\n"] * 2], "eve": []}
    tables = {who: pool.seat(who, avoid=avoid[who])[0] for who in sorted(avoid, key=lambda who: who != first)}
    assert tables["ada"] != tables["eve"]
    assert pool.seat("bo") == (tables[first], 2)


def test_the_last_of_two_hundred_counts_and_only_while_its_sender_is_at_the_table(pool):
    game_id, _ = pool.seat("ada", avoid=[*(f"{number:016}" for number in range(199)), person_id(pool, "eve")])
    pool.join("bo")
    assert pool.seat("eve")[0] != game_id
    pool.call("LeaveGame", "eve", game_id=pool.games_of("eve")[0])
    pool.call("LeaveGame", "ada", game_id=game_id)
    assert pool.seat("eve") == (game_id, 1)


def test_a_list_that_is_sent_while_waiting_counts(pool):
    game_id, _ = pool.seat("ada")
    assert pool.seat("ada", avoid=[person_id(pool, "eve")]) == (game_id, 1)
    assert pool.seat("eve")[0] != game_id
    bo = pool.join("bo").game.players[1].person_id
    assert pool.seat("ada", avoid=[bo])[0] != game_id
    assert pool.people_at(game_id) == ["bo"]


def test_an_invite_code_does_not_seat_someone_who_is_avoided(pool):
    party = pool.join("ada", party_size=2, avoid=[person_id(pool, "eve")])
    assert refusal(pool.join_party, "eve", party).reason == "NOT_ALLOWED"


def test_a_caller_who_fits_none_of_the_first_eight_tables_opens_one(pool):
    eve = person_id(pool, "eve")
    tables = [pool.join(f"leader {number}", party_size=2, avoid=[eve] * (number < 8)) for number in range(9)]
    for number, party in enumerate(tables):
        pool.join_party(f"friend {number}", party)
    assert pool.seat("eve")[1] == 1
    assert pool.seat("bo") == (tables[0].game.game_id, 3)
