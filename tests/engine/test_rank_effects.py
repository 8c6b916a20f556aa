"""`skip_rank`, `seven_gives` and `ten_discards`."""

import pickle

import pytest

from president_engine import (
    CardsDiscarded,
    CardsMoved,
    FollowRank,
    Phase,
    Refusal,
    Revolution,
    Rules,
    TrickEnd,
    TrickEnded,
    Turn,
    TurnSkipped,
    cards,
    seen_by,
)
from tests.engine.positions import deal

RIVALS = ("KC KD", "KH KS", "AC AD", "AH AS")


def skipped(game):
    return [event.player for event in game.told(TurnSkipped)]


def test_each_card_of_the_skip_rank_skips_a_player_and_so_does_a_joker_among_them():
    game = deal("5C JK 4C", *RIVALS, skip_rank="5", jokers=1).do("1 5C JK")
    assert (skipped(game), game.turn, game.each("passed")) == ([2, 3], 4, [False, True, True, False, False])


def test_several_skips_outlast_a_reload():
    game = deal("5C 5D 4C", *RIVALS, skip_rank="5").do("1 5C 5D")
    game.state = pickle.loads(pickle.dumps(game.state))
    assert game.do("4 pass, 5 pass").told(TrickEnded) == [TrickEnded(1, TrickEnd.ALL_PASSED, False)]


def test_skips_add_to_the_one_for_an_equal_rank():
    game = deal("5C 4C", "KC", "5D 4D", *RIVALS[1:], skip_rank="5", follow_rank=FollowRank.EQUAL_SKIPS)
    assert skipped(game.do("1 5C, 3 5D")) == [4, 5]


def test_a_player_who_has_passed_for_the_trick_uses_up_no_skip():
    game = deal("3C 6C 9C", "KC", "4C 9D", "KD", skip_rank="6", pass_locks=True).do("1 3C, 2 pass, 3 4C, 4 pass, 1 6C")
    assert skipped(game) == [3]


def test_when_everybody_is_skipped_the_trick_ends():
    game = deal("5C 5D 5H 4C", "KC", "KD", skip_rank="5").do("1 5C 5D 5H")
    assert (skipped(game), game.told(TrickEnded), game.turn) == ([2, 3], [TrickEnded(1, TrickEnd.ALL_PASSED, False)], 1)


@pytest.mark.parametrize("rank", ["JK", "1", "five", "5C"])
def test_the_skip_rank_must_be_a_rank(rank):
    with pytest.raises(Refusal, match="skip_rank must be empty or one of 2 3 4"):
        Rules(skip_rank=rank)


def test_after_sevens_as_many_cards_of_any_kind_are_given_in_a_turn_of_their_own():
    game = deal("7C 7D 4C 9C 2C", "KC", "KD", seven_gives=True).do("1 7C 7D")
    assert (game.view.phase, game.state.turn) == (Phase.SHED, Turn(2, 1, 2, 2))
    assert game.offered == ["4C 9C", "4C 2C", "9C 2C"]
    assert (game.do("1 give 4C 2C").hand(2), game.turn) == ("4C KC 2C", 2)


def test_a_gift_is_compulsory():
    game = deal("7C 7D 4C 9C 2C", "KC", "KD", seven_gives=True).do("1 7C 7D")
    refused = [game.refuses(move) for move in ("1 pass", "1 4C", "1 discard 4C 9C", "1 give KC 4C", "2 pass")]
    assert refused == ["WRONG_ACTION", "WRONG_ACTION", "WRONG_ACTION", "CARD_NOT_HELD", "NOT_YOUR_TURN"]
    assert game.refusal("1 give 4C").message == "give 2 cards, not 1"


def test_the_gift_goes_to_the_next_player_who_is_still_in_even_after_a_pass():
    game = deal("3C 7C 9C 9D", "4C", "KC", "5C KD", seven_gives=True, pass_locks=True)
    assert game.do("1 3C, 2 4C, 3 pass, 4 5C, 1 7C").state.turn.other_player == 3


def test_only_the_two_players_see_the_gift():
    (moved,) = deal("7C 4C 9C", "KC", "KD", seven_gives=True).do("1 7C, 1 give 4C").told(CardsMoved)
    assert [len(seen_by(moved, viewer).cards) for viewer in (0, 1, 2, 3)] == [0, 1, 1, 0]


def test_after_tens_as_many_cards_are_discarded_face_up():
    game = deal("10C 10D 4C 9C 2C", "KC", "KD", ten_discards=True).do("1 10C 10D")
    assert game.state.turn == Turn(2, 1, 0, 2)
    (discarded,) = game.do("1 discard 2C 4C").told(CardsDiscarded)
    assert seen_by(discarded, 0) == CardsDiscarded(1, cards("4C 2C"))
    assert (game.hand(1), game.turn) == ("9C", 2)


def test_a_shorter_hand_goes_whole():
    game = deal("10C 10D 4C", "KC", "KD", ten_discards=True).do("1 10C 10D")
    assert (game.offered, game.do("1 discard 4C").places) == (["4C"], [1, 0, 0])


def test_reversal_comes_before_the_gift_and_clearing_and_skips_after_it():
    options = {"seven_gives": True, "revolution": Revolution.DEAL, "four_on_table_clears": True}
    game = deal("7C 7D 7H 7S 3C 4C 5C 6C 9C", "KC", "KD", **options).do("1 7C 7D 7H 7S")
    assert game.story == ["CardsPlayed", "RankOrderReversed", "TurnStarted"]
    assert game.do("1 give 3C 4C 5C 6C").story == ["CardsMoved", "TrickEnded", "TurnStarted"]
    game = deal("7C 4C 5C", "KC", "KD", seven_gives=True, skip_rank="7").do("1 7C, 1 give 4C")
    assert (game.story, game.turn) == (["CardsMoved", "TurnSkipped", "TurnStarted"], 3)


@pytest.mark.parametrize("run", ["7C 8C 9C", "10C JC QC", "5C 6C 7C"])
def test_a_run_has_none_of_these_effects(run):
    game = deal(f"{run} 4D", "KC", "KD", runs=True, skip_rank="5", seven_gives=True, ten_discards=True).do(f"1 {run}")
    assert (game.story, game.turn) == (["CardsPlayed", "TurnStarted"], 2)
