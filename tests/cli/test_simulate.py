import json
from random import Random

import pytest
from click.testing import CliRunner

from president_cli.commands.simulate import simulate
from president_cli.house_rules import with_house_rules, written_out
from president_cli.simulation.estimates import Mean
from president_engine import PRESETS, FollowRank, Revolution, Rules, card
from tests.support.processes import with_defaults


def run(line):
    return CliRunner().invoke(simulate, with_defaults({"--workers": "1", "--seed": "1", "--games": "12"}, line.split()))


def data(line):
    result = run(f"--json {line}")
    assert result.exit_code == 0, result.output
    assert result.stderr == ""
    return json.loads(result.stdout)


def test_the_table_names_the_run_and_has_every_breakdown():
    output = run("heuristic,Random random --rule revolution=deal").stdout
    assert output.startswith("president, revolution=deal\n3 players, 12 games of 3 deals, seed 1\n")
    for words in ("heuristic", "random", "vice-president", "Seat after dealer", "Order of play", "Par is 2."):
        assert words in output


def test_every_hand_is_counted_once_by_bot_and_once_by_title_or_seat():
    report = data("heuristic random random random --games 10 --deals 2")
    assert report["games"] == 12
    assert {name: row["hands"] for name, row in report["by_bot"].items()} == {"heuristic": 24, "random": 72}
    for breakdown in ("by_title", "by_seat", "by_turn"):
        assert [sum(counts) for counts in zip(*(row["places"] for row in report[breakdown].values()), strict=True)] == [
            12
        ] * 4


def test_the_presidents_advantage_comes_from_the_exchange():
    with_exchange = data("--games 20 --deals 5")["by_title"]["president"]["mean_place"]
    without = data("--games 20 --deals 5 --rule exchange_count=0")["by_title"]["president"]["mean_place"]
    assert with_exchange["interval"][1] < without["interval"][0]


def test_games_of_one_deal_have_no_titles_and_few_games_no_intervals():
    report = data("--games 3 --deals 1")
    assert report["by_title"] == {}
    assert report["by_seat"]["1"]["mean_place"]["interval"] is None


def test_a_seed_gives_the_same_result_on_any_number_of_workers():
    line = "heuristic random random --deals 1"
    assert data(line) == data(f"{line} --workers 2")
    assert data(line)["by_seat"] != data(f"{line} --seed 2")["by_seat"]


def test_search_takes_a_seat():
    assert data("search heuristic heuristic --games 1 --deals 1 --think-ms 2")["by_bot"]["search"]["hands"] == 3


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("return None", "must return a Move, not NoneType"),
        ("return Move(Action.PASS)", "made no legal move in deal 1: you lead this trick"),
        ("return 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_fault_in_ones_own_bot_is_named(tmp_path, monkeypatch, body, fault):
    name = f"bot_{len(fault)}"
    (tmp_path / f"{name}.py").write_text(f"from president_engine import *\ndef choose(view, events, rng): {body}")
    monkeypatch.chdir(tmp_path)
    result = run(f"{name}:choose " * 3)
    assert (result.exit_code, fault in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("clever random random", "'clever' is not a bot"),
        ("no_such_module:choose random random", "cannot load 'no_such_module:choose': ModuleNotFoundError"),
        ("math:pi random random", "'math:pi' is not a function"),
        ("search", "takes 3 to 14 players, not 1"),
        ("--preset poker", "'poker' is not a preset"),
        ("--rule revolutoin=deal", "did you mean revolution?"),
        ("--rule revolution", "revolution needs a value"),
        ("--rule revolution=maybe", "revolution takes off or trick or deal, not 'maybe'"),
        ("--rule runs=perhaps", "runs takes on or off"),
        ("--rule jokers=two", "jokers takes a whole number"),
        ("--rule jokers=9", "jokers must be 0 to 2"),
        ("--rule lead_card=1X", "'1X' is not a card"),
        ("--preset daifugo --rule decks=2", "runs does not go with decks 2"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_rules_are_read_as_people_type_them():
    typed = ["Revolution = DEAL", "follow-rank=FOLLOW_RANK_EQUAL_SKIPS", "runs", "vice titles=no", "lead_card=♥q"]
    assert with_house_rules(Rules(), typed) == Rules(
        revolution=Revolution.DEAL,
        follow_rank=FollowRank.EQUAL_SKIPS,
        runs=True,
        vice_titles=False,
        lead_card=card("QH"),
    )


@pytest.mark.parametrize("rules", [Rules(lead_card=None), *(preset.rules for preset in PRESETS)])
def test_rules_that_are_written_out_read_back(rules):
    assert with_house_rules(Rules(), [f"{name}={value}" for name, value in written_out(rules).items()]) == rules


def test_an_interval_is_students_when_each_match_has_one_value():
    mean = Mean(0, 20)
    for value in range(1, 11):
        mean.add_match([value])
    assert mean.estimate().interval == pytest.approx((3.334, 7.666), abs=0.005)


def test_deals_that_only_repeat_each_other_do_not_narrow_an_interval():
    once, repeated = Mean(1, 4), Mean(1, 4)
    for place in Random(9).choices(range(1, 5), k=40):
        once.add_match([place])
        repeated.add_match([place] * 25)
    assert repeated.estimate().interval == pytest.approx(once.estimate().interval)
