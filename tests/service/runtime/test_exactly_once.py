from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from president.v1.game_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_PLAYING
from president_client import PresidentError
from tests.support.api import refusal
from tests.support.replicas import Replica
from tests.support.tables import BOT, OPEN, PASS, SHORT_HANDS, Table, people, play, request_id
from tests.support.tools import ROOT


def race(count, attempt):
    def outcome(number):
        try:
            return attempt(number)
        except PresidentError as refused:
            return refused.reason

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(outcome, range(count)))


def count_of(kind, table):
    return sum(event.HasField(kind) for event in table.events())


def test_a_hundred_racing_joins_for_four_seats_admit_four(api):
    table = Table(api, players=[OPEN] * 4)
    outcomes = race(100, lambda number: table.join(f"Racer {number}").credential.player)
    assert Counter(outcomes) == {1: 1, 2: 1, 3: 1, 4: 1, "GAME_FULL": 96}
    assert [player.name for player in table.view().players] == [f"Racer {outcomes.index(n)}" for n in (1, 2, 3, 4)]
    assert table.view().status == GAME_STATUS_PLAYING


def test_a_move_sent_many_times_at_once_is_made_once(any_api):
    table = Table(any_api, *SHORT_HANDS)
    assert race(20, lambda _: table.move(1, play("3C"), turn=1).turn.number) == [2] * 20
    assert count_of("cards_played", table) == 1


def test_of_different_moves_for_one_turn_one_is_made(any_api):
    table = Table(any_api, *SHORT_HANDS)
    outcomes = race(3, lambda number: table.move(1, play(SHORT_HANDS[0].split()[number]), turn=1).turn.number)
    assert Counter(outcomes) == {2: 1, "STALE_TURN": 2}


def test_a_repeat_may_spell_its_cards_differently_and_come_late(any_api):
    table = Table(any_api, "3C 10H 10S", "4C 5C", "6C 7C")
    table.move(1, play("10H 10S"))
    now = table.move(2, PASS)
    assert table.move(1, play("ts ♥10"), turn=1).sequence == now.sequence


def test_the_move_that_ended_the_game_can_be_repeated(any_api):
    table = Table(any_api, "3C", "4C", "5C")
    table.move(1, play("3C"))
    ended = table.move(2, play("4C"))
    assert ended.status == GAME_STATUS_FINISHED
    assert table.move(2, play("4C"), turn=2) == ended
    assert refusal(table.move, 3, PASS, turn=3).reason == "GAME_NOT_PLAYING"


def test_a_wrong_turn_number_is_judged_before_whose_turn_it_is(any_api):
    table = Table(any_api, *SHORT_HANDS)
    stale = refusal(table.move, 2, PASS, turn=7)
    assert (stale.code, stale.reason) == ("ABORTED", "STALE_TURN")
    assert refusal(table.move, 2, PASS, turn=1).reason == "NOT_YOUR_TURN"


def test_a_create_sent_many_times_makes_one_game_with_the_same_secrets(rest, rpc):
    request = {"players": [*people(2), OPEN], "request_id": request_id(), "labels": dict.fromkeys("abcdef", "x")}
    answers = race(20, lambda number: (rest, rpc)[number % 2].call("CreateGame", **request))
    assert answers == [answers[0]] * 20
    assert len(answers[0].credentials) == 2


def test_a_repeated_join_gets_the_same_seat_and_the_current_view(api):
    table, once = Table(api, players=[OPEN, OPEN, BOT]), request_id()
    first = table.join("Ada", request_id=once)
    table.join("Bo")
    again = table.join("Ada", request_id=once)
    assert again.credential == first.credential
    assert (again.game.status, again.game.you.player) == (GAME_STATUS_PLAYING, 1)


def test_a_request_id_cannot_be_used_for_another_request(api):
    once = request_id()
    table = Table(api, players=[*people(2), OPEN, OPEN], request_id=once)
    assert refusal(Table, api, players=people(3), request_id=once).reason == "REQUEST_ID_REUSED"
    assert refusal(table.join, request_id=once).reason == "REQUEST_ID_REUSED"
    table.call("LeaveGame", 1, request_id=(once := request_id()))
    assert refusal(table.call, "LeaveGame", 2, request_id=once).reason == "REQUEST_ID_REUSED"


def test_each_change_can_be_repeated(api):
    table = Table(api, players=[*people(3), OPEN, OPEN])
    for method, token, fields in [
        ("SeatBot", table.host, {}),
        ("LeaveGame", 1, {}),
        ("IssueCredential", 2, {"revoke_old": True}),
        ("SetAutoplay", 3, {"enabled": True}),
        ("EndGame", table.host, {}),
    ]:
        once = request_id()
        first = table.call(method, token, request_id=once, **fields)
        sequence = table.view().sequence
        assert table.call(method, token, request_id=once, **fields) == first
        assert table.view().sequence == sequence


def test_a_repeat_never_revives_a_revoked_credential(api):
    create = {"players": [*people(1), OPEN, OPEN], "request_id": request_id()}
    table, once = Table(api, **create), request_id()
    table.join(request_id=once)
    for player in (1, 2):
        table.call("IssueCredential", table.host, player=player)
    assert refusal(table.join, request_id=once).reason == "BAD_CREDENTIAL"
    assert refusal(Table(api, **create).view, 1).reason == "BAD_CREDENTIAL"


def test_a_creation_is_repeated_after_its_preset_was_removed(start, store):
    presets = ROOT / "tests/release/presets.toml"
    before, after = (start(Replica, "--redis-url", store.url, *flags) for flags in (("--presets", presets), ()))
    request = {"preset": "club", "request_id": request_id()}
    assert before.create(**request).created == after.create(**request).created
    assert refusal(after.create, preset="club").reason == "UNKNOWN_PRESET"
