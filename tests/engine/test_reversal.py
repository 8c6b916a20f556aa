import pytest

from president_engine import RankOrderReversed, Revolution, TrickEnd, TrickEnded
from tests.engine.positions import deal

NINES, FIVES, JACKS = "9C 9D 9H 9S", "5C 5D 5H 5S", "JC JD JH JS"


def test_four_of_a_kind_reverse_nothing_by_default():
    assert not deal(f"{NINES} 4C", "5C", "6C").do(f"1 {NINES}").view.reversed


@pytest.mark.parametrize("revolution", [Revolution.TRICK, Revolution.DEAL])
def test_four_of_a_kind_make_lower_ranks_win_automatically(revolution):
    game = deal(f"{NINES} 4C", f"{FIVES} {JACKS}", "6C", revolution=revolution).do(f"1 {NINES}")
    assert game.told(RankOrderReversed) == [RankOrderReversed(True)]
    assert game.offered == [FIVES, "pass"]
    assert game.refusal(f"2 {JACKS}").message.endswith("while the order is reversed")


def test_three_of_a_kind_are_too_few_but_a_joker_counts():
    game = deal("9C 9D 9H JK 4C", "5C", "6C", revolution=Revolution.DEAL, jokers=1)
    assert game.do("1 9C 9D 9H JK").view.reversed
    assert not deal("9C 9D 9H 4C", "5C", "6C", revolution=Revolution.DEAL).do("1 9C 9D 9H").view.reversed


def test_a_trick_revolution_lasts_until_the_trick_ends_whatever_is_played():
    game = deal(f"{NINES} 4C", f"{FIVES} KC", "6C", revolution=Revolution.TRICK).do(f"1 {NINES}, 2 {FIVES}")
    assert game.view.reversed
    assert not game.told(RankOrderReversed)
    assert game.do("3 pass, 1 pass").told(TrickEnded) == [TrickEnded(2, TrickEnd.ALL_PASSED, False)]


def test_a_deal_revolution_outlasts_the_trick_and_turns_the_choices_round():
    game = deal(f"{NINES} 4C KC 2C JK", "5C", "6C", revolution=Revolution.DEAL, jokers=1, lone_jokers=True)
    game.do(f"1 {NINES}, 2 pass, 3 pass")
    assert game.offered == ["2C", "2C JK", "KC", "KC JK", "4C", "4C JK", "JK"]


def test_the_next_such_set_turns_a_deal_revolution_back():
    game = deal(f"{NINES} 4C", f"{FIVES} KC", "6C", revolution=Revolution.DEAL).do(f"1 {NINES}, 2 {FIVES}")
    assert game.told(RankOrderReversed) == [RankOrderReversed(False)]


def test_a_lone_joker_wins_in_either_order():
    game = deal("JC 4C", "JK 9C", "3D 2C", jack_reverses=True, jokers=1, lone_jokers=True).do("1 JC, 2 JK")
    assert game.offered == ["pass"]


@pytest.mark.parametrize(("run", "reverses"), [("4C 5C 6C 7C", False), ("4C 5C 6C 7C 8C", True)])
def test_a_run_of_five_reverses(run, reverses):
    game = deal(f"{run} KD", "5D", "6D", runs=True, revolution=Revolution.DEAL)
    assert game.do(f"1 {run}").view.reversed is reverses


def test_jacks_flip_the_order_for_the_rest_of_the_trick():
    game = deal("JC 4C", "9C KC 5D", "6C 10C", jack_reverses=True).do("1 JC")
    assert game.offered == ["9C", "5D", "pass"]
    assert game.do("2 9C").offered == ["6C", "pass"]
    assert not game.do("3 pass, 1 pass").view.reversed


def test_each_set_of_jacks_flips_it_again():
    game = deal("JC 4C", "JD 5C", "6C", base="french", jack_reverses=True).do("1 JC, 2 JD")
    assert game.told(RankOrderReversed) == [RankOrderReversed(False)]


def test_jacks_flip_on_top_of_a_revolution():
    game = deal(f"{JACKS} 4C", "5C", "6C", jack_reverses=True, revolution=Revolution.DEAL).do(f"1 {JACKS}")
    assert not game.view.reversed
    assert not game.told(RankOrderReversed)
    assert game.do("2 pass, 3 pass").told(TrickEnded) == [TrickEnded(1, TrickEnd.ALL_PASSED, True)]


def test_a_run_from_the_jack_is_not_a_set_of_jacks():
    assert not deal("JC QC KC 4D", "5D", "6D", jack_reverses=True, runs=True).do("1 JC QC KC").view.reversed
