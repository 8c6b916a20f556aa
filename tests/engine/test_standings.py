import pytest

from president_engine import DealEnded, DealStarted, Phase, PhaseStarted, Revolution, Title, card
from tests.engine.positions import KOIRA, Game, deal, quick_deal, script, win_in_order

PRESIDENT, VICE, VICE_LAST, LAST = Title


@pytest.mark.parametrize(
    ("vice_titles", "titles"),
    [
        (True, [PRESIDENT, VICE, LAST]),
        (True, [PRESIDENT, VICE, VICE_LAST, LAST]),
        (True, [PRESIDENT, VICE, None, VICE_LAST, LAST]),
        (False, [PRESIDENT, None, None, LAST]),
    ],
)
def test_titles_go_by_place(vice_titles, titles):
    assert win_in_order(Game(quick_deal(len(titles)), vice_titles=vice_titles)).each("title") == titles


def test_a_player_scores_a_point_for_each_player_behind():
    game = deal("4C 5C", "9C", "10C").do("1 4C, 2 9C, 3 10C")
    assert game.told(DealEnded) == [DealEnded(1, (2, 3, 1), (2, 1, 0), (LAST, PRESIDENT, VICE), (1, 2, 3))]
    assert game.each("points") == [0, 2, 1]


def test_the_next_deal_starts_at_once_and_clean():
    first = script("4C", "9C 9D 9H 9S", "5C")
    game = Game(first, quick_deal(3), revolution=Revolution.DEAL).do("1 4C, 2 pass, 3 pass, 2 9C 9D 9H 9S")
    assert game.story[1] == "RankOrderReversed"
    assert game.story[-4:] == ["DealEnded", "DealStarted", "PhaseStarted", "TurnStarted"]
    assert (game.view.deal_number, game.places, game.view.table, game.view.reversed) == (2, [0, 0, 0], (), False)


def test_a_new_deal_announces_its_phase_even_if_the_last_one_ended_in_it():
    assert win_in_order(Game(quick_deal(3), quick_deal(3), exchange_count=0)).told(PhaseStarted) == [
        PhaseStarted(Phase.SHED)
    ]


def test_turn_numbers_run_through_the_whole_game():
    assert win_in_order(Game(quick_deal(3), quick_deal(3))).state.turn.number == 3


def test_the_game_ends_after_its_last_deal():
    game = win_in_order(Game(quick_deal(3)))
    assert (game.story[-1], game.turn, game.view.phase, game.offered) == ("GameEnded", None, None, [])
    assert game.refuses("3 6C") == "GAME_NOT_PLAYING"


def test_under_reseat_players_sit_by_place_and_the_deal_moves_on_in_the_new_seating():
    game = Game(script("4C 5C", "3D 6D", "AC"), script("4D 9D", "5D", "6D 7D"), reseat=True, exchange_count=0)
    game.do("1 4C, 2 6D, 3 AC, 1 pass, 2 pass, 1 5C")
    assert (game.view.seating, game.view.dealer) == ((3, 1, 2), 1)


def test_play_follows_the_new_seating():
    game = Game(script("4C", "5C 6C", "AC"), script("4D 9D", "5D", "6D 7D"), reseat=True, exchange_count=0)
    game.do("1 4C, 2 pass, 3 AC")
    assert (game.view.seating, game.view.dealer) == ((1, 3, 2), 2)
    assert game.do("1 4D").turn == 3


def streak(*winners, **options):
    """Plays a deal for each winner, and stops as the next one starts."""
    won_by = {1: script("3C", "5C", "6C"), 2: script("6C", "3C", "5C")}
    deals = [won_by[winner] for winner in (*winners, 2)]
    game = Game(*deals, base=KOIRA, lead_card=card("3C"), exchange_count=0, **options)
    for winner in winners:
        game.do(f"{winner} 3C, {winner + 1} 5C")
    return game


def test_three_wins_running_reset_the_titles_as_the_next_deal_starts():
    assert streak(1, 1).each("title") == [PRESIDENT, None, LAST]
    game = streak(1, 1, 1)
    assert game.told(DealEnded)[0].titles == (PRESIDENT, None, LAST)
    assert game.told(DealStarted)[0].titles == (None, None, None)


def test_points_stay_after_a_reset():
    assert streak(1, 1, 1).each("points") == [6, 3, 0]


def test_another_winner_breaks_the_streak():
    assert streak(1, 1, 2, 1).each("title") == [PRESIDENT, None, LAST]


def test_the_count_starts_again_after_a_reset():
    assert streak(*[1] * 5).each("title") == [PRESIDENT, None, LAST]
    assert streak(*[1] * 6).each("title") == [None, None, None]


def test_a_streak_of_zero_never_resets():
    assert streak(*[1] * 6, title_reset_streak=0).each("title") == [PRESIDENT, None, LAST]


def test_the_deal_after_a_reset_has_no_exchange_and_is_led_like_a_first_deal():
    game = Game(quick_deal(3), quick_deal(3), script("4D", "3C", "5D"), title_reset_streak=2)
    win_in_order(win_in_order(game).do("3 give 6C, 1 give 6C"))
    assert (game.view.phase, game.turn) == (Phase.SHED, 2)


def test_a_streak_that_ends_the_game_keeps_its_titles():
    game = Game(quick_deal(3), quick_deal(3), title_reset_streak=2, exchange_count=0)
    assert win_in_order(win_in_order(game)).each("title") == [PRESIDENT, VICE, LAST]


def test_two_players_are_a_president_and_a_last():
    assert win_in_order(Game(quick_deal(2), hand_size=17)).each("title") == [PRESIDENT, LAST]


@pytest.mark.parametrize(
    ("place_points", "points"), [((2, 1), [2, 1, 0, 0]), ((5, 0, 0, -1, 9), [5, 0, 0, -1]), ((), [3, 2, 1, 0])]
)
def test_points_go_by_place_points(place_points, points):
    assert win_in_order(Game(quick_deal(4), scoring=(place_points,))).each("points") == points


def deals_played(deal_count, place_points, target):
    game = Game(*[quick_deal(3)] * deal_count, exchange_count=0, scoring=(place_points, target))
    while game.turn:
        win_in_order(game)
    return game.view.deal_number


def test_the_game_ends_once_the_leader_has_the_target():
    assert [deals_played(5, (2, 1), target) for target in (1, 4, 5)] == [1, 2, 3]


def test_a_shared_lead_plays_on_and_the_deal_count_still_caps_the_game():
    assert deals_played(5, (2, 2), target=2) == 5
