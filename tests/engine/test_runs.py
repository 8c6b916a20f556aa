import pytest

from president_engine import FollowRank, RankOrder, Revolution
from tests.engine.positions import deal, text


def runs(*hands, **options):
    return deal(*hands, runs=True, jokers=2, **options)


def joker_as(game):
    return text(game.view.table[-1].joker_as)


def test_three_or_more_in_a_row_of_one_suit_are_a_run():
    offered = runs("4H 5H 6H 7H 8S", "9C", "9D").offered
    assert [move for move in offered if " " in move] == ["4H 5H 6H", "4H 5H 6H 7H", "5H 6H 7H"]


@pytest.mark.parametrize("play", ["4H 5H", "4H 5H 7H", "4H 5H 6S", "AH 2H 3H", "4H 8H JK"])
def test_anything_less_is_not(play):
    assert runs(play, "9C", "9D").refuses(f"1 {play}") == "NOT_A_SET"


def test_a_run_goes_by_the_rank_order():
    assert "KH AH 2H" in runs("KH AH 2H 3H 4H", "9C", "9D").offered
    offered = runs("KH AH 2H 3H 4H", "9C", "9D", rank_order=RankOrder.ACE_HIGH).offered
    assert [move for move in offered if " " in move] == ["2H 3H 4H"]


def test_a_run_follows_only_a_run_of_its_length_and_lies_wholly_above_it():
    game = runs("4H 5H 6H KD", "6C 7C 8C 9C 10C QC QD QH", "9D").do("1 4H 5H 6H")
    assert game.offered == ["7C 8C 9C", "8C 9C 10C", "pass"]
    assert game.refuses("2 7C 8C 9C 10C") == "WRONG_COUNT"
    assert game.refuses("2 QC QD QH") == "WRONG_COUNT"
    assert game.refusal("2 6C 7C 8C").message == (
        "the run 6C 7C 8C does not beat the run 4H 5H 6H: a run must lie wholly above the last"
    )


def test_a_run_does_not_follow_a_set():
    assert runs("4C 4D 4H KD", "7C 8C 9C", "9D").do("1 4C 4D 4H").refuses("2 7C 8C 9C") == "WRONG_COUNT"


def test_a_run_has_no_equal():
    game = runs("4H 5H 6H KD", "4C 5C 6C", "9D", follow_rank=FollowRank.EQUAL_OR_HIGHER).do("1 4H 5H 6H")
    assert game.offered == ["pass"]


def reversed_lead(hand, follower="9S"):
    game = runs(f"KC KD KH KS {hand}", follower, "9D", revolution=Revolution.DEAL)
    return game.do("1 KC KD KH KS, 2 pass, 3 pass")


def test_when_reversed_a_run_lies_wholly_below():
    game = reversed_lead("8H 9H 10H AD", "4C 5C 6C 7C 8C").do("1 8H 9H 10H")
    assert game.offered == ["5C 6C 7C", "4C 5C 6C", "pass"]


def test_jokers_stand_in_for_all_but_one():
    offered = runs("7H JK JK", "9C", "9D", lone_jokers=True).offered
    assert [move for move in offered if " as " in move] == [f"7H JK JK as {two}" for two in ("5H 6H", "6H 8H", "8H 9H")]


def test_a_joker_may_stand_for_a_card_that_is_kept():
    game = runs("5H 6H 7H JK", "9C", "9D")
    assert "5H 7H JK as 6H" in game.offered
    assert game.do("1 5H 7H JK").hand(1) == "6H"


def test_joker_as_says_where_the_run_lies():
    game = runs("5H 6H JK KD", "7C 8C 9C", "9D").do("1 5H 6H JK as 4H")
    assert (joker_as(game), game.offered) == ("4H", ["7C 8C 9C", "pass"])


def test_joker_as_may_come_in_any_order():
    assert joker_as(runs("7H JK JK KD", "9C", "9D").do("1 JK 7H JK as 8H 6H")) == "6H 8H"


def test_without_joker_as_the_cards_are_a_set_if_that_is_legal():
    game = runs("7H JK JK KD", "8C 8D 8S", "9D").do("1 7H JK JK")
    assert (joker_as(game), game.offered) == ("", ["8C 8D 8S", "pass"])


def test_otherwise_they_are_the_strongest_legal_run():
    assert joker_as(runs("5H 6H JK KD", "9C", "9D").do("1 5H 6H JK")) == "7H"
    assert joker_as(runs("AH 2H JK KD", "9C", "9D").do("1 AH 2H JK")) == "KH"
    assert joker_as(runs("4C 5C 6C KD", "9H JK JK 4D", "9D").do("1 4C 5C 6C, 2 9H JK JK")) == "10H JH"
    assert joker_as(reversed_lead("5H 6H JK AD").do("1 5H 6H JK")) == "4H"


def test_a_refusal_speaks_of_the_reading_that_came_nearest():
    assert runs("JC QC KC 4D", "5H JK JK", "9D").do("1 JC QC KC").refuses("2 5H JK JK") == "RANK_TOO_LOW"


def test_a_joker_as_that_fits_but_loses_is_not_corrected():
    assert runs("4C 5C 6C KD", "7H 8H JK", "9D").do("1 4C 5C 6C").refuses("2 7H 8H JK as 6H") == "RANK_TOO_LOW"


@pytest.mark.parametrize(
    ("play", "message"),
    [
        ("5H 6H JK as 9H", "in 5H 6H JK, joker_as cannot be 9H: it can be 7H, or 4H"),
        ("5H 6H JK as 7S", "in 5H 6H JK, joker_as cannot be 7S: it can be 7H, or 4H"),
        ("5H 6H JK as JK", "in 5H 6H JK, joker_as cannot be JK: it can be 7H, or 4H"),
        ("5H JK as 6H", "in 5H JK, joker_as cannot be 6H: it can be a card of the same rank"),
        ("5H 6H JK as 4H 7H", "joker_as names 2 cards, but the play has 1 joker"),
        ("5H JK JK as 6H", "joker_as names 1 card, but the play has 2 jokers"),
        ("5H as 5S", "joker_as names 1 card, but the play has 0 jokers"),
        ("JK as 5S", "jokers on their own stand for no other card: leave out joker_as"),
    ],
)
def test_a_joker_as_that_does_not_fit_is_refused_with_the_cause(play, message):
    refusal = runs("5H 6H JK JK", "9C", "9D", lone_jokers=True).refusal(f"1 {play}")
    assert (refusal.reason, refusal.message) == ("BAD_JOKER_AS", message)


def test_cards_that_go_together_in_no_way_are_refused_before_their_joker_as():
    assert runs("5H 9S JK", "9C", "9D").refuses("1 5H 9S JK as 2C") == "NOT_A_SET"


def test_in_a_plain_set_any_joker_as_of_its_rank_will_do():
    assert joker_as(runs("5H JK KD", "9C", "9D").do("1 5H JK as 5H")) == ""
