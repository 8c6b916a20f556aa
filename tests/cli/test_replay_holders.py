"""`president replay` on who played, and on games that were stopped."""

import re
import time
from copy import deepcopy
from datetime import timedelta

import pytest

from tests.cli.records import fault_in, paths_in, run, with_value
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import BOT, SHORT_HANDS, Table, people, play, script

NEWCOMER = "{0} [b]%s"


def export(table, key="", **params):
    host = {"Authorization": f"Bearer {key or table.host}"}
    return table.api.http.get(f"/v1/games/{table.id}:export", params=params, headers=host).json()["record"]


@pytest.fixture(scope="module")
def stopped(app_rest):
    """P3 moves and leaves, a bot moves, a key seats a newcomer who moves, P2 is removed, and the host ends the game."""
    hands = ("3C 7H KD 4D", "4C 8H AD 5D", "5C 10H 6D 6S")
    table = Table(app_rest, *hands, key=KEY, allow_spectators=True, auto_pass=True)
    for player, card in enumerate(["3C", "4C", "5C"], 1):
        table.move(player, play(card))
    table.call("LeaveGame", 3)
    table.move(1, play("KD"))
    table.move(2, play("AD"))
    wait_until(lambda: table.view().turn.player == 2)
    table.join(NEWCOMER, KEY, player=3)
    table.move(2, play("5D"))
    table.move(3, play("6D"))
    table.call("SeatBot", table.host, player=2)
    table.call("EndGame", table.host)
    return export(table, KEY, include_unfinished_deal=True)


@pytest.fixture
def record(stopped):
    return deepcopy(stopped)


def test_each_move_is_told_under_the_name_of_whoever_made_it(record):
    lines = run(record).output.splitlines()
    assert lines[1:3] == ["Players: P1, P2 and P3", "The game was scripted: its creator laid out cards."]
    assert [line for line in lines if re.search("takes over|P3 plays|Bot 3 passes|automatic|plays 6D", line)] == [
        "   3  P3 plays 5C.",
        "      Bot 3, a bot, takes over from P3, who left.",
        "   6  Bot 3 passes.",
        "   7  P1 passes. (automatic)",
        f"      {NEWCOMER} takes over from Bot 3.",
        f"   9  {NEWCOMER} plays 6D.",
        "      Bot 2, a bot, takes over from P2, who was removed.",
    ]
    assert lines[-2:] == [
        "The host ended the game.",
        "The record follows the rules: 0 of 1 deal and an unfinished one, 9 moves.",
    ]


def test_a_seat_is_said_to_change_hands_when_it_did_or_with_no_times_before_its_next_move(record):
    moves = record["unfinishedDeal"]["moves"]
    for second, move in enumerate(moves):
        move["time"] = f"2026-01-01T00:00:{second:02}Z"
    del record["incidents"]
    record["holders"][3]["startTime"] = "2026-01-01T00:00:03.5Z"
    assert "who left.\n   5  P2 plays" in run(record).output
    del record["holders"][3]["startTime"]
    assert "who left.\n   6  Bot 3 passes" in run(record).output


def test_points_go_by_the_seat_and_name_all_who_held_it(rest):
    table = Table(rest, "7H", "9D", "10C JC")
    table.call("LeaveGame", 3)
    del table.tokens[3]
    table.finish()
    assert "The game was played to its end.\nPoints: P1 2, P2 1, P3 (then Bot 3) 0\n" in run(export(table)).output


def test_a_holders_name_stays_plain_text(record):
    record["holders"][4]["name"] = "\x1b[2J\nEve"
    assert r"   9  \x1b[2J\nEve plays 6D." in run(record).output
    record["unfinishedDeal"]["moves"][8]["move"]["cards"] = ["2S"]
    assert r"deal 1, move 9, by \x1b[2J\nEve: " in fault_in(record)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["unfinishedDeal", "moves", 2, "holder"], 7, "move 3, by P3: holder is 7, but must be a position in holders"),
        (["unfinishedDeal", "moves", 2, "holder"], -1, "holder is -1, but must be a position in holders, from 1 to 6"),
        (["unfinishedDeal", "moves", 2, "holder"], 0, "holder is 0, but must be a position"),
        (["unfinishedDeal", "moves", 2, "holder"], 1, "holder 1 held seat 1, but the move is player 3's"),
        (["unfinishedDeal", "moves", 8, "holder"], 3, "holder 3 had already given way to holder 4"),
        (["holders"], [], "holder is 1, but must be 0 in a record with no holders"),
        (["holders"], [{"player": 1}], "holders must begin with one for each of the 3 seats"),
        (["holders", 1, "player"], 3, "holders[1].player is 3, but must be 2"),
        (["holders", 5, "player"], 4, "holders[5].player is 4, but must be from 1 to 3"),
        (["incidents", 0, "player"], 4, "incidents[0].player is 4, but must be from 0 to 3"),
        (["holders", 0, "startTime"], "yesterday", "holders[0].startTime must be a time such as"),
        (["unfinishedDeal", "moves", 1, "move", "cards"], ["2S"], "deal 1, move 2, by P2: "),
        (["unfinishedDeal", "finishOrder"], [1, 2, 3], "deal 1: it is not over after its 9 moves"),
    ],
)
def test_a_damaged_holder_or_unfinished_deal_is_named(record, path, value, message):
    assert message in fault_in(with_value(record, path, value))


