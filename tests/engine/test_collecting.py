from president_engine import CardsPlayed, ContestStarted, Phase, PileWon, RankOrder, StockCardDrawn, card, view
from tests.engine.positions import koira, text

LONG_STOCK = "2C 2D 2H 4S 9S JC JD JH JS"


def shares(game):
    return {share.player: text(share.cards) for share in game.told(PileWon)[0].shares}


def test_the_player_next_to_the_dealer_leads_the_first_trick():
    game = koira("5C 6C 7C", "5D 6D 7D", "5H 6H 7H", stock="2C", dealer=1)
    assert (game.view.phase, game.turn) == (Phase.COLLECT, 2)


def test_any_one_card_may_be_played_and_nothing_else():
    game = koira("5C 5S JK", "5D 6D 7D", "5H 6H 7H", stock="2C")
    assert game.offered == ["5C", "5S", "JK"]
    assert game.refuses("1 pass") == "WRONG_ACTION"
    assert game.refuses("1 5C 5S") == "WRONG_COUNT"
    assert game.refuses("1 ") == "WRONG_COUNT"
    assert game.refuses("1 5D") == "CARD_NOT_HELD"
    assert game.refuses("1 JK as AS") == "BAD_JOKER_AS"


def test_a_player_draws_at_once_if_there_is_a_card():
    game = koira("5C 6C 7C", "5D 6D 7D", "5H 6H 7H", stock="2C").do("1 5C")
    assert game.told(StockCardDrawn) == [StockCardDrawn(1, card("2C"))]
    assert game.hand(1) == "2C 6C 7C"
    assert game.do("2 6D").hand(2) == "5D 7D"


def test_the_highest_card_takes_the_pile_and_leads():
    game = koira("5C 6C 7C", "AD 6D 7D", "KS 6H 7H", stock=LONG_STOCK).do("1 5C, 2 AD, 3 KS")
    assert shares(game) == {2: "5C AD KS"}
    assert (game.turn, game.view.table) == (2, ())
    assert game.do("2 6D").turn == 3
    assert game.do("3 7H").turn == 1


def test_the_highest_card_goes_by_the_rank_order():
    game = koira("2S 6C 7C", "AD 6D 7D", "KS 6H 7H", stock=LONG_STOCK, rank_order=RankOrder.TWO_HIGH)
    assert list(shares(game.do("1 2S, 2 AD, 3 KS"))) == [1]


def test_won_cards_are_not_playable_while_collecting():
    game = koira("5C 6C 7C", "AD 6D 7D", "KS 6H 7H", stock=LONG_STOCK).do("1 5C, 2 AD, 3 KS")
    assert text(view(game.state, 2).won_cards) == "5C AD KS"
    assert game.refuses("2 AD") == "CARD_NOT_HELD"


def test_a_tie_lower_down_does_not_count():
    game = koira("5C 6C 7C", "5D 6D 7D", "KS 6H 7H", stock=LONG_STOCK).do("1 5C, 2 5D, 3 KS")
    assert list(shares(game)) == [3]
    assert not game.told(ContestStarted)


def test_a_trick_is_played_to_its_end_but_none_starts_without_a_stock():
    game = koira("5C 6C 7C", "5D 6D 7D", "KS 6H 7H", stock="2C").do("1 5C, 2 5D")
    assert (game.view.stock_count, game.view.phase, game.turn) == (0, Phase.COLLECT, 3)
    assert game.do("3 KS").view.phase is Phase.DRAW


def test_won_cards_join_what_is_left_of_the_hand():
    game = koira("5C 6C 7C", "5D 6D 7D", "KS 6H 7H", stock="2C").do("1 5C, 2 5D, 3 KS")
    assert game.hand(3) == "5C 5D 6H 7H KS"
    assert game.each("won_count") == [0, 0, 0]


def test_a_tie_is_first_contested_from_the_stock_without_a_move():
    game = koira("KC 6C 7C", "5D 6D 7D", "KS 6H 7H", stock=LONG_STOCK).do("1 KC, 2 5D, 3 KS")
    turned_up = [event.play for event in game.told(CardsPlayed) if event.play.from_stock]
    assert [(play.player, text(play.cards), play.contest_round) for play in turned_up] == [(1, "4S", 1), (3, "9S", 1)]
    assert shares(game) == {3: "KC 5D KS 4S 9S"}
    assert (game.view.phase, game.turn, game.each("card_count")) == (Phase.COLLECT, 3, [3, 3, 3])


