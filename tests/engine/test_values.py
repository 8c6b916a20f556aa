"""What a user of the library relies on, beyond the rules."""

import copy
import pickle
import random
from dataclasses import fields, replace

import pytest

import president_engine
from president_engine import (
    PRESETS,
    Action,
    CardsPlayed,
    ContestStarted,
    Finish,
    Move,
    PileWon,
    Play,
    PlayerFinished,
    RankOrderReversed,
    Reason,
    Refusal,
    Setup,
    Share,
    State,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
    TurnStarted,
    apply,
    card,
    cards,
    choices,
    narrate,
    new_game,
    seen_by,
    view,
)
from tests.engine.positions import deal, koira, second_deal

NAMES = ["Ada", "Bo", "Cy"]


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_a_move_leaves_the_old_state_as_it_was_and_everything_pickles(game):
    rng = random.Random(1)
    state, _ = new_game(Setup(game.rules, 4, 2), rng)
    while state.turn:
        before, kept = state, pickle.dumps(state)
        move = rng.choice(choices(state)).first_move()
        state, events = apply(state, state.turn.player, move, rng)
        assert before == pickle.loads(kept)
        values = (move, events, view(state, 1))
        assert pickle.loads(pickle.dumps(values)) == values


def test_a_refusal_pickles_and_prints_as_its_message():
    refusal = pickle.loads(pickle.dumps(Refusal(Reason.NOT_A_SET, "no")))
    assert (refusal.reason, refusal.message, str(refusal)) == (Reason.NOT_A_SET, "no", "no")


def test_copy_carries_every_field():
    state = deal("4C", "5C", "6C").state
    numbers = iter(range(100, 200))
    marked = {}
    for field in fields(State):
        value = getattr(state, field.name)
        if field.init and isinstance(value, bool):
            marked[field.name] = not value
        elif field.init and isinstance(value, int | tuple):
            marked[field.name] = next(numbers) if isinstance(value, int) else (next(numbers),)
    state = replace(state, **marked)
    assert state.copy() == state == copy.copy(state)


def test_a_changed_copy_does_not_inherit_the_choices():
    state = deal("4C", "5C", "6C").state
    redealt = replace(state, hands=((card("9C"),), *state.hands[1:]))
    assert choices(redealt)[0].first_move() == Move(Action.PLAY, (card("9C"),))


def test_a_turn_is_announced_with_its_choices_to_its_player_alone():
    game = deal("4C", "5C", "6C")
    (started,) = game.told(TurnStarted)
    assert [seen_by(started, viewer).choices for viewer in (0, 1, 2)] == [(), choices(game.state), ()]


def test_each_player_sees_only_their_own_dealt_hand():
    dealt = deal("4C", "5C", "6C").events[0]
    assert seen_by(dealt, 2).hands == ((), (card("5C"),), ())
    assert seen_by(dealt, 0).hands == ((), (), ())


def test_a_spectator_sees_no_cards_and_no_choices():
    seen = view(koira("AC 3C 4C", "2D 3D 4D", "2H 3H 4H", stock="9C").state, 0)
    assert (seen.hand, seen.won_cards, seen.choices, seen.stock_count) == ((), (), (), 1)


@pytest.mark.parametrize("viewer", [-1, 4])
def test_there_is_no_view_for_a_player_who_is_not_there(viewer):
    with pytest.raises(ValueError, match="there is no player"):
        view(deal("4C", "5C", "6C").state, viewer)


def test_a_card_code_outside_the_deck_is_refused():
    assert deal("4C", "5C", "6C").refuses((1, Move(Action.PLAY, (99,)))) == "UNKNOWN_CARD"


def test_narration_tells_only_what_the_viewer_saw():
    gift = second_deal("4D", "7D", "AC 2C").do("3 give AC 2C").events[0]
    assert narrate(seen_by(gift, 1), NAMES) == "Cy gives AC 2C to Ada."
    assert narrate(seen_by(gift, 2), NAMES) == "Cy gives 2 cards to Ada."
    drawn = koira("AC 3C 4C", "2D 3D 4D", "2H 3H 4H", stock="9C").do("1 3C").events[1]
    assert [narrate(seen_by(drawn, viewer), NAMES) for viewer in (1, 2)] == ["Ada draws 9C from the stock.", ""]


@pytest.mark.parametrize(
    ("event", "line"),
    [
        (TurnSkipped(2), "Bo is skipped."),
        (RankOrderReversed(True), "The order is reversed: lower ranks win."),
        (ContestStarted((3, 1, 2), 2), "Cy, Ada and Bo contest the pile again, in round 2."),
        (PileWon((Share(1, (0, 1)), Share(3, (2,)))), "The pile is split: Ada takes 2 cards and Cy takes 1 card."),
        (CardsPlayed(Play(1, cards("5H 6H JK"), cards("7H")), ()), "Ada plays 5H 6H JK, with the joker as 7H."),
    ],
)
def test_rare_events_are_narrated(event, line):
    assert narrate(event, NAMES) == line


def test_every_way_to_finish_or_to_win_a_trick_has_its_own_words():
    events = [PlayerFinished(1, 1, reason, 0) for reason in Finish] + [
        TrickEnded(1, reason, False) for reason in TrickEnd
    ]
    assert len({narrate(event, NAMES) for event in events}) == len(events)


def test_every_public_name_exists():
    assert [name for name in president_engine.__all__ if not hasattr(president_engine, name)] == []
