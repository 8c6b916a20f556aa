"""`president replay`, on the golden record and on games exported from a real server."""

import json
import math
import re
from functools import reduce
from io import BytesIO
from operator import getitem
from pathlib import Path
from random import Random

import httpx
import pytest
from click.testing import CliRunner
from google.protobuf.json_format import MessageToDict

from president_bridge.rules import rules_to_proto
from president_cli.commands.replay import replay as replay_command
from president_cli.records.reading import read_record
from president_cli.records.replaying import replay, setup_of
from president_engine import PRESETS, DealEnded, card_names
from tests.cli.records import fault_in, paths_in, run, with_value
from tests.support.processes import wait_until
from tests.support.random_games import random_setup, with_short_deals

# Exported in format 1. Users keep such files, so this one must replay for good: never write it again.
GOLDEN = Path(__file__).with_name("golden_record.json")
TRANSCRIPT = GOLDEN.with_suffix(".txt").read_text(encoding="utf-8")


@pytest.fixture
def record():
    return json.loads(GOLDEN.read_bytes())


def first_move(record, deal, action):
    moves = enumerate(record["deals"][deal - 1]["moves"], 1)
    return next((number, move) for number, move in moves if move["move"]["action"] == f"MOVE_ACTION_{action}")


def test_the_golden_record_replays():
    result = CliRunner().invoke(replay_command, [str(GOLDEN)])
    assert (result.exit_code, result.output) == (0, TRANSCRIPT)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(encoding):
    assert run(GOLDEN.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding)).output == TRANSCRIPT


def test_the_whole_export_response_reads_like_its_record(record):
    assert run({"record": record}).output == TRANSCRIPT


def test_a_game_that_was_ended_early_replays_as_far_as_it_got(record):
    del record["deals"][1:]
    assert "The record follows the rules: 1 of 2 deals" in run(record).output
    del record["deals"][0]
    assert "The record follows the rules: 0 of 2 deals, 0 moves." in run(record).output


def test_an_illegal_move_is_named_by_deal_move_and_rule(record):
    number, gift = first_move(record, 2, "GIVE")
    gift["move"]["cards"].pop()
    name = record["names"][gift["player"] - 1]
    assert f"deal 2, move {number}, by {name}: WRONG_COUNT: " in fault_in(record)


def test_the_game_is_printed_up_to_the_fault(record):
    record["deals"][1]["moves"][5]["move"] = {"action": "MOVE_ACTION_PASS"}
    assert run(record).stdout == TRANSCRIPT[: TRANSCRIPT.rindex("   6  ")]


def test_a_blind_draw_cannot_turn_up_a_card_that_the_donor_lacks(record):
    number, draw = first_move(record, 1, "DRAW")
    draw["drawnCards"][0] = "AS"
    assert fault_in(record).endswith(f"deal 1, move {number}, by Björn: the donor does not hold AS")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda deal: deal["finishOrder"].reverse(), "deal 1: its moves give the finish order"),
        (lambda deal: deal["moves"].pop(), "deal 1: it is not over after its"),
        (lambda deal: deal["moves"].append(deal["moves"][-1]), "the deal is already over"),
        (lambda deal: deal["moves"].pop(0), "NOT_YOUR_TURN"),
        (lambda deal: deal["moves"][0].update(player=9), "deal 1, move 1, by player 9: the players are numbered"),
        (lambda deal: deal["moves"][0].update(move={}), "move.action must be one of"),
        (lambda deal: deal["moves"][0].update(drawnCards=["2C"]), "only a blind draw has drawnCards"),
        (lambda deal: [move.update(drawnCards=[]) for move in deal["moves"]], "but drawnCards has 0 cards"),
        (lambda deal: deal["stock"].append(deal["stock"][0]), "deal 1: it has 2 of"),
        (lambda deal: deal["stock"].append("1X"), "deal 1: UNKNOWN_CARD: '1X' is not a card"),
        (lambda deal: deal["hands"].pop(), "deal 1: 3 players need 3 hands"),
        (lambda deal: deal.pop("dealer"), "deal 1: it has no dealer"),
    ],
)
def test_a_deal_that_cannot_have_happened_is_refused(record, spoil, message):
    spoil(record["deals"][0])
    assert message in fault_in(record)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"formatVersion": 2, "deals": "who knows"}, "it has format 2, but this version of president reads only"),
        ({"formatVersion": 0}, "it has no valid formatVersion"),
        ({"rules": {"sevensReverse": True}}, "rules has no field 'sevensReverse'"),
        ({"rules": {"runs": True, "decks": 2}}, "the rules: INVALID_RULES: runs does not go with decks 2"),
        ({"rules": None}, "it has no rules"),
        ({"dealCount": 1}, "it has 2 deals, and a dealCount of 1"),
        ({"deals": [[]]}, "deal"),
    ],
)
def test_a_record_that_this_version_cannot_judge_is_refused(record, changes, message):
    assert message in fault_in(record | changes)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("dealCount", "n/a", 'dealCount must be a whole number that fits in 32 bits, not "n/a"'),
        ("dealCount", 500, "a dealCount of 500, which must be from 2 to 100"),
        ("formatVersion", "one", "formatVersion must be a whole number"),
        ("names", "Ada, Bob", 'names must be a list, not "Ada, Bob"'),
        ("names.1", None, "names[1] must be a string, not null"),
        ("rules.runs", "yes", 'rules.runs must be true or false, not "yes"'),
        ("rules.revolution", 9, "rules.revolution must be one of REVOLUTION_"),
        ("rules.leadCard", "n/a", "(in lead_card)"),
        ("deals.1.hands.2", ["2S"], "deals[1].hands[2] must be a JSON object, not a list"),
        ("deals.1.moves.3.move", "", 'deals[1].moves[3].move must be a JSON object, not ""'),
        ("deals.1.moves.3.move.action", True, "deals[1].moves[3].move.action must be one of MOVE_ACTION_"),
        ("deals.0.moves.0.move.cards.0", "n/a", "(in cards)"),
    ],
)
def test_a_wrong_value_is_named_with_what_its_field_takes(record, path, value, message):
    assert message in fault_in(
        with_value(record, [int(key) if key.isdigit() else key for key in path.split(".")], value)
    )


