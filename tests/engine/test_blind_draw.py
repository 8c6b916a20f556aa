from president_engine import Action, BlindDraw, CardsMoved, Choice, Phase, Turn, cards, choices, seen_by
from tests.engine.positions import koira


class Reversing:
    """A predictable shuffle: it reverses the cards."""

    def __init__(self):
        self.shuffles = 0

    def shuffle(self, items):
        self.shuffles += 1
        items.reverse()


def one_winner(winner=1, **options):
    """Player `winner` takes the only trick, and then holds six cards."""
    game = koira("AC 3C 4C", "AD 3D 4D", "AH 3H 4H", stock="9C 9D 9H", **options)
    for _ in range(3):
        game.do(f"{game.turn} {'A' if game.turn == winner else '3'}{'CDH'[game.turn - 1]}")
    return game


def two_winners(**options):
    """Players 1 and 3 take a trick each."""
    game = koira("AC 3C 4C", "2D 3D 4D", "AH 3H 4H", "2S 3S 4S", stock="9C 9D 9H 9S QC", **options)
    return game.do("1 AC, 2 2D, 3 3H, 4 2S, 1 3C, 2 3D, 3 AH, 4 3S")


def draws(game):
    seen = []
    while game.view.phase is Phase.DRAW:
        turn = game.state.turn
        seen.append((turn.player, turn.other_player, turn.count))
        game.do(f"{turn.player} draw {' '.join(map(str, range(turn.count)))}")
    return seen


def test_whoever_won_nothing_draws_two_from_each_donor_clockwise():
    assert draws(two_winners()) == [(2, 3, 2), (2, 1, 2), (4, 1, 2), (4, 3, 2)]


def test_drawers_start_next_to_the_dealer():
    assert draws(one_winner(dealer=2)) == [(3, 1, 2), (2, 1, 2)]


def test_a_donor_keeps_one_card_and_is_then_skipped():
    game = koira("AC 3C 4C", "2D 3D 4D", "2H 3H 4H", "2S 3S 4S", "5C 5D 5H", "6C 6D 6H", stock="9C")
    game.do("1 AC, 2 2D, 3 2H, 4 2S, 5 5C, 6 6C")
    assert draws(game) == [(2, 1, 2), (3, 1, 2), (4, 1, 2), (5, 1, 2)]
    assert game.each("card_count") == [1, 4, 4, 4, 4, 2]


def test_a_donor_with_two_cards_gives_one():
    game = koira("2C 3C 4C", "2D 3D 4D", "2H 3H 4H", "5C 5D 5H", "6C 6D 6H", "AS 3S 4S", stock="9C")
    game.do("1 2C, 2 2D, 3 2H, 4 5C, 5 6C, 6 AS")
    assert draws(game) == [(1, 6, 2), (2, 6, 2), (3, 6, 2), (4, 6, 1)]


def test_under_holds_nothing_a_hand_card_rules_out_drawing():
    assert one_winner(blind_draw=BlindDraw.HOLDS_NOTHING).view.phase is Phase.SHED


def test_drawers_and_donors_are_fixed_before_the_first_draw():
    game = koira("KC 6C 7C", "KD 6D 7D", "KS 6H 7H", stock="2C", blind_draw=BlindDraw.HOLDS_NOTHING)
    game.do("1 KC, 2 KD, 3 KS, 1 6C, 2 6D, 3 6H, 1 7C, 2 7D, 3 7H")
    assert game.each("card_count") == [10, 0, 0]
    assert draws(game) == [(2, 1, 2), (3, 1, 2)]


def test_the_turn_and_its_choice_say_what_to_draw():
    game = one_winner()
    assert game.state.turn == Turn(4, 2, 1, 2)
    assert choices(game.state) == (Choice(Action.DRAW, pick=2, donor=1, position_count=6),)


def test_the_draw_is_compulsory():
    assert one_winner().refuses("2 pass") == "WRONG_ACTION"
    assert one_winner().refuses("2 draw") == "WRONG_COUNT"
    assert one_winner().refuses("2 draw 0") == "WRONG_COUNT"


def test_positions_must_be_distinct_and_in_the_hand():
    assert [one_winner().refuses(f"2 draw {bad}") for bad in ("1 1", "0 6", "-1 0")] == ["BAD_POSITION"] * 3


def test_the_hand_is_shuffled_afresh_for_each_draw():
    game = one_winner(rng=Reversing())
    assert game.hand(1) == "3C 3D 3H 4C 9C AC"
    assert game.do("2 draw 5 0").told(CardsMoved) == [CardsMoved(Action.DRAW, 1, 2, 2, (5, 0), cards("3C AC"))]
    assert (game.hand(1), game.hand(2)) == ("3D 3H 4C 9C", "3C 4D 9D AC AD")
    assert game.do("3 draw 0 1").rng.shuffles == 2


def test_only_the_two_concerned_learn_the_drawn_cards():
    (moved,) = one_winner().do("2 draw 0 1").told(CardsMoved)
    assert [len(seen_by(moved, viewer).cards) for viewer in (0, 1, 2, 3)] == [0, 2, 2, 0]