def test_contenders_go_in_the_order_in_which_they_played():
    game = koira("KC 6C 7C", "5D 6D 7D", "KS 6H 7H", stock=LONG_STOCK, dealer=1).do("2 5D, 3 KS, 1 KC")
    assert game.told(ContestStarted) == [ContestStarted((3, 1), 1)]


def test_a_joker_contests_the_highest_natural_card():
    game = koira("JK 6C 7C", "QD 6D 7D", "3S 6H 7H", stock=LONG_STOCK).do("1 JK, 2 QD, 3 3S")
    assert game.told(ContestStarted) == [ContestStarted((1, 2), 1)]


def test_two_jokers_both_contend():
    game = koira("JK 6C 7C", "JK 6D 7D", "3S 6H 7H", stock=LONG_STOCK).do("1 JK, 2 JK, 3 3S")
    assert game.told(ContestStarted) == [ContestStarted((1, 2, 3), 1)]


def test_a_round_of_nothing_but_jokers_is_a_tie():
    game = koira("KC 6C 7C", "5D 6D 7D", "KS 6H 7H", stock="2C 2D 2H JK JK").do("1 KC, 2 5D, 3 KS")
    assert game.told(ContestStarted) == [ContestStarted((1, 3), 1), ContestStarted((1, 3), 2)]


def test_a_short_stock_sends_the_first_round_to_the_hands():
    game = koira("KC 6C 7C", "5D 6D 7D", "KS 6H 8H", stock="2C 2D 2H 4S").do("1 KC, 2 5D, 3 KS")
    assert (game.view.phase, game.view.contenders, game.turn) == (Phase.CONTEST, (1, 3), 1)
    assert game.do("1 7C").hand(1) == "2C 4S 6C"
    assert (game.view.table[-1].contest_round, game.turn) == (1, 3)


def test_later_rounds_are_played_from_the_hand_however_long_the_stock():
    game = koira("KC 6C 7C", "5D 6D 7D", "KS 6H 8H", stock="2C 2D 2H 4S 4C JC JD JH").do("1 KC, 2 5D, 3 KS")
    assert (game.view.phase, game.view.stock_count, game.turn) == (Phase.CONTEST, 3, 1)
    assert [play.contest_round for play in game.do("1 7C").view.table] == [0, 0, 0, 1, 1, 2]
    assert shares(game.do("3 6H")) == {1: "KC 5D KS 4S 4C 7C 6H"}


def test_each_round_is_judged_alone_and_narrows_the_contest():
    game = koira("KC 6C 7C", "KD 3D 7D", "KS 6H 8H", stock="2C").do("1 KC, 2 KD, 3 KS, 1 6C, 2 3D, 3 6H")
    assert game.view.contenders == (1, 3)
    assert list(shares(game.do("1 2C, 3 8H"))) == [3]


def test_the_only_contender_with_cards_takes_the_pile_without_playing():
    game = koira("KC 6C 7C", "3D 4D 5D", "KS 6H 7H", stock="2C").do("1 KC, 2 3D, 3 KS, 1 6C, 3 6H, 1 7C, 3 7H")
    assert shares(game) == {1: "KC 3D KS 6C 6H 7C 7H"}
    assert not game.told(ContestStarted)


def test_a_contender_without_cards_drops_out():
    game = koira("KC 6C 7C", "KD 6D 7D", "KS 6H 7H", stock="2C 3C")
    game.do("1 KC, 2 KD, 3 KS, 1 6C, 2 6D, 3 6H, 1 7C, 2 7D, 3 7H")
    assert game.told(ContestStarted) == [ContestStarted((1, 2), 3)]


def test_a_pile_that_nobody_can_win_is_dealt_among_the_contenders():
    game = koira("3C 4C 5C", "KD 6D 7D", "KS 6H 7H", stock="2C").do("1 3C, 2 KD, 3 KS, 2 6D, 3 6H, 2 7D, 3 7H")
    assert shares(game) == {2: "3C KS 6H 7H", 3: "KD 6D 7D"}


def test_a_script_without_a_stock_goes_straight_to_shedding():
    assert koira("3C", "4C", "5C").story == ["DealStarted", "PhaseStarted", "TurnStarted"]
    assert koira("3C", "4C", "5C").view.phase is Phase.SHED


def test_shedding_rules_do_not_touch_the_collecting_table():
    game = koira("JC 6C 7C", "5C 6D 7D", "KS 6H 7H", stock="2C", jack_reverses=True).do("1 JC")
    assert not game.view.reversed
