import pytest

from president_engine import (
    Action,
    FollowCount,
    FollowRank,
    Move,
    RankOrder,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    cards,
)
from tests.engine.positions import deal, koira


def test_the_leader_plays_any_set_and_may_not_pass():
    game = deal("4C 7H 7S", "5C", "6C")
    assert game.offered == ["4C", "7H", "7S", "7H 7S"]
    assert game.refuses("1 pass") == "LEADER_MUST_PLAY"


def test_only_the_player_on_turn_may_move():
    assert [deal("4C", "5C", "6C").refuses(f"{player} 5C") for player in (0, 2, 9)] == ["NOT_YOUR_TURN"] * 3


def test_a_card_must_be_held_as_often_as_it_is_played():
    game = deal("7H 7S", "5C", "6C")
    assert [game.refuses(move) for move in ("1 5C", "1 7H 7H")] == ["CARD_NOT_HELD"] * 2


def test_a_set_is_one_or_more_cards_of_one_rank():
    game = deal("4C 5C 6C", "5D", "6D")
    assert [game.refuses(move) for move in ("1 ", "1 4C 5C", "1 4C 5C 6C")] == ["NOT_A_SET"] * 3


@pytest.mark.parametrize(
    "move",
    [
        Move(Action.PASS, cards("5C")),
        Move(Action.PASS, joker_as=cards("5C")),
        Move(Action.PASS, positions=(0,)),
        Move(Action.PLAY, cards("5C"), positions=(0,)),
        Move(Action.GIVE, cards("5C")),
        Move(Action.DRAW, positions=(0,)),
    ],
)
def test_another_action_or_a_stray_field_is_refused(move):
    assert deal("4C 9C", "5C", "6C").do("1 4C").refuses((2, move)) == "WRONG_ACTION"


def test_a_follower_plays_as_many_and_higher_or_passes():
    game = deal("9C 9D 4C", "7C 7D 9H 9S JC JD JH KC", "6C").do("1 9C 9D")
    assert game.offered == ["JC JD", "JC JH", "JD JH", "pass"]
    assert game.refusal("2 7C 7D").message == "a pair of 7s does not beat a pair of 9s"
    assert game.refuses("2 9H 9S") == "RANK_TOO_LOW"
    assert [game.refuses(move) for move in ("2 KC", "2 JC JD JH", "2 7C")] == ["WRONG_COUNT"] * 3


def test_a_forced_pass_is_still_the_players_move():
    game = deal("KC 4C", "5C", "6C").do("1 KC")
    assert (game.turn, game.offered) == (2, ["pass"])


def test_twos_are_high_or_low_by_the_rank_order():
    assert deal("KC 4C", "2C AC", "6C").do("1 KC").offered == ["AC", "2C", "pass"]
    assert deal("KC 4C", "2C AC", "6C", rank_order=RankOrder.ACE_HIGH).do("1 KC").offered == ["AC", "pass"]


def test_under_at_least_a_larger_set_binds_the_next_player():
    game = deal("4C 9C", "5C 5D 9D", "6C 6D", follow_count=FollowCount.AT_LEAST).do("1 4C, 2 5C 5D")
    assert game.offered == ["6C 6D", "pass"]


def test_more_cards_never_make_up_for_rank():
    assert koira("7C 9C", "5C 5D 7D 7H", "6C").do("1 7C").offered == ["pass"]


def test_equal_cards_of_two_decks_make_a_set():
    game = deal("7C 7C 9C", "5C", "6C", decks=2)
    assert game.offered == ["7C", "7C 7C", "9C"]
    assert game.do("1 7C").hand(1) == "7C 9C"


def test_a_joker_counts_as_the_rank_of_its_partner():
    game = koira("7C JK 9C", "7D 7H 8C 8D", "6C").do("1 JK 7C")
    assert game.offered == ["8C 8D", "pass"]


def test_a_lone_joker_is_refused():
    game = koira("7C JK JK", "5C", "6C")
    assert game.offered == ["7C", "7C JK", "7C JK JK"]
    assert [game.refuses(move) for move in ("1 JK", "1 JK JK")] == ["JOKER_NEEDS_PARTNER"] * 2


def test_lone_jokers_outrank_every_natural_rank():
    game = deal("2C 2D 4C", "JK JK 5C", "2H 2S", jokers=2, lone_jokers=True).do("1 2C 2D")
    assert game.offered == ["JK JK", "pass"]
    assert game.do("2 JK JK").refusal("3 2H 2S").message == "a pair of 2s does not beat a pair of jokers"


def test_a_lone_joker_equals_another():
    hands = ("JK 4C", "JK 5C", "6C")
    assert deal(*hands, jokers=2, lone_jokers=True).do("1 JK").offered == ["pass"]
    game = deal(*hands, jokers=2, lone_jokers=True, follow_rank=FollowRank.EQUAL_OR_HIGHER)
    assert game.do("1 JK").offered == ["JK", "pass"]


