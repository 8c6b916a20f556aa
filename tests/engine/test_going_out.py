import pytest

from president_engine import Finish, PlayerFinished, Revolution
from tests.engine.positions import deal, koira, second_deal


def test_a_player_with_no_cards_takes_the_best_free_place():
    game = deal("4C", "5C", "6C 7C", "9C 9D")
    assert game.do("1 4C").told(PlayerFinished) == [PlayerFinished(1, 1, Finish.WENT_OUT, 0)]
    assert game.do("2 5C").places == [1, 2, 0, 0]


def test_a_last_play_can_still_be_beaten():
    assert deal("4C", "5C 9C", "6C").do("1 4C").offered == ["5C", "9C", "pass"]


@pytest.mark.parametrize("may_top_own", [False, True])
def test_the_next_player_with_cards_leads_for_a_winner_who_is_out(may_top_own):
    game = deal("4C 9C", "KC", "AC", "5C 6C", may_top_own=may_top_own).do("1 4C, 2 KC, 3 AC, 4 pass, 1 pass")
    assert (game.turn, game.view.table) == (4, ())


def test_the_last_one_left_takes_the_remaining_place_and_keeps_their_cards():
    game = deal("4C", "5C", "6C 7C").do("1 4C, 2 5C")
    assert game.told(PlayerFinished)[-1] == PlayerFinished(3, 3, Finish.LAST_LEFT, 0)
    assert (game.hand(3), len(game.view.table)) == ("6C 7C", 2)


def test_only_jokers_left_take_the_worst_free_place_and_the_last_play_stands():
    game = koira("4C JK JK", "3C 5C", "6C").do("1 4C")
    assert game.told(PlayerFinished) == [PlayerFinished(1, 3, Finish.ONLY_JOKERS, 2)]
    assert (game.hand(1), game.offered) == ("", ["5C", "pass"])


def test_a_joker_that_can_be_played_alone_keeps_its_player_in():
    assert koira("4C JK", "5C", "6C", lone_jokers=True).do("1 4C").places == [0, 0, 0]


@pytest.mark.parametrize("last_play", ["2C", "2C 2D", "JK", "5C JK", "5C 6C JK"])
def test_going_out_on_a_joker_or_the_strongest_rank_is_a_foul(last_play):
    game = deal(last_play, "5D", "6D", foul_finish=True, jokers=1, lone_jokers=True, runs=True).do(f"1 {last_play}")
    assert game.told(PlayerFinished) == [PlayerFinished(1, 3, Finish.FOUL, 0)]


@pytest.mark.parametrize("last_play", ["AC", "3C", "KC AC 2C"])
def test_any_other_finish_is_fair(last_play):
    assert deal(last_play, "5D", "6D", foul_finish=True, runs=True).do(f"1 {last_play}").places == [1, 0, 0]


def test_the_strongest_rank_is_no_foul_with_cards_left():
    assert deal("2C 4C", "5D", "6D", foul_finish=True).do("1 2C").places == [0, 0, 0]


@pytest.mark.parametrize(("last_play", "place"), [("3C", 3), ("2C", 1), ("3C 4C 5C", 1)])
def test_when_reversed_the_lowest_rank_is_the_foul(last_play, place):
    game = deal(f"9C 9D 9H 9S {last_play}", "5D", "6D", foul_finish=True, revolution=Revolution.DEAL, runs=True)
    assert game.do(f"1 9C 9D 9H 9S, 2 pass, 3 pass, 1 {last_play}").places[0] == place


@pytest.mark.parametrize(("rank", "place"), [("2", 3), ("3", 1)])
def test_a_foul_goes_by_the_order_before_the_play(rank, place):
    four = " ".join(rank + suit for suit in "CDHS")
    assert deal(four, "5D", "6D", foul_finish=True, revolution=Revolution.DEAL).do(f"1 {four}").places[0] == place


def test_the_first_to_foul_comes_last():
    game = deal("2C", "2D", "5D", "6D", base="french").do("1 2C, 2 2D")
    assert game.places == [4, 3, 0, 0]


def fall(*hands, **options):
    return second_deal(*hands, president_falls=True, exchange_count=0, **options)


def test_the_president_falls_when_somebody_else_comes_first():
    game = fall("4C 5C 6C", "9C", "10C JC", "QC KC").do("1 4C, 2 9C")
    assert game.told(PlayerFinished)[1] == PlayerFinished(1, 4, Finish.PRESIDENT_FELL, 2)
    assert (game.hand(1), game.turn) == ("", 3)


def test_a_president_who_comes_first_does_not_fall():
    assert fall("4C", "9C", "10C JC", "QC KC").do("1 4C, 2 9C").places == [1, 2, 0, 0]


def test_a_foul_topples_nobody():
    assert fall("4C 5C", "2C", "10C JC", "QC KC", foul_finish=True).do("1 4C, 2 2C").places == [0, 4, 0, 0]


def test_a_president_who_is_already_out_does_not_fall():
    game = fall("2C", "9C", "10C JC", "QC KC", foul_finish=True, top_rank_clears=True).do("1 2C, 2 9C")
    assert game.places == [4, 1, 0, 0]


def test_a_first_deal_has_no_president_to_fall():
    assert deal("4C 5C", "9C", "10C JC", president_falls=True).do("1 4C, 2 9C").places == [0, 1, 0]


def test_a_fall_can_end_the_deal():
    game = fall("4C 5C", "9C", "10C JC").do("1 4C, 2 9C")
    assert (game.places, game.turn) == ([3, 1, 2], None)


def test_a_president_who_is_one_of_the_last_two_still_falls():
    game = fall("4C 5C", "2C", "9C", foul_finish=True, top_rank_clears=True).do("1 4C, 2 2C, 3 9C")
    assert [event.reason for event in game.told(PlayerFinished)] == [Finish.WENT_OUT, Finish.PRESIDENT_FELL]
    assert (game.places, game.turn) == ([2, 3, 1], None)
