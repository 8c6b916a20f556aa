"""What the prompt of `president play` makes of typing."""

from random import Random

import pytest

from president.v1.game_pb2 import You
from president.v1.moves_pb2 import MOVE_ACTION_DRAW, MOVE_ACTION_GIVE, MOVE_ACTION_PASS, MOVE_ACTION_PLAY, Choice
from president_cli.terminal.answers import NotUnderstood, read_move
from president_cli.terminal.menu import entries, joker_readings
from president_engine import Action, apply, card_names, choices, interrupts
from president_service.convert.moves import move_from_proto, write_choices
from tests.support.random_games import random_game, random_setup, with_short_deals

FOLLOWING_A_PAIR = You(
    hand=["4C", "7C", "7H", "7S", "10D", "10H", "KS", "JK"],
    choices=[
        Choice(action=MOVE_ACTION_PLAY, pool=["7C", "7H", "7S"], pick=2),
        Choice(action=MOVE_ACTION_PLAY, required=["10D", "10H"]),
        Choice(action=MOVE_ACTION_PLAY, required=["KS", "JK"]),
        Choice(action=MOVE_ACTION_PASS),
    ],
)
DRAWING = You(choices=[Choice(action=MOVE_ACTION_DRAW, pick=2, donor=2, position_count=5)])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("７ｈ、７ｓ", "7H 7S"),
        *[(typed, "7H 7S") for typed in ("7h 7s", "7S,7H", "7h7s", "♥️7 ♠7", "play 7h and 7s", "h7 + s7", "7♥ 7♠.")],
        *[(typed, "7C 7H") for typed in ("1", "1)", "7 7", "77")],
        *[(typed, "10D 10H") for typed in ("2", "10 10", "1010", "tt", "TD th")],
        *[(typed, "KS JK") for typed in ("k joker", "JK ks", "kjk")],
        ("7s 7", "7C 7S"),
    ],
)
def test_cards_are_read_as_people_type_them(typed, meant):
    assert sorted(read_move(typed, FOLLOWING_A_PAIR).cards) == sorted(meant.split())


@pytest.mark.parametrize("typed", ["p", "PASS", "pass."])
def test_a_pass_is_read(typed):
    assert read_move(typed, FOLLOWING_A_PAIR).action == MOVE_ACTION_PASS


def test_cards_that_fit_no_choice_are_left_for_the_server_to_refuse():
    only_a_pass = You(hand=FOLLOWING_A_PAIR.hand, choices=[Choice(action=MOVE_ACTION_PASS)])
    move = read_move("k 9d", only_a_pass)
    assert (move.action, move.cards) == (MOVE_ACTION_PLAY, ["9D", "KS"])


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("7", "There is no choice 7"),
        ("0", "There is no choice 0"),
        ("q q", "You do not have any Qs"),
        ("k k", "You do not have that many Ks"),
        ("7x", "Type a number from the list"),
        ("²", "Type a number from the list"),
        ("\x1b[A", "Type a number from the list"),
    ],
)
def test_nonsense_gets_advice(typed, advice):
    with pytest.raises(NotUnderstood, match=advice):
        read_move(typed, FOLLOWING_A_PAIR)


@pytest.mark.parametrize("typed", ["1", "3", "7", "10"])
def test_a_lone_number_is_no_rank_even_when_nothing_is_numbered(typed):
    only_a_pass = You(hand=FOLLOWING_A_PAIR.hand, choices=[Choice(action=MOVE_ACTION_PASS)])
    with pytest.raises(NotUnderstood, match=f"There is no choice {typed}. You can only pass"):
        read_move(typed, only_a_pass)
    any_two = You(hand=only_a_pass.hand, choices=[Choice(action=MOVE_ACTION_GIVE, pool=only_a_pass.hand, pick=2)])
    with pytest.raises(NotUnderstood, match=f"There is no choice {typed}. To name a card"):
        read_move(typed, any_two)


def test_positions_are_typed_from_one():
    assert read_move("5, 1", DRAWING).positions == [0, 4]


@pytest.mark.parametrize("typed", ["1", "1 1", "0 1", "1 6", "1 2 3", "7h 7s"])
def test_a_draw_needs_the_right_number_of_real_positions(typed):
    with pytest.raises(NotUnderstood, match="2 different positions from 1 to 5"):
        read_move(typed, DRAWING)


def test_under_any_rules_every_numbered_choice_is_legal_and_every_legal_move_can_be_typed():
    rng = Random(1)
    for _ in range(60):
        for state, made, _, _, player in list(random_game(with_short_deals(random_setup(rng), rng), rng))[1:]:
            you = You(hand=card_names(state.hand(player)))
            write_choices(interrupts(state, player) or choices(state), you.choices)
            numbers = [str(number) for number in range(1, len(entries(you.choices)) + 1)]
            for typed in ["any"] if made.action is Action.DRAW else numbers:
                apply(state, player, move_from_proto(read_move(typed, you)), rng)
            if made.cards:
                move = read_move(" ".join(card_names(made.cards)).lower(), you)
                readings = map(move_from_proto, joker_readings(you.choices, move))
                assert (sorted(made.cards), made.joker_as) in [(sorted(each.cards), each.joker_as) for each in readings]
