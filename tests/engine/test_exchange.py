from president_engine import CardsMoved, ExchangeReturn, Phase, RankOrder, Turn, seen_by
from tests.engine.positions import KOIRA, deal, second_deal


def test_a_first_deal_has_no_exchange():
    assert deal("4C", "5C", "6C").view.phase is Phase.SHED


def test_the_last_player_gives_their_two_best_to_the_president():
    game = second_deal("4D 5D", "7D", "9C KC AC 2C")
    assert (game.view.phase, game.state.turn) == (Phase.EXCHANGE, Turn(3, 3, 1, 2))
    assert game.offered == ["AC 2C"]
    assert game.refusal("3 give KC 2C").message == "you must give your best: AC 2C"
    assert game.do("3 give 2C AC").hand(1) == "4D 5D AC 2C"


def test_a_gift_is_refused_for_the_first_reason_that_applies():
    game = second_deal("4D 5D", "7D", "9C KC AC 2C")
    assert game.refuses("3 pass") == "WRONG_ACTION"
    assert game.refuses("3 AC 2C") == "WRONG_ACTION"
    assert game.refuses("3 give 4D") == "CARD_NOT_HELD"
    assert game.refuses("3 give 9C") == "WRONG_COUNT"
    assert game.refuses("3 give 9C KC") == "MUST_GIVE_BEST"


def test_among_equals_the_giver_chooses():
    game = second_deal("4D", "7D", "9C AD AH 2C")
    assert game.offered == ["AD 2C", "AH 2C"]
    assert game.refusal("3 give AD AH").message == "you must give your best: 2C and any 1 of AD AH"


def test_best_is_jokers_and_then_the_rank_order():
    assert second_deal("4D", "7D", "2C AC JK", jokers=1).offered == ["2C JK"]
    assert second_deal("4D", "7D", "2C AC JK", jokers=1, rank_order=RankOrder.ACE_HIGH).offered == ["AC JK"]


def test_equal_cards_are_interchangeable_in_a_gift():
    game = second_deal("4D", "7D", "AC AC AD 2C 2C", decks=2, exchange_count=3)
    assert game.offered == ["AC 2C 2C", "AD 2C 2C"]
    assert game.refuses("3 give AC AC 2C") == "MUST_GIVE_BEST"


def test_the_president_gives_back_any_cards_the_same_ones_included():
    game = second_deal("4D", "7D", "9C AC 2C").do("3 give AC 2C")
    assert game.offered == ["4D AC", "4D 2C", "AC 2C"]
    assert game.do("1 give AC 2C").view.phase is Phase.SHED


def test_a_short_hand_is_given_whole_and_as_many_come_back():
    game = second_deal("4D 5D", "7D", "9C").do("3 give 9C")
    assert game.refuses("1 give 4D 5D") == "WRONG_COUNT"
    assert game.do("1 give 4D").hand(3) == "4D"


def test_exchange_count_zero_means_no_exchange():
    assert second_deal("4D", "7D", "9C", exchange_count=0).view.phase is Phase.SHED


def test_the_vices_trade_after_the_president():
    game = second_deal("4D", "5D", "6D KD", "9C", vice_exchange_count=1).do("4 give 9C, 1 give 4D")
    assert (game.turn, game.offered) == (3, ["KD"])
    assert game.do("3 give KD, 2 give 5D").hand(3) == "5D 6D"
    assert game.view.phase is Phase.SHED


def test_the_vice_exchange_needs_neither_vice_titles_nor_the_other_exchange():
    game = second_deal("4D", "5D", "6D", "7D", "9C", exchange_count=0, vice_exchange_count=2, vice_titles=False)
    assert (game.turn, game.state.turn.other_player) == (4, 2)


def test_three_players_have_no_vice_exchange():
    assert second_deal("4D", "5D", "9C", exchange_count=0, vice_exchange_count=1).view.phase is Phase.SHED


def test_the_exchange_follows_the_blind_draw():
    game = second_deal("AC 3C 4C", "2D 3D 4D", "2H 3H 4H", stock="9C", dealer=3, base=KOIRA)
    assert game.do("1 AC, 2 2D, 3 2H, 2 draw 0 1").view.phase is Phase.DRAW
    assert game.do("3 draw 0 1").view.phase is Phase.EXCHANGE


def test_only_the_two_concerned_learn_the_gift():
    (moved,) = second_deal("4D", "7D", "AC 2C").do("3 give AC 2C").told(CardsMoved)
    assert [len(seen_by(moved, viewer).cards) for viewer in (0, 1, 2, 3)] == [0, 2, 0, 2]


def test_under_worst_the_president_gives_back_the_worst_of_the_new_hand_and_picks_among_equals():
    game = second_deal("5D 5H AD", "7D", "3H 9C", exchange_return=ExchangeReturn.WORST).do("3 give 3H 9C")
    assert game.offered == ["3H 5D", "3H 5H"]
    refusal = game.refusal("1 give 5D 5H")
    assert (refusal.reason, refusal.message) == ("MUST_GIVE_WORST", "you must give your worst: 3H and any 1 of 5D 5H")


def test_worst_holds_in_the_vice_exchange_too():
    options = {"exchange_count": 0, "vice_exchange_count": 1, "exchange_return": ExchangeReturn.WORST}
    assert second_deal("4D", "5D 8D", "KD", "9C", **options).do("3 give KD").offered == ["5D"]
