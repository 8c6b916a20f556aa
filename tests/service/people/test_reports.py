"""A player reports another to the platform, once in a game."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from president.v1.game_pb2 import REPORT_REASON_OTHER, ReportReason
from tests.service.people.persons import notices, table_of
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, Table, people

REASON = ReportReason.values()[1]


def reports(table):
    return [(each.report.player, each.player) for each in notices(table, "PLAYER_REPORTED")]


def test_a_report_names_both_people_to_the_platform_and_nothing_to_the_table(here, someone):
    table = table_of(here.rpc, ada := someone(), bo := someone(), more=[BOT])
    before = table.view(2), table.events(KEY)
    table.call("ReportPlayer", ada.token, player=2, reason=REASON)
    table.call("ReportPlayer", 2, player=1)
    first, second = notices(table, "PLAYER_REPORTED")
    assert (first.player, first.external_id) == (2, bo.id)
    assert (first.report.player, first.report.external_id, first.report.reason) == (1, ada.id, REASON)
    assert (second.external_id, second.report.external_id, second.report.reason) == (ada.id, bo.id, REPORT_REASON_OTHER)
    assert first.sequence == second.sequence
    assert first.id != second.id
    assert (table.view(2), table.events(KEY)) == before
    lines = [json.loads(line) for line in here.output().splitlines() if "player_reported" in line and table.id in line]
    assert [line["player"] for line in lines] == [2, 1]
    assert bo.id not in here.output()


def test_a_pair_has_one_report_whatever_the_replica_the_reason_or_the_stay(here, there, user):
    table = table_of(here.rpc, ada := user(), bo := user(), user())
    with ThreadPoolExecutor(6) as pool:
        for call in [pool.submit(table.via(each.rpc).call, "ReportPlayer", 1, player=2) for each in [here, there] * 3]:
            call.result()
    for each in (ada, bo):
        table.call("LeaveGame", each.token), table.call("JoinGame", each.token)
        table.call("ReportPlayer", ada.token, player=2, reason=REASON)
    table.call("ReportPlayer", ada.token, player=3)
    assert reports(table) == [(1, 2), (1, 3)]


def test_leaving_or_the_end_of_the_game_escapes_no_report(api, user):
    table = table_of(api, user(), bo := user(), cy := user())
    table.call("LeaveGame", bo.token)
    table.call("ReportPlayer", 1, player=2)
    table.call("EndGame", KEY)
    table.call("ReportPlayer", 1, player=3)
    assert [each.external_id for each in notices(table, "PLAYER_REPORTED")] == [bo.id, cy.id]


def test_a_report_in_the_lobby_is_not_made_again_under_new_numbers(api):
    table = Table(api, players=[OPEN, *people(3)])
    table.call("ReportPlayer", 2, player=3)
    table.call("StartGame", table.host)
    table.call("ReportPlayer", 2, player=2)
    assert reports(table) == [(2, 3)]


@pytest.mark.parametrize(
    ("sender", "fields", "reason", "cause"),
    [
        (1, {"player": 1}, "MALFORMED_REQUEST", "yourself"),
        (1, {"player": 3}, "NOT_A_PERSON", "bot"),
        (1, {"player": 4}, "NOT_A_PERSON", "no person"),
        (1, {}, "MALFORMED_REQUEST", "player must be a seat from 1 to 4"),
        (1, {"player": 5}, "MALFORMED_REQUEST", "player must be a seat from 1 to 4"),
        (1, {"player": 2, "reason": 99}, "MALFORMED_REQUEST", "reason"),
        (1, {"player": 2, "request_id": "short"}, "MALFORMED_REQUEST", "request_id"),
        ("", {"player": 2}, "NOT_ALLOWED", "only a player"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(api, sender, fields, reason, cause):
    table = Table(api, players=[*people(2), BOT, OPEN])
    error = refusal(table.call, "ReportPlayer", sender, **fields)
    assert (error.reason, cause in error.message, reports(table)) == (reason, True, [])
