import random
from collections import Counter

import pytest

from president_engine import JOKER, Phase, Rules, Setup, apply, choices, new_game, preset
from tests.engine.positions import KOIRA, Game, deal, quick_deal, script, text, win_in_order


class Unshuffled:
    """Leaves the deck in order, and makes player 2 the dealer."""

    def shuffle(self, items):
        pass

    def randrange(self, stop):
        return 1


def test_the_first_dealer_is_random():
    assert {new_game(Setup(Rules(), 4, 1), random.Random(seed))[0].dealer for seed in range(30)} == {1, 2, 3, 4}


def test_the_deal_moves_one_seat_on():
    game = Game(quick_deal(3), script("4C", "5C", "6C"), script("4C", "5C", "6C"), exchange_count=0)
    assert [win_in_order(game).view.dealer, win_in_order(game).view.dealer] == [1, 2]


def test_a_script_is_dealt_by_the_highest_number_unless_it_names_a_dealer():
    assert deal("4C", "5C", "6C").view.dealer == 3
    assert deal("4C", "5C", "6C", dealer=1).view.dealer == 1


def test_all_cards_go_out_one_at_a_time_starting_next_to_the_dealer():
    state, _ = new_game(Setup(Rules(), 3, 1), Unshuffled())
    assert [sorted(hand) for hand in state.hands] == [list(range(first, 52, 3)) for first in (1, 2, 0)]
    assert state.stock == ()


def test_collecting_starts_from_three_cards_each_and_a_stock():
    state, _ = new_game(Setup(preset(KOIRA).rules, 3, 1), Unshuffled())
    assert [text(hand) for hand in state.hands] == ["2D 3C 3S", "2H 3D 4C", "2C 2S 3H"]
    assert state.stock == (*range(9, 52), JOKER, JOKER)
    assert (state.phase, state.turn.player) == (Phase.COLLECT, 3)


@pytest.mark.parametrize(("decks", "players", "copies"), [(0, 7, 1), (0, 8, 2), (1, 14, 1), (2, 3, 2)])
def test_there_are_two_decks_from_eight_players_unless_the_rules_say(decks, players, copies):
    state, _ = new_game(Setup(Rules(decks=decks, jokers=1), players, 1), random.Random(0))
    assert Counter(card for hand in state.hands for card in hand) == dict.fromkeys(range(53), copies)


def test_two_games_get_different_cards_by_default(monkeypatch):
    monkeypatch.setattr(random.SystemRandom, "getrandbits", random.Random(0).getrandbits)
    assert new_game(Setup(Rules(), 4, 1))[0].hands != new_game(Setup(Rules(), 4, 1))[0].hands


def test_deals_after_the_scripted_ones_are_shuffled():
    rng = random.Random(0)
    state, _ = new_game(Setup(Rules(), 3, 2, (quick_deal(3),)), rng)
    while state.deal_number == 1:
        state, _ = apply(state, state.turn.player, choices(state)[0].first_move(), rng)
    assert sum(map(len, state.hands)) == 52


def test_a_hand_size_leaves_the_rest_of_the_deck_out():
    state, _ = new_game(Setup(Rules(hand_size=3), 2, 1), Unshuffled())
    assert [sorted(hand) for hand in state.hands] == [[0, 2, 4], [1, 3, 5]]
    assert state.stock == ()


def test_a_script_is_dealt_as_it_is_whatever_the_hand_size():
    assert deal("4C 5C 6C", "7C", hand_size=2).each("card_count") == [3, 1]
