from dataclasses import replace

from president_engine import JOKER, Finish, LaterLead, PlayerFinished
from tests.engine.positions import KOIRA, deal, koira, second_deal


def test_the_holder_of_the_lead_card_leads_with_anything():
    game = deal("4C", "3C 9H", "5C")
    assert (game.turn, game.offered) == (2, ["3C", "9H"])


def test_without_a_lead_card_the_player_next_to_the_dealer_leads():
    assert deal("4C", "3C", "5C", lead_card=None, dealer=2).turn == 3


def test_when_nobody_holds_the_lead_card_the_player_next_to_the_dealer_leads_freely():
    game = koira("4C", "5C 6C", "7C", dealer=1)
    assert (game.turn, game.offered) == (2, ["5C", "6C"])


def test_of_two_holders_the_first_from_the_dealers_left_leads():
    assert deal("3C", "4C", "3C", decks=2, dealer=1).turn == 3


def test_a_leader_chosen_by_the_card_must_include_it():
    game = koira("4C", "2S 2H 7C JK", "5C")
    assert game.offered == ["2S", "2H 2S", "2S JK", "2H 2S JK"]
    assert game.refusal("2 2H").message == "the first play must include 2S"


def test_a_joker_cannot_stand_in_for_the_lead_card():
    assert koira("4C", "2S 2H JK", "5C").refuses("2 2H JK as 2S") == "LEAD_CARD_REQUIRED"


def test_the_lead_card_binds_only_the_first_play():
    game = koira("2S 4C 9C", "3C", "3D").do("1 2S, 2 pass, 3 pass")
    assert game.offered == ["4C", "9C"]


def test_a_run_may_carry_the_lead_card():
    assert deal("3C 4C 5C 6C", "4D", "5D", runs=True, must_play_lead_card=True).offered == [
        "3C",
        "3C 4C 5C",
        "3C 4C 5C 6C",
    ]


def test_later_lead_says_who_leads_once_there_are_titles():
    leaders = {rule: second_deal("4D", "3C", "5D", exchange_count=0, later_lead=rule).turn for rule in LaterLead}
    assert leaders == {LaterLead.PRESIDENT: 1, LaterLead.LEAD_CARD: 2, LaterLead.LAST: 3}


def test_a_leader_chosen_by_title_need_not_play_the_lead_card():
    assert second_deal("3C 4D", "6D", "5D", exchange_count=0, must_play_lead_card=True).offered == ["3C", "4D"]


def test_the_lead_card_counts_where_the_exchange_left_it():
    assert second_deal("2S 5D 6D", "7D", "KD AD", base=KOIRA).do("3 give KD AD, 1 give 2S 5D").turn == 3


def test_a_player_who_starts_with_only_jokers_is_out_and_the_next_one_leads_freely():
    game = koira("4C", "JK", "5C 6C", "7C", lead_card=JOKER)
    assert game.told(PlayerFinished) == [PlayerFinished(2, 4, Finish.ONLY_JOKERS, 1)]
    assert (game.turn, game.offered) == (3, ["5C", "6C"])


def test_hands_are_checked_clockwise_from_next_to_the_dealer():
    assert koira("JK", "4C", "JK", "5C", dealer=2).places == [3, 0, 4, 0]


def test_a_deal_can_be_over_before_anybody_plays():
    game = koira("JK", "JK", "5C")
    assert (game.places, game.turn) == ([3, 2, 1], None)


def test_a_player_who_starts_with_no_cards_comes_first_and_topples_the_president():
    game = second_deal("4D", "5D", "6D", "7D", exchange_count=1, president_falls=True).do("4 give 7D")
    game.state = replace(game.state, hands=(game.state.hand(1), (), *game.state.hands[2:]))
    game.do("1 give 4D")
    assert (game.places, game.turn) == ([4, 1, 0, 0], 3)
