"""A banned person has no seat in a game that is not over, whatever races the ban."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from president_service.store.keys import Keys
from tests.service.people.persons import SLOW_BOTS, Person, ban, forget, names, rematch_of, table_of
from tests.support.api import error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.stores import COMMIT
from tests.support.tables import BOT, OPEN, Table, people, request_id


def seats_of(api, person):
    """In games that are not over."""
    return [game for game in api.call("ListMyGames", person.token).games if not game.end_reason]


def test_a_ban_gives_their_seats_to_bots_and_leaves_finished_games_alone(api, there, user, someone):
    ada, bo = user(), someone()
    lobby, playing, ended = (table_of(api, ada, bo, more=more) for more in ([OPEN], [BOT], [BOT]))
    promised = table_of(api, ada, more=[BOT, BOT], allow_late_join=True)
    promised.join(token=bo.token)
    ended.call("EndGame", KEY)
    before = ended.view(bo.token)
    ban(there.rest, bo)
    for table in (lobby, playing, promised):
        assert (names(table)[1], refusal(table.view, 2).reason) == ("Bot 2", "BAD_CREDENTIAL")
    assert not promised.view().players[1].HasField("newcomer")
    assert list(api.call("ListMyGames", bo.token).games) == [before]


def test_every_way_to_a_seat_is_closed_until_the_ban_is_lifted(api, there, user, someone):
    bo = someone()
    lobby, left, ended = (
        table_of(api, user(), more=[OPEN] * 3),
        *(table_of(api, user(), bo, more=[BOT]) for _ in range(2)),
    )
    left.call("LeaveGame", bo.token)
    ended.call("EndGame", KEY)
    named = {"name": "Bo", "external_id": bo.id}
    ways_in = [
        lambda: table_of(api, bo, more=[BOT, BOT]),
        lambda: Table(api, key=bo.token, players=[OPEN] * 3),
        lambda: Table(api, key=KEY, players=[named, OPEN, OPEN]),
        lambda: lobby.join(token=bo.token),
        lambda: lobby.join(token=KEY, **named),
        lambda: left.call("JoinGame", bo.token),
        lambda: api.call("QuickJoin", bo.token, name="Bo", pool=request_id()),
        lambda: api.call("QuickJoin", KEY, pool=request_id(), **named),
        lambda: ended.call("Rematch", bo.token),
        lambda: ended.call("Rematch", 2),
    ]
    ban(there.rpc, bo)
    errors = [refusal(way) for way in ways_in]
    assert {(error.code, error.reason) for error in errors} == {("PERMISSION_DENIED", "BANNED")}
    assert [bo.id in error.message for error in errors[1:3]] == [False, True]
    assert (seats_of(api, bo), ended.view().next_game_id) == ([], "")
    ban(there.rpc, bo, banned=False)
    assert [error_of(way) for way in ways_in] == [None] * len(ways_in)


@pytest.mark.parametrize("kind", ["REMATCH_AT_ONCE", "REMATCH_BY_CONSENT"])
@pytest.mark.parametrize("is_offered_first", [False, True])
@pytest.mark.parametrize(("act", "reason"), [(ban, "BANNED"), (forget, "BAD_CREDENTIAL")])
def test_a_rematch_goes_on_without_a_banned_or_erased_player(api, user, kind, is_offered_first, act, reason):
    table = table_of(api, user(), bo := user(), more=[BOT], rematch=kind)
    table.call("EndGame", KEY)
    if is_offered_first:
        table.call("Rematch", 1)
    act(api, bo)
    rematch = rematch_of(table, 1)
    assert refusal(table.call, "Rematch", 2).reason == reason
    assert (names(rematch), rematch.view(1).deal_number) == (["P1", "Bot 2", "Bot 3"], 1)


def test_a_ban_ends_at_its_time_unless_a_later_one_has_none(api, user):
    ada, bo, until = user(), user(), datetime.now(UTC) + timedelta(seconds=1.5)
    for each in (ada, bo):
        ban(api, each, until=until)
    ban(api, bo)
    wait_until(lambda: not error_of(table_of, api, ada, more=[OPEN, OPEN]), interval=0.1)
    assert datetime.now(UTC) >= until - timedelta(milliseconds=1)
    assert refusal(table_of, api, bo, more=[OPEN, OPEN]).reason == "BANNED"


def test_banning_an_unknown_id_or_twice_or_lifting_no_ban_succeeds(api):
    nobody = Person("", f"{{a}} *\n{request_id()}")
    for banned in (False, True, True, False, False):
        ban(api, nobody, banned=banned)
        error = error_of(Table, api, key=KEY, players=[{"name": "Ada", "external_id": nobody.id}, *people(2)])
        assert (error and error.reason) == ("BANNED" if banned else None)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"external_id": ""}, "external_id"),
        ({"external_id": "x" * 256}, "external_id"),
        ({"until": {"seconds": 1}}, "until"),
        ({"until": {}}, "until"),
        ({"until": {"seconds": 2**62}}, "until"),
        ({"until": {"seconds": 2**33}, "banned": False}, "until"),
    ],
)
def test_a_bad_ban_is_refused_with_its_field(api, fields, field):
    error = refusal(api.call, "SetBanned", KEY, **{"external_id": "someone", "banned": True} | fields)
    assert (error.reason, error.message.split()[0]) == ("MALFORMED_REQUEST", field)


def seating_calls(near, far, user):
    """For each way to a seat, a new person, and a call to the far replica whose commit would seat them."""

    def rematch(bo):
        table = table_of(near.rpc, user(), bo, more=[BOT])
        table.call("EndGame", KEY)
        return lambda: table.via(far.rpc).call("Rematch", 1)

    def join(bo):
        table = table_of(near.rpc, user(), more=[OPEN, OPEN]).via(far.rpc)
        return lambda: table.join("Bo", token=bo.token)

    def create(bo):
        return lambda: Table(far.rpc, key=bo.token, players=[{"name": "Bo"}, BOT, BOT], bot_delay=SLOW_BOTS)

    def quick_join(bo):
        return lambda: far.call("QuickJoin", bo.token, name="Bo", pool=request_id())

    return {way.__name__: (bo := user(), way(bo)) for way in (join, rematch, create, quick_join)}


def test_a_ban_waits_for_a_commit_that_is_on_its_way_and_then_clears_the_seat(near_and_far, store, proxy, user):
    near, far = near_and_far()
    for way, (bo, call) in seating_calls(near, far, user).items():
        proxy.requests_to_hold.add(COMMIT)
        with ThreadPoolExecutor() as pool:
            seating = pool.submit(call)
            held = wait_until(lambda: proxy.held).pop()
            banning = pool.submit(ban, near.rpc, bo)
            wait_until(lambda: store.send("EXISTS", Keys("president").person(bo.id, "ban")))  # noqa: B023
            time.sleep(0.1)
            assert not banning.done(), way
            held.set()
            banning.result()
            assert seats_of(near.rpc, bo) == [], way
            seating.result()


def test_a_commit_that_outlasts_its_lease_is_undone_by_its_own_replica(near_and_far, proxy, user):
    near, far = near_and_far(claim_lease_ms=200)
    for way, (bo, call) in seating_calls(near, far, user).items():
        proxy.requests_to_hold.add(COMMIT)
        with ThreadPoolExecutor() as pool:
            seating = pool.submit(error_of, call)
            held = wait_until(lambda: proxy.held).pop()
            ban(near.rpc, bo)
            held.set()
            seating.result()
        assert seats_of(near.rpc, bo) == [], way


@pytest.mark.parametrize("way", ["join", "rematch"])
def test_a_replica_that_dies_while_it_seats_them_only_delays_the_ban(near_and_far, proxy, user, way):
    near, far = near_and_far(claim_lease_ms=1000)
    bo, call = seating_calls(near, far, user)[way]
    proxy.requests_to_hang.add(COMMIT)
    with ThreadPoolExecutor() as pool:
        seating = pool.submit(error_of, call)
        wait_until(lambda: seats_of(near.rpc, bo))
        far.kill()
        assert seating.result().code == "UNAVAILABLE"
    ban(near.rpc, bo)
    assert seats_of(near.rpc, bo) == []


def test_a_repeat_finishes_a_ban_that_a_killed_replica_began(near_and_far, proxy, user):
    (near, far), bo = near_and_far(), user()
    for _ in range(3):
        table_of(near.rpc, user(), bo, more=[BOT])
    proxy.requests_to_hang.add(COMMIT)
    with ThreadPoolExecutor() as pool:
        banning = pool.submit(error_of, ban, far.rpc, bo)
        wait_until(lambda: len(seats_of(near.rpc, bo)) == 2)
        far.kill()
        assert banning.result().code == "UNAVAILABLE"
    assert refusal(table_of, near.rpc, bo, more=[BOT, BOT]).reason == "BANNED"
    ban(near.rpc, bo)
    assert seats_of(near.rpc, bo) == []


def test_whenever_a_ban_comes_during_a_call_it_leaves_no_seat(near_and_far, proxy, user):
    near, far = near_and_far()
    proxy.latency = 0.01
    for delay in (0, 0.015, 0.03, 0.05, 0.08):
        for way, (bo, call) in seating_calls(near, far, user).items():
            with ThreadPoolExecutor() as pool:
                seating = pool.submit(error_of, call)
                time.sleep(delay)
                ban(near.rpc, bo)
                assert seats_of(near.rpc, bo) == [], way
                error = seating.result()
            assert error is None or error.reason == "BANNED", way
            assert seats_of(near.rpc, bo) == [], way
