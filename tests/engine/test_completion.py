import pytest

from president_engine import (
    NOBODY,
    Completion,
    FollowRank,
    Refusal,
    Rules,
    TrickEnd,
    TrickEnded,
    TurnStarted,
    seen_by,
    view,
)
from tests.engine.positions import deal

IN_TURN = {"four_on_table_clears": True, "completion": Completion.IN_TURN}
ANY_TIME = IN_TURN | {"completion": Completion.ANY_TIME}


def test_it_needs_four_on_table_clears():
    with pytest.raises(Refusal, match="completion IN_TURN needs four_on_table_clears"):
        Rules(completion=Completion.IN_TURN)


def test_exactly_the_cards_that_make_four_may_follow_and_they_clear():
    game = deal("7C 4C", "7D 7H 7S 5C", "KC", **IN_TURN).do("1 7C")
    assert game.offered == ["7D 7H 7S", "pass"]
    assert game.refuses("2 7D 7H") == "WRONG_COUNT"
    assert game.do("2 7D 7H 7S").told(TrickEnded) == [TrickEnded(2, TrickEnd.FOUR_ON_TABLE, False)]
    assert game.turn == 2


def test_fewer_cards_than_the_top_play_may_complete_it():
    assert deal("7C 7D 7H 4C", "7S 5C", "KC", **IN_TURN).do("1 7C 7D 7H").offered == ["7S", "pass"]


def test_several_sets_in_a_row_count_together():
    game = deal("7C 4C", "7D 5C", "7H 7S 6C", follow_rank=FollowRank.EQUAL_OR_HIGHER, **IN_TURN).do("1 7C, 2 7D")
    assert game.offered == ["7H", "7S", "7H 7S", "pass"]


def test_a_joker_counts_on_the_table_but_not_in_the_hand():
    game = deal("7C JK 4C", "7D 7H JK", "KC", jokers=2, **IN_TURN).do("1 7C JK")
    assert game.offered == ["7D 7H", "pass"]


def test_a_suit_lock_does_not_stop_it():
    game = deal("4C 4D", "7C 5C", "7D 7H 7S", suit_lock=True, **IN_TURN).do("1 4C, 2 7C")
    assert game.offered == ["7D 7H 7S", "pass"]


def test_the_set_limit_holds():
    assert deal("7C 4C", "7D 7H 7S", "KC", set_limit=2, **IN_TURN).do("1 7C").refuses("2 7D 7H 7S") == "SET_TOO_LARGE"


def test_in_turn_nobody_jumps_in():
    game = deal("7C 4C", "KC", "7D 7H 7S 5C", **IN_TURN).do("1 7C")
    assert (game.may_jump_in(3), game.refuses("3 7D 7H 7S")) == ([], "NOT_YOUR_TURN")


def test_whoever_jumps_in_leads_next():
    game = deal("7C 4C", "KC", "7D 7H 7S 5C", **ANY_TIME).do("1 7C")
    assert [game.may_jump_in(player) for player in (1, 2, 3)] == [[], [], ["7D 7H 7S"]]
    assert game.do("3 7S 7H 7D").story == ["CardsPlayed", "TrickEnded", "TurnStarted"]
    assert (game.turn, game.state.turn.number) == (3, 3)


@pytest.mark.parametrize("move", ["3 pass", "3 7D", "3 KD", "3 7D 7H 7C", "3 give 7D 7H 7S", "1 7D 7H 7S", "9 7D"])
def test_any_other_move_out_of_turn_is_refused_alike(move):
    assert deal("7C 4C", "KC", "7D 7H 7S KD", **ANY_TIME).do("1 7C").refuses(move) == "NOT_YOUR_TURN"


def test_one_may_jump_in_after_passing_being_skipped_or_making_the_top_play():
    passed = deal("7C 4C", "7D 7H 7S", "KC", pass_locks=True, **ANY_TIME).do("1 7C, 2 pass")
    skipped = deal("7C 4C", "7D 7H 7S", "KC", skip_rank="7", **ANY_TIME).do("1 7C")
    on_top = deal("7C 7D 7H 7S", "4C", "KC", **ANY_TIME).do("1 7C")
    assert passed.may_jump_in(2) == skipped.may_jump_in(2) == on_top.may_jump_in(1) == ["7D 7H 7S"]


def test_nobody_jumps_in_while_a_gift_is_due():
    game = deal("7C 4C 5C", "KC", "7D 7H 7S 6C", seven_gives=True, **ANY_TIME).do("1 7C")
    assert (game.may_jump_in(3), game.refuses("3 7D 7H 7S")) == ([], "NOT_YOUR_TURN")
    assert game.do("1 give 4C").may_jump_in(3) == ["7D 7H 7S"]


def test_only_its_holder_learns_of_a_chance_to_jump_in_and_has_no_choices():
    game = deal("7C 4C", "KC", "7D 7H 7S", **ANY_TIME).do("1 7C")
    (started,) = game.told(TurnStarted)
    assert [list(seen_by(started, viewer).interrupts) for viewer in (NOBODY, 1, 2, 3)] == [[], [], [], [3]]
    assert [len(view(game.state, viewer).interrupts) for viewer in (NOBODY, 1, 2, 3)] == [0, 0, 0, 1]
    assert view(game.state, 3).choices == ()