@pytest.mark.parametrize("value", ["n/a", "", "1e999", "\ud800", 1.5, 2**31, 10**400, math.nan, True, [[]], {"a": 1}])
def test_a_value_of_the_wrong_type_at_any_depth_is_named_by_its_field(record, value):
    for path in paths_in(record):
        if type(value) is not type(reduce(getitem, path, record)) or type(value) is int:
            field = next(key for key in reversed(path) if type(key) is str)
            assert re.search(
                rf"{field}(\[0\])? (must be|holds half) |no valid {field}", fault_in(with_value(record, path, value))
            )


def test_numbers_in_quotes_and_the_protos_own_names_are_read(record):
    record["deal_count"] = str(record.pop("dealCount"))
    record["deals"][0]["moves"][0] |= {"player": 1.0, "drawnCards": None, "move": {"action": 1, "cards": ["KH"]}}
    assert run(record).output == TRANSCRIPT


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\n", "it is empty"),
        (GOLDEN.read_bytes()[:500], "it is not JSON at line"),
        (b"[]", "it is not a game record"),
        (b"[" * 100_000, "its JSON is too deep"),
        (b'{"names": ["\xc5sa"]}', "byte 13 is not valid text"),
        (b'{"formatVersion": 1, "preset": "a", "preset": "b"}', "'preset' is given twice"),
        (b'{"error": {"message": "there is no such game"}}', "the server's error in place of a record: there is no"),
    ],
    ids=["empty", "cut short", "list", "deep", "latin-1", "duplicate", "error"],
)
def test_a_file_that_is_no_record_is_refused(content, message):
    assert message in fault_in(content)


def test_names_stay_plain_text(record):
    record["names"][0] = "\x1b[2J\nThe record follows"
    assert r"Players: \x1b[2J\nThe record follows, " in run(record).output


def bot_games(rng):
    for preset in PRESETS:
        yield rng.randint(preset.min_players, preset.max_players), {"preset": preset.name}
    for _ in range(12):
        setup = with_short_deals(random_setup(rng), rng)
        deals = [
            {"hands": [{"cards": card_names(hand)} for hand in deal.hands], "stock": card_names(deal.stock)}
            for deal in setup.scripted_deals
        ]
        rules = MessageToDict(rules_to_proto(setup.rules))
        yield setup.player_count, {"rules": rules, "scriptedDeals": deals, "placePoints": setup.place_points}


def test_finished_games_of_every_preset_export_and_replay_to_the_same_places(server):
    with httpx.Client(base_url=f"{server.http_url}/v1", timeout=60) as client:
        created = []
        for player_count, fields in bot_games(Random(5)):
            request = {"players": [{"bot": "BOT_LEVEL_RANDOM"}] * player_count, "botDelay": "0s", "dealCount": 2}
            created.append(client.post("/games", json=request | fields).raise_for_status().json())
        for each in created:
            url, host = f"/games/{each['game']['gameId']}", {"Authorization": f"Bearer {each['hostToken']}"}
            wait_until(lambda url=url: client.get(url).json()["game"]["status"] == "GAME_STATUS_FINISHED")
            exported = read_record(BytesIO(client.get(f"{url}:export", headers=host).raise_for_status().content))
            events = [replayed.event for replayed in replay(exported, setup_of(exported))]
            places = [list(event.finish_order) for event in events if isinstance(event, DealEnded)]
            assert places == [result["finishOrder"] for result in client.get(url).json()["game"]["results"]]
            assert len(places) == 2