def test_a_wrong_type_is_named_in_any_field_that_the_server_exports(record):
    for path in paths_in(record):
        field = next(key for key in reversed(path) if type(key) is str)
        assert re.search(rf"{field}(\[0\])* must be ", fault_in(with_value(record, path, [[1.5]])))


def test_a_finished_deal_cannot_be_given_as_unfinished(rest):
    table = Table(rest, "7H", "9D", "10C JC")
    table.finish()
    record = export(table)
    record["unfinishedDeal"] = record["deals"].pop()
    assert "deal 1: it is given as unfinishedDeal, but its moves finish it" in fault_in(record)


@pytest.mark.parametrize("moves", [0, 1, 4])
def test_a_deal_that_was_stopped_while_collecting_replays_with_its_whole_stock(rest, moves):
    table = Table(rest, players=people(3), preset="presidentin_koira")
    for _ in range(moves):
        table.take_hint()
    table.call("EndGame", table.host)
    result = run(export(table, include_unfinished_deal=True))
    assert f"0 of 3 deals and an unfinished one, {moves} move" in result.output


def test_an_unfinished_deal_follows_the_finished_ones(rest):
    table = Table(rest, players=[*people(1), BOT, BOT], scripted_deals=[script("7H", "9D", "10C JC")])
    table.finish(deals=1)
    table.call("EndGame", table.host)
    output = run(export(table, include_unfinished_deal=True)).output
    assert re.search(r"(?s)Deal 2: .*Points: P1 2.*1 of 3 deals and an unfinished one", output)


def story(record):
    """The lines after the hands, without their times."""
    output = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", "TIME", run(record).output)
    return [line.strip() for line in output.partition("P3 holds")[2].splitlines()[1:] if line]


def test_pauses_credentials_takeovers_and_forfeits_are_told_in_their_places(app_rest):
    table = Table(app_rest, *SHORT_HANDS, key=KEY, forfeit_after=3)
    table.move(1, play("3C"))
    for method, caller, fields in [
        ("SetPaused", KEY, {"paused": True}),
        ("SetPaused", table.host, {"paused": False}),
        ("IssueCredential", 1, {"revoke_old": True}),
        ("MakeMove", 2, {"turn_number": 2, "move": play("4C")}),
        ("LeaveGame", 2, {}),
        ("IssueCredential", KEY, {"player": 3}),
        ("SeatBot", KEY, {"player": 3}),
    ]:
        time.sleep(0.002)  # A record's times are in milliseconds.
        table.call(method, caller, **fields)
    assert story(export(table, KEY, include_unfinished_deal=True, include_external_ids=True))[-12:-1] == [
        "1  P1 plays 3C.",
        'The key "api-key-1" pauses the game. (TIME)',
        "The pause ends. (TIME)",
        "P1 gets a new credential. (TIME)",
        "2  P2 plays 4C.",
        "Bot 2, a bot, takes over from P2, who left and forfeited.",
        'The key "api-key-1" takes over the seat of P3, and can see its cards. (TIME)',
        'The key "api-key-1" removes P3. (TIME)',
        "Bot 3, a bot, takes over from P3, who was removed and forfeited.",
        "The game ended by forfeit.",
        "Forfeited: P2 and P3",
    ]
    assert "A key removes P3. (TIME)" in story(export(table, KEY, include_unfinished_deal=True))


def test_a_timeout_says_whether_the_player_was_connected(rest):
    table = Table(rest, *SHORT_HANDS, turn_timeout=timedelta(seconds=1), hold=True)
    with table.watch(2, include_signals=True) as stream:
        next(message for message in stream if 2 in message.presence.connected)
        table.call("StartGame", table.host)
        wait_until(lambda: table.view().turn.number > 2)
    table.call("EndGame", table.host)
    lines = story(export(table, include_unfinished_deal=True))
    assert "1  P1 plays 3C. (automatic) (timed out at TIME, not connected)" in lines
    assert "2  P2 passes. (automatic) (timed out at TIME, connected)" in lines
