import pytest

from president_engine import Suit, SuitsLocked
from tests.engine.positions import deal, text


def locking(*hands, **options):
    return deal(*hands, suit_lock=True, jokers=2, **options)


def test_the_same_suit_twice_locks_the_trick():
    game = locking("4H KD", "5H KC", "3H 6C 7H").do("1 4H, 2 5H")
    assert game.told(SuitsLocked) == [SuitsLocked((Suit.HEARTS,))]
    assert game.offered == ["7H", "pass"]
    assert game.refusal("3 6C").message == "the trick is locked to hearts, but this play is clubs"


def test_rank_is_judged_before_suit():
    assert locking("4H KD", "5H KC", "4C 7H").do("1 4H, 2 5H").refuses("3 4C") == "RANK_TOO_LOW"


def test_only_the_play_just_before_counts():
    assert locking("4H KD", "5C KC", "6H KH").do("1 4H, 2 5C, 3 6H").view.locked_suits == ()


def test_a_lock_is_announced_once_and_ends_with_the_trick():
    game = locking("4H KD", "5H KC", "7H KS").do("1 4H, 2 5H, 3 7H")
    assert (game.told(SuitsLocked), game.view.locked_suits) == ([], (Suit.HEARTS,))
    assert game.do("1 pass, 2 pass").view.locked_suits == ()


@pytest.mark.parametrize(("pair", "locked"), [("5C 5H", (Suit.CLUBS, Suit.HEARTS)), ("5C 5S", ())])
def test_sets_lock_only_if_all_their_suits_match(pair, locked):
    assert locking("4C 4H KD", f"{pair} KC", "9C").do(f"1 4C 4H, 2 {pair}").view.locked_suits == locked


def test_runs_lock_too():
    game = locking("4H 5H 6H KD", "7H 8H 9H KS", "JC QC KC JH QH KH", runs=True).do("1 4H 5H 6H, 2 7H 8H 9H")
    assert game.offered == ["JH QH KH", "pass"]


def test_a_joker_takes_a_suit_that_its_set_lacks():
    game = locking("5H JK KD", "9C", "9D")
    assert [move for move in game.offered if move.startswith("5H JK")] == [f"5H JK as 5{suit}" for suit in "CDS"]
    assert game.refuses("1 5H JK as 5H") == "BAD_JOKER_AS"


def test_two_jokers_take_different_suits():
    assert locking("5H JK JK KD", "9C", "9D").refuses("1 5H JK JK as 5C 5C") == "BAD_JOKER_AS"


def test_once_its_set_lacks_no_suit_a_joker_may_take_any():
    hands = ("5C 5D 5H JK JK KD", "9C", "9D")
    assert locking(*hands).do("1 5C 5D 5H JK JK as 5H 5S").turn == 2
    assert locking(*hands).refuses("1 5C 5D 5H JK JK as 5H 5D") == "BAD_JOKER_AS"


@pytest.mark.parametrize(("stands_for", "locked"), [("5S", (Suit.HEARTS, Suit.SPADES)), ("5D", ())])
def test_a_joker_has_the_suit_that_it_stands_for(stands_for, locked):
    game = locking("4H 4S KD", "5H JK KC", "9C").do(f"1 4H 4S, 2 5H JK as {stands_for}")
    assert game.view.locked_suits == locked


def test_an_unnamed_joker_takes_the_suit_that_the_lock_needs():
    game = locking("4H 4S KD", "5H 5S KC", "9H JK KS").do("1 4H 4S, 2 5H 5S")
    assert game.refuses("3 9H JK as 9C") == "SUIT_LOCKED"
    assert text(game.do("3 9H JK").view.table[-1].joker_as) == "9S"


def test_with_no_lock_an_unnamed_joker_takes_the_first_suit_that_its_set_lacks():
    assert text(locking("5C JK KD", "9C", "9D").do("1 5C JK").view.table[-1].joker_as) == "5D"


def test_a_lone_joker_does_not_obey_a_lock():
    game = locking("4H KD", "5H KC", "JK KS", lone_jokers=True).do("1 4H, 2 5H, 3 JK")
    assert game.view.locked_suits == (Suit.HEARTS,)


def test_lone_jokers_start_no_lock():
    game = locking("JK KD", "JK KC", "9C", base="french", lone_jokers=True).do("1 JK, 2 JK")
    assert game.view.locked_suits == ()


def test_the_spade_three_beats_a_joker_despite_a_lock():
    game = deal("4H 3S KD", "5H KC", "JK KS", base="daifugo").do("1 4H, 2 5H, 3 JK")
    assert game.offered == ["3S", "pass"]


def test_a_single_two_clears_despite_a_lock():
    assert locking("4H KD", "5H KC", "2C KS", two_clears=True).do("1 4H, 2 5H").offered == ["2C", "pass"]


def test_the_collecting_table_locks_nothing():
    game = locking("4H 5C 6C", "5H 5D 6D", "7C 8C 9C", stock="2C", collect_phase=True).do("1 4H, 2 5H")
    assert game.view.locked_suits == ()