def test_no_set_is_larger_than_the_limit():
    game = deal("7C 7D 7H", "5C", "6C", set_limit=2)
    assert max(len(move.split()) for move in game.offered) == 2
    assert game.refuses("1 7C 7D 7H") == "SET_TOO_LARGE"


def test_a_trick_ends_when_all_the_others_have_passed():
    game = deal("4C 9C", "5C 9D", "6C").do("1 4C, 2 5C, 3 pass, 1 pass")
    assert game.told(TrickEnded) == [TrickEnded(2, TrickEnd.ALL_PASSED, False)]
    assert (game.turn, game.view.table, game.each("passed")) == (2, (), [False] * 3)


def test_a_play_wipes_out_earlier_passes():
    game = deal("4C 9C", "KC", "6C 7C").do("1 4C, 2 pass, 3 6C")
    assert game.each("passed") == [False] * 3
    assert game.do("1 pass").turn == 2


def test_under_pass_locks_a_pass_lasts_the_trick():
    game = deal("4C 9C JC", "KC", "6C 7C", pass_locks=True).do("1 4C, 2 pass, 3 6C, 1 9C")
    assert (game.turn, game.each("passed")) == (3, [False, True, False])
    assert game.do("3 pass, 1 JC").turn == 2


def test_under_may_top_own_the_trick_lasts_until_its_winner_passes_too():
    game = deal("4C 9C JC", "5C", "6C", may_top_own=True, pass_locks=True).do("1 4C, 2 pass, 3 pass")
    assert (game.turn, game.offered) == (1, ["9C", "JC", "pass"])
    assert game.do("1 9C").turn == 1
    assert game.do("1 pass").told(TrickEnded) == [TrickEnded(1, TrickEnd.ALL_PASSED, False)]


def test_topping_your_own_play_lets_the_others_back_in_unless_passes_lock():
    assert deal("4C 9C JC", "5C", "6C", may_top_own=True).do("1 4C, 2 pass, 3 pass, 1 9C").turn == 2


def test_under_equal_or_higher_the_same_rank_follows_and_nobody_is_skipped():
    game = deal("7C 4C", "5C 7D 9C", "6C", follow_rank=FollowRank.EQUAL_OR_HIGHER).do("1 7C")
    assert game.offered == ["7D", "9C", "pass"]
    assert game.do("2 7D").turn == 3


def test_under_equal_skips_the_next_player_counts_as_passed():
    game = deal("7C 4C", "7D 4D", "KC", "KD", follow_rank=FollowRank.EQUAL_SKIPS).do("1 7C, 2 7D")
    assert game.told(TurnSkipped) == [TurnSkipped(3)]
    assert (game.turn, game.each("passed")) == (4, [False, False, True, False])
    assert game.do("4 pass, 1 pass").told(TrickEnded)


def test_a_higher_rank_skips_nobody():
    assert deal("7C 4C", "8D 4D", "KC", follow_rank=FollowRank.EQUAL_SKIPS).do("1 7C, 2 8D").turn == 3


def test_the_next_play_lifts_a_skip_even_under_pass_locks():
    game = deal("7C 9C 4C", "7D 4D", "KC", follow_rank=FollowRank.EQUAL_SKIPS, pass_locks=True)
    assert game.do("1 7C, 2 7D, 1 9C, 2 pass").turn == 3


def test_skipping_the_only_follower_ends_the_trick():
    game = deal("7C 4C", "KC", "7D 4D", follow_rank=FollowRank.EQUAL_SKIPS, pass_locks=True).do("1 7C, 2 pass, 3 7D")
    assert game.story == ["CardsPlayed", "TurnSkipped", "TrickEnded", "TurnStarted"]
    assert (game.turn, game.each("passed")) == (3, [False] * 3)


def test_an_equal_play_with_nobody_to_follow_skips_nobody():
    game = deal("7C", "KC", "7D 4D", follow_rank=FollowRank.EQUAL_SKIPS, pass_locks=True).do("1 7C, 2 pass, 3 7D")
    assert game.story == ["CardsPlayed", "TrickEnded", "TurnStarted"]


def test_a_wrong_count_says_what_would_do():
    assert koira("7C 7D 4C", "9C", "6C").do("1 7C 7D").refusal("2 9C").message == (
        "a 9 cannot follow a pair of 7s: play at least 2 cards of one rank, or pass"
    )


def test_under_more_wins_more_cards_follow_whatever_their_rank_and_at_equal_size_rank_decides():
    game = deal("9C 9D 3C", "4C 4D 4H KC KD 2S", "5C", follow_count=FollowCount.MORE_WINS).do("1 9C 9D")
    assert game.offered == ["4C 4D 4H", "KC KD", "pass"]
    assert (game.refuses("2 4C 4D"), game.refuses("2 2S")) == ("RANK_TOO_LOW", "WRONG_COUNT")


def test_under_more_wins_a_pair_beats_a_lone_joker():
    game = deal("JK 3C", "4C 4D", "5C", follow_count=FollowCount.MORE_WINS, jokers=1, lone_jokers=True).do("1 JK")
    assert game.offered == ["4C 4D", "pass"]
