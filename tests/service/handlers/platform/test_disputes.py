"""What a record, the log and the lists tell a platform's support."""

import time
from datetime import timedelta

import pytest

from president.v1 import events_pb2
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import RANKED, entries, match, person
from tests.support.scopes import key
from tests.support.tables import AT_ONCE, OPEN, Table, play, request_id

SECOND = timedelta(seconds=1)


def record_of(table, token=KEY, **options):
    options = options or {"include_unfinished_deal": True, "include_external_ids": True}
    return table.call("ExportGame", token, **options).record


def incidents(record):
    return [
        (
            each.paused if each.HasField("paused") else events_pb2.SeatChange.Name(each.seat_change)[12:],
            each.player,
            each.deal_number,
            each.key,
        )
        for each in record.incidents
    ]


def test_an_export_tells_a_timeout_with_a_stream_open_from_one_without(ranked):
    table = match(ranked, hold=True, turn_timeout=SECOND, deal_pause=AT_ONCE, **RANKED)
    with table.watch(1, include_signals=True, timeout=20) as updates:
        next(update for update in updates if 1 in update.presence.connected)
        table.call("StartGame", KEY)
        next(update for update in updates for event in update.events if event.turn_started.turn.number == 3)
        table.move(3, play("5C"), turn=3)
        table.call("EndGame", KEY)
    moves = record_of(table).unfinished_deal.moves[:3]
    assert [(move.automatic, move.connected if move.HasField("connected") else None) for move in moves] == [
        (True, True),
        (True, False),
        (False, None),
    ]


def test_an_export_and_the_log_show_a_keys_takeover_of_a_seat(ranked_server, ranked):
    table = match(ranked)
    table.call("SetPaused", key("manage"), paused=True)
    taken = table.call("IssueCredential", key("cards"), player=1).credential.token
    table.call("SetPaused", table.host, paused=False)
    table.move(taken, play("3C"))
    table.call("IssueCredential", 2, revoke_old=True)
    table.call("EndGame", KEY)

    record = record_of(table)
    assert incidents(record) == [
        (True, 0, 1, "manage"),
        ("CREDENTIAL_ISSUED_BY_HOST", 1, 1, "cards"),
        (False, 0, 1, ""),
        ("CREDENTIAL_RENEWED", 2, 1, ""),
    ]
    assert record.incidents[1].time.ToDatetime() <= record.unfinished_deal.moves[0].time.ToDatetime()
    (line,) = ranked_server.logged("changed_by_authority", game_id=table.id, method="IssueCredential")
    assert (line["key"], line["player"]) == ("cards", 1)
    assert key("cards") not in ranked_server.output()


def test_a_players_export_shows_what_a_key_did_but_not_its_name(ranked):
    table = Table(ranked, key=KEY, players=[person(name) for name in "ABC"])
    table.call("IssueCredential", key("cards"), player=1)
    (incident,) = table.call("ExportGame", 2).record.incidents
    assert (incident.player, incident.by_key, incident.key) == (1, True, "")


@pytest.mark.parametrize("deal_number", [0, 1])
def test_a_key_that_fetches_a_credential_by_seating_someone_again_shows_too(ranked_server, ranked, deal_number):
    ada = person("Ada")
    table = Table(ranked, key=KEY, players=[OPEN, ada, person("Bo"), person("Cy")])
    steps = [lambda: table.call("JoinGame", key("cards"), **ada), lambda: table.call("StartGame", KEY)]
    for step in steps[:: -1 if deal_number else 1]:
        step()
    record = record_of(table, include_external_ids=True)
    assert incidents(record) == [("CREDENTIAL_SHOWN", 1, deal_number, "cards")]
    assert ranked_server.logged("credential_shown", game_id=table.id, key="cards")


@pytest.mark.parametrize(
    ("method", "scope", "fields", "line"),
    [("SetBanned", "manage", {"banned": True}, "player_banned"), ("ForgetPlayer", "erase", {}, "player_forgotten")],
)
def test_a_ban_or_an_erasure_names_its_key(ranked_server, ranked, method, scope, fields, line):
    table, before = match(ranked), len(ranked_server.logged(line, key=scope))
    ranked.call(method, key(scope), external_id=table.ids[2], **fields)
    assert incidents(record_of(table, include_external_ids=True)) == [("REMOVED", 2, 1, scope)]
    assert len(ranked_server.logged(line, key=scope)) == before + 1


def test_streams_are_logged_with_their_seat_only_if_asked(ranked_server, ranked, app_server, app):
    for api in (app, ranked):
        table = match(api)
        with table.watch(2) as updates:
            next(updates)
            assert not ranked_server.logged("stream_closed", game_id=table.id)
    wait_until(lambda: ranked_server.logged("stream_closed", game_id=table.id, player=2))
    assert len(ranked_server.logged("stream_opened", game_id=table.id, player=2)) == 1
    assert not app_server.logged("stream_opened")


def test_idle_for_finds_the_games_that_have_had_no_event(ranked):
    labels = {"club": request_id()}
    stuck, busy = (match(ranked, labels=labels) for _ in range(2))

    def idle(seconds):
        page = ranked.call("ListGames", key("read"), label=f"club={labels['club']}", idle_for=seconds * SECOND)
        return {game.game_id for game in page.games}

    time.sleep(1.5)
    moved = busy.move(1, play("3C"))
    assert idle(1.5) == {stuck.id}
    assert (idle(0), idle(3600)) == ({stuck.id, busy.id}, set())
    assert moved.update_time == busy.events(KEY)[-1].time
    assert "idle_for" in refusal(idle, -1).message


def test_the_note_of_end_game_reaches_the_feed_and_no_player(ranked):
    table, note = match(ranked), "Ticket 17: väärä pöytä <b>"
    assert "note" in refusal(table.call, "EndGame", KEY, note="x" * 501).message
    table.call("EndGame", key("manage"), note=note)
    assert [entry.note for entry in entries(table)] == ["", "", note]
    assert "Ticket" not in str(table.events(1))
