import pytest

from president_engine import FollowRank, RankOrder, Revolution, TrickEnd, TrickEnded
from tests.engine.positions import deal, koira

JOKERS = {"jokers": 2, "lone_jokers": True}
FOUR_ON_TABLE = {"four_on_table_clears": True, "follow_rank": FollowRank.EQUAL_OR_HIGHER}


def cleared_by(game):
    return next((event.reason for event in game.told(TrickEnded)), None)


def test_a_set_at_the_limit_clears_and_its_player_leads():
    game = koira("7C 7D 7H 7S JK 4C", "5C", "6C").do("1 7C 7D 7H 7S JK")
    assert (cleared_by(game), game.turn) == (TrickEnd.SET_LIMIT, 1)


def test_the_top_rank_clears():
    assert cleared_by(koira("AC JK 4C", "5C", "6C").do("1 AC JK")) is TrickEnd.TOP_RANK
    assert cleared_by(deal("2C 4C", "5C", "6C", top_rank_clears=True).do("1 2C")) is TrickEnd.TOP_RANK
    assert cleared_by(deal("AC 4C", "5C", "6C", top_rank_clears=True).do("1 AC")) is None


def test_without_the_option_the_top_rank_waits_for_the_passes():
    assert deal("2C 4C", "5C", "6C").do("1 2C").turn == 2


def test_a_lone_joker_is_not_the_top_rank():
    assert cleared_by(deal("JK 4C", "5C", "6C", top_rank_clears=True, **JOKERS).do("1 JK")) is None


@pytest.mark.parametrize("lead", ["2C", "3D"])
def test_no_rank_clears_while_the_order_is_reversed(lead):
    game = deal("7C 7D 7H 7S 2C 3D", "5C", "6C", top_rank_clears=True, revolution=Revolution.DEAL)
    assert cleared_by(game.do(f"1 7C 7D 7H 7S, 2 pass, 3 pass, 1 {lead}")) is None


def test_the_top_rank_goes_by_the_order_before_the_play():
    game = deal("2C 2D 2H 2S 4C", "5C", "6C", top_rank_clears=True, revolution=Revolution.DEAL).do("1 2C 2D 2H 2S")
    assert game.told(TrickEnded) == [TrickEnded(1, TrickEnd.TOP_RANK, True)]


@pytest.mark.parametrize("top", ["KC KD KH", "JK", "5H 6H 7H", "AC"])
def test_a_single_two_clears_anything_at_all(top):
    game = deal(f"{top} 4C", "2C 9C", "6C", two_clears=True, runs=True, rank_order=RankOrder.ACE_HIGH, **JOKERS)
    assert game.do(f"1 {top}").offered == ["2C", "pass"]
    assert (cleared_by(game.do("2 2C")), game.turn) == (TrickEnd.SINGLE_TWO, 2)


def test_a_single_two_clears_when_led():
    assert cleared_by(deal("2C 4C", "5C", "6C", two_clears=True).do("1 2C")) is TrickEnd.SINGLE_TWO


def test_a_pair_of_twos_is_an_ordinary_pair():
    game = deal("KC KD 4C", "2C 2D 9C", "6C", two_clears=True).do("1 KC KD, 2 2C 2D")
    assert cleared_by(game) is None


@pytest.mark.parametrize("play", ["8C", "8C 8D", "8C JK", "6C 7C 8C", "7C 9C JK"])
def test_a_set_of_eights_or_a_run_through_the_eight_clears(play):
    game = deal(f"{play} 4D", "5D", "6D", eight_clears=True, runs=True, jokers=1)
    assert cleared_by(game.do(f"1 {play}")) is TrickEnd.EIGHT


def test_an_eight_must_still_beat_the_table():
    assert deal("9C 4C", "8C 5C", "6C", eight_clears=True).do("1 9C").refuses("2 8C") == "RANK_TOO_LOW"


def test_the_spade_three_beats_a_single_joker_and_clears():
    game = deal("JK 4C", "3S 3H 9C", "6C", spade_three_beats_joker=True, **JOKERS).do("1 JK")
    assert game.offered == ["3S", "pass"]
    assert (cleared_by(game.do("2 3S")), game.turn) == (TrickEnd.SPADE_THREE, 2)


@pytest.mark.parametrize("top", ["JK JK", "2C", "5C JK"])
def test_the_spade_three_beats_nothing_else(top):
    game = deal(f"{top} 4C", "3S 3H 9C", "6C", spade_three_beats_joker=True, **JOKERS).do(f"1 {top}")
    assert game.offered == ["pass"]


def test_a_spade_three_that_is_led_does_not_clear():
    assert cleared_by(deal("3S 4C", "5C", "6C", spade_three_beats_joker=True, **JOKERS).do("1 3S")) is None


@pytest.mark.parametrize(
    "moves", ["1 7C 7D 7H JK", "1 7C 7D, 2 7S JK", "1 7C, 2 7S, 3 pass, 1 7D, 2 pass, 3 pass, 1 7H"]
)
def test_four_of_a_rank_on_top_clear_from_one_play_or_several(moves):
    game = deal("7C 7D 7H JK 4C", "7S JK 5C", "6C", jokers=2, may_top_own=True, **FOUR_ON_TABLE)
    assert cleared_by(game.do(moves)) is TrickEnd.FOUR_ON_TABLE


def test_four_cards_of_two_ranks_do_not_clear():
    assert cleared_by(deal("7C 7D 4C", "9C 9D 5C", "6C", **FOUR_ON_TABLE).do("1 7C 7D, 2 9C 9D")) is None


def test_rules_about_sets_do_not_touch_a_run():
    game = deal("QC KC AC 2C 4D", "5D", "6D", runs=True, set_limit=4, top_rank_clears=True, **FOUR_ON_TABLE)
    assert cleared_by(game.do("1 QC KC AC 2C")) is None
    assert deal("4C 5C 6C 9D", "5D", "6D", runs=True, set_limit=2).do("1 4C 5C 6C").turn == 2


def test_without_its_option_the_spade_three_does_not_beat_a_joker():
    assert deal("JK 4C", "3S 9C", "6C", **JOKERS).do("1 JK").offered == ["pass"]
