"""QuickJoin: who meets whom, and that nobody is seated twice."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_CREATED
from president_service import limits
from president_service.limits.accounts import person_payer
from president_service.store.keys import shard_of
from tests.service.matching.pools import FOR_TWO, KEYS, Pool
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, SHORT_HANDS, request_id, script


@pytest.fixture
def pool(service, provider):
    return Pool(service, provider)


def test_the_defaults(pool):
    joined = pool.call("QuickJoin", "ada", name="Ada", metadata={"avatar": "owl"}, pool=pool.name)
    game = joined.game
    assert [player.kind for player in game.players] == [pb.PLAYER_KIND_PERSON, *[pb.PLAYER_KIND_OPEN] * 3]
    assert (game.players[0].name, game.players[0].metadata) == ("Ada", {"avatar": "owl"})
    assert (game.start_after.seconds, game.turn_timeout.seconds) == (10, 30)
    assert game.start_time.ToMilliseconds() - game.create_time.ToMilliseconds() == 10_000
    assert (game.rematch, game.end_when_abandoned) == (pb.REMATCH_BY_CONSENT, True)
    assert game.fill_with == pb.BOT_LEVEL_HEURISTIC
    assert pool.replica.call("GetGame", joined.credential.token, game_id=game.game_id).game.you.player == 1


def test_each_default_can_be_overridden(pool):
    asked = {"turn_timeout": timedelta(0), "rematch": "REMATCH_OFF", "end_when_abandoned": False}
    game = pool.join("ada", asked | {"players": [BOT, OPEN, OPEN]}).game
    assert [player.kind for player in game.players] == [pb.PLAYER_KIND_BOT, pb.PLAYER_KIND_PERSON, pb.PLAYER_KIND_OPEN]
    assert (game.HasField("turn_timeout"), game.rematch, game.end_when_abandoned) == (False, pb.REMATCH_OFF, False)
    assert game.start_after.seconds == 3600


def test_requests_that_mean_the_same_meet_and_a_full_table_starts(pool):
    first = pool.join("ada").game
    same = [
        {"players": [OPEN] * 4, "deal_count": 3, "fill_with": "BOT_LEVEL_HEURISTIC", "request_id": request_id()},
        {"preset": first.preset.upper(), "rules": first.rules, "bot_delay": first.bot_delay, "allow_signals": True},
        {"rematch": "REMATCH_BY_CONSENT", "end_when_abandoned": True, "allow_spectators": True},
    ]
    seats = [pool.seat(f"user {index}", game, name=f"P{index}") for index, game in enumerate(same)]
    assert seats == [(first.game_id, player) for player in (2, 3, 4)]
    assert pool.view(first.game_id).status == pb.GAME_STATUS_PLAYING
    game_id, player = pool.seat("eve")
    assert (game_id == first.game_id, player) == (False, 1)


def test_requests_that_differ_do_not_meet(pool):
    games = [
        *({}, {"players": [OPEN] * 5}, {"players": [OPEN] * 3 + [BOT]}, {"deal_count": 1}, {"auto_pass": True}),
        *({"preset": "Presidentin koira"}, {"rules": {"runs": True}}, {"start_after": timedelta(hours=2)}),
    ]
    seats = [pool.seat(f"user {index}", game) for index, game in enumerate(games)]
    seats += [pool.seat("eve", pool=pool.name + ending) for ending in (" ", "}{1}:*\n")]
    assert len({game_id for game_id, _ in seats}) == len(seats)


def test_calls_with_a_key_meet_only_each_other_and_users_meet_anonymous_callers(pool):
    alike = {"allow_spectators": True, "allow_signals": True}
    (keyed, _), (other, _) = pool.seat(KEY, alike, external_id="kim"), pool.seat("ada", alike)
    assert keyed != other
    assert [pool.seat(KEY, alike) for _ in range(2)] == [(keyed, 2), (keyed, 3)]
    assert pool.seat(KEY, alike, external_id="kim") == (keyed, 1)
    assert [pool.seat("", alike) for _ in range(2)] == [(other, 2), (other, 3)]
    assert [player.external_id for player in pool.view(keyed).players] == ["kim", "", "", ""]


def test_nobody_is_its_host_and_no_code_joins_it(pool):
    game_id, _ = pool.seat("ada")
    assert not pool.view(game_id).invite_code
    for method in ("StartGame", "SeatBot", "EndGame"):
        assert refusal(pool.call, method, "ada", game_id=game_id).reason == "NOT_ALLOWED"
    # A hyphen is dropped from a typed code, which leaves one as empty as the game's.
    for code, reason in (("", "NOT_ALLOWED"), ("-", "BAD_CREDENTIAL")):
        assert refusal(pool.call, "JoinGame", "eve", game_id=game_id, name="Eve", invite_code=code).reason == reason
    assert game_id not in [game.game_id for game in pool.call("ListOpenGames", "eve").games]


@pytest.mark.parametrize("callers", [("ada", "bo"), ("", ""), (KEY, KEY)], ids=["users", "anonymous", "key"])
def test_a_retry_gives_the_same_seat_even_once_the_pool_has_moved_on(pool, callers):
    requests = [(who, request_id()) for who in callers]
    for_two = {"players": [OPEN, OPEN, BOT, BOT]}

    def credential(who, id_):
        joined = pool.join(who, for_two, request_id=id_)
        return joined.game.game_id, joined.credential

    first = credential(*requests[0])
    assert credential(*requests[0]) == first
    second = credential(*requests[1])
    assert (second[0], second[1].player) == (first[0], 2)
    assert pool.seat(callers[0], for_two)[0] != first[0]
    assert [credential(*request) for request in requests] == [first, second]


def test_a_waiting_users_second_call_gives_the_same_seat_and_so_does_its_retry_after_the_start(pool):
    seat, again = pool.seat("ada", FOR_TWO), request_id()
    before = pool.view(seat[0])
    assert pool.seat("ada", FOR_TWO, name="Another name") == pool.seat("ada", FOR_TWO, request_id=again) == seat
    assert pool.view(seat[0]) == before

    assert pool.join("bo", FOR_TWO).game.status == pb.GAME_STATUS_PLAYING
    assert pool.seat("ada", FOR_TWO)[0] != seat[0]
    assert pool.seat("ada", FOR_TWO, request_id=again) == seat


def test_copies_of_a_call_that_race_each_other_get_one_seat(pool):
    requests = [(f"user {index}", request_id()) for index in range(12)]
    with ThreadPoolExecutor(48) as threads:
        calls = [[threads.submit(pool.seat, who, request_id=id_) for _ in range(4)] for who, id_ in requests]
    seats = [{call.result() for call in copies} for copies in calls]
    assert [len(each) for each in seats] == [1] * 12
    assert len(set.union(*seats)) == 12
    assert len({game_id for ((game_id, _),) in seats}) == 3


def test_anothers_repeat_is_refused_and_takes_no_seat(pool):
    used = request_id()
    game_id, _ = pool.seat("ada", FOR_TWO, request_id=used)
    for status in (pb.GAME_STATUS_WAITING, pb.GAME_STATUS_PLAYING):
        assert pool.view(game_id).status == status
        for who, name in (("eve", "Ada"), ("", "Ada"), ("ada", "Another name")):
            assert refusal(pool.join, who, FOR_TWO, name=name, request_id=used).reason == "REQUEST_ID_REUSED"
        pool.join("bo", FOR_TWO)
    assert not pool.call("ListMyGames", "eve").games


def test_a_leavers_seat_is_filled_again_and_their_retry_does_not_seat_them(pool):
    used = request_id()
    game_id, _ = pool.seat("ada", request_id=used)
    pool.join("bo")
    pool.call("LeaveGame", "ada", game_id=game_id)
    assert refusal(pool.join, "ada", request_id=used).reason == "BAD_CREDENTIAL"
    assert [pool.seat("cy"), pool.seat("ada")] == [(game_id, 1), (game_id, 3)]


def test_coming_and_going_without_end_shuts_only_that_person_out_of_the_table(pool):
    game_id, _ = pool.seat(KEY)
    for _ in range(limits.PERSON_STAYS):
        joined = pool.join(KEY, external_id="eve")
        pool.replica.call("LeaveGame", joined.credential.token, game_id=game_id)
    assert pool.seat(KEY, external_id="eve")[0] != game_id
    assert pool.seat(KEY, external_id="bo") == (game_id, 2)


def test_a_lone_player_gets_bots(pool):
    hasty = {"start_after": timedelta(milliseconds=50), "fill_with": "BOT_LEVEL_RANDOM"}
    game_id, _ = pool.seat("ada", hasty)
    wait_until(lambda: pool.view(game_id).status == pb.GAME_STATUS_PLAYING)
    assert [player.bot for player in pool.view(game_id).players] == [0, *[pb.BOT_LEVEL_RANDOM] * 3]
    assert pool.seat("bo", hasty)[0] != game_id


@pytest.mark.parametrize("fate", ["deleted", "ended", "abandoned", "evicted", "damaged"])
def test_a_table_that_is_no_more_is_never_made_again(pool, fate):
    used = request_id()
    game_id, _ = pool.seat("ada", request_id=used)
    if fate == "damaged":
        pool.store.send("HSET", KEYS.game(game_id), "snapshot", b"\xff", "commit", "another")
    elif fate == "evicted":
        pool.store.send("DEL", KEYS.game(game_id), KEYS.log(game_id))
    elif fate == "abandoned":
        pool.call("LeaveGame", "ada", game_id=game_id)
    else:
        pool.call("DeleteGame" if fate == "deleted" else "EndGame", KEY, game_id=game_id)

    next_id, player = pool.seat("bo")
    assert (next_id == game_id, player) == (False, 1)
    if fate in ("deleted", "evicted", "damaged"):
        assert pool.seat("ada", request_id=used) == (next_id, 2)
    feed, cursor = [], ""
    while (page := pool.call("ReadFeed", KEY, page_size=1000, cursor=cursor)).entries:
        feed, cursor = [*feed, *page.entries], page.cursor
    assert [entry.game_id for entry in feed if entry.kind == FEED_ENTRY_KIND_GAME_CREATED].count(game_id) == 1


DAMAGE = [("SET", b"\xff\x00"), ("SET", ""), ("RPUSH", "a list"), ("ZADD", 1, "NOSUCHGAME"), ("HSET", "waiting", "x")]


@pytest.mark.parametrize("part", ["summaries", "with_room", "checks"])
@pytest.mark.parametrize("damage", [*DAMAGE, ("DEL",)], ids=str)
def test_strangers_still_meet_in_a_pool_with_a_damaged_key(pool, part, damage):
    game_id, _ = pool.seat("ada")
    key = pool.key(game_id, part)
    pool.store.send("DEL", key)
    pool.store.send(damage[0], key, *damage[1:])
    assert pool.seat("bo")[0] == pool.seat("cy")[0]
    assert pool.seat("ada") == (game_id, 1)


@pytest.mark.parametrize("summary", ["", "null", "[]", '{"seated": 7}'])
def test_a_table_whose_summary_is_damaged_comes_back_when_its_player_asks_again(pool, summary):
    game_id, _ = pool.seat("ada")
    pool.store.send("HSET", pool.key(game_id, "summaries"), game_id, summary)
    pool.seat("ada")
    assert pool.seat("bo") == (game_id, 2)


@pytest.mark.parametrize("damage", DAMAGE, ids=str)
def test_a_person_whose_ticket_and_request_are_damaged_is_seated_once(pool, damage):
    used = request_id()
    game_id, _ = pool.seat("ada", request_id=used)
    keys = pool.store.send("KEYS", KEYS.person(pool.user("ada"), "ticket:*"))
    keys += pool.store.send("KEYS", pool.key(game_id, "receipt:*"))
    assert len(keys) == 2
    for key in keys:
        pool.store.send("DEL", key)
        pool.store.send(damage[0], key, *damage[1:])
    assert pool.seat("ada", request_id=used) == (game_id, 1)


def test_one_callers_damaged_record_does_not_empty_the_pool(pool):
    game_id, _ = pool.seat("ada")
    pool.store.send("SET", KEYS.holder(person_payer(pool.user("eve"))), "damaged")
    assert refusal(pool.join, "eve").reason == "GAME_CORRUPT"
    assert pool.seat("bo") == (game_id, 2)


def test_one_pools_games_spread_over_the_shards_and_its_keys_all_expire(pool):
    games = [pool.seat(KEY, {"players": [OPEN, BOT, BOT]}, request_id=request_id())[0] for _ in range(32)]
    # They are expected on 25 of the 64.
    assert len(set(map(shard_of, games))) > 8
    keys = pool.store.send("KEYS", pool.key(games[-1], "*"))
    assert len(keys) == 32 + len(["summaries", "checks"])
    assert all(pool.store.send("TTL", key) > 0 for key in keys)


def test_only_a_new_table_counts_as_a_new_game_and_a_caller_at_that_limit_holds_nobody_up(pool):
    for _ in range(20):
        pool.call("CreateGame", "ada", players=[OPEN] * 3)
    assert refusal(pool.join, "ada").reason == "RATE_LIMITED"
    game_id, _ = pool.seat("bo")
    assert pool.seat("ada") == (game_id, 2)


@pytest.mark.parametrize(
    ("game", "fields", "reason", "cause"),
    [
        ({}, {"name": " "}, "MALFORMED_REQUEST", "name"),
        ({}, {"pool": "p" * 129}, "MALFORMED_REQUEST", "pool"),
        ({}, {"metadata": {"a": "x" * 1024}}, "MALFORMED_REQUEST", "metadata"),
        ({}, {"request_id": "short"}, "MALFORMED_REQUEST", "request_id"),
        ({}, {"external_id": "someone else"}, "NOT_ALLOWED", "external_id"),
        ({"labels": {"rated": "yes"}}, {}, "NOT_ALLOWED", "labels"),
        ({}, {"party_size": 3}, "MALFORMED_REQUEST", "party_size is 3, but may be at most 2"),
        ({}, {"party_size": -1}, "MALFORMED_REQUEST", "party_size"),
        ({"players": [OPEN, *[BOT] * 3]}, {"party_size": 2}, "MALFORMED_REQUEST", "at most 1"),
        ({}, {"avoid": ["x"] * 201}, "MALFORMED_REQUEST", "avoid has 201 entries, but may have at most 200"),
        ({}, {"avoid": ["Ada Lovelace"]}, "MALFORMED_REQUEST", "person_id"),
        ({}, {"queue": "ranked"}, "MALFORMED_REQUEST", "leave out `pool` and `game`"),
        ({"hold": True}, {}, "MALFORMED_REQUEST", "game.hold"),
        ({"listed": True}, {}, "MALFORMED_REQUEST", "game.listed"),
        ({"allow_late_join": True}, {}, "MALFORMED_REQUEST", "game.allow_late_join"),
        ({"scripted_deals": [script(*SHORT_HANDS)]}, {}, "MALFORMED_REQUEST", "game.scripted_deals"),
        ({"players": [{"name": "Bo"}, OPEN, OPEN]}, {}, "MALFORMED_REQUEST", "game.players"),
        ({"players": [BOT] * 3}, {}, "MALFORMED_REQUEST", "game.players"),
        ({"players": [OPEN]}, {}, "INVALID_PLAYER_COUNT", "not 1"),
        ({"preset": "Chess"}, {}, "UNKNOWN_PRESET", "Chess"),
        ({"start_after": timedelta(days=2)}, {}, "MALFORMED_REQUEST", "start_after"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(pool, game, fields, reason, cause):
    error = refusal(pool.join, "ada", game, **fields)
    assert (error.reason, cause in error.message) == (reason, True), error
    assert not pool.call("ListMyGames", "ada").games
