"""No game can spoil another: whatever two games have in common cannot be changed."""

import random
from dataclasses import FrozenInstanceError, fields, is_dataclass, replace
from enum import Enum

import pytest

import president_engine
from president_engine import PRESETS, Action, Choice, Setup, apply, cards, choices, new_game, seen_by, view
from president_engine.bots import heuristic_move, random_move, search_move
from tests.engine.positions import deal


def handed_out(rules):
    """All that the engine gives its user during one game, which is the same game each time."""
    rng = random.Random(1)
    state, events = new_game(Setup(rules, 4, 2), rng)
    values, log = [rules.ladder, rules.deck(4)], []
    while state.turn:
        seen = view(state, state.turn.player)
        log += [seen_by(event, seen.viewer) for event in events]
        moves = [heuristic_move(seen), random_move(seen, rng), seen.choices[0].first_move()]
        values += [state, events, seen, choices(state), moves]
        if state.turn.number == 1:
            values.append(search_move(seen, log, rng, iter([True, False]).__next__))
        state, events = apply(state, seen.viewer, moves[1], rng)
    return [*values, state, events, log]


def reachable(roots):
    """Every object that public attributes and indexing lead to, by its id."""
    found, due = {}, list(roots)
    while due:
        value = due.pop()
        if id(value) not in found:
            found[id(value)] = value
            if isinstance(value, tuple | list):
                due += value
            elif isinstance(value, dict):
                due += value.values()
            elif is_dataclass(value):
                due += [getattr(value, field.name) for field in fields(value) if not field.name.startswith("_")]
    return found


def is_immutable(value):
    if is_dataclass(value):
        return value.__dataclass_params__.frozen
    return isinstance(value, int | str | tuple | Enum | None)


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_all_that_two_games_share_is_immutable(game):
    one, other = reachable(handed_out(game.rules)), reachable(handed_out(game.rules))
    shared = [one[key] for key in one.keys() & other.keys()]
    assert any(isinstance(value, Choice) for value in shared)
    assert {type(value) for value in shared if not is_immutable(value)} == set()


def test_the_public_constants_are_immutable():
    constants = [getattr(president_engine, name) for name in president_engine.__all__ if name.isupper()]
    assert {type(value) for value in reachable(constants).values() if not is_immutable(value)} == set()


def test_changing_a_choice_is_refused_and_a_new_game_has_its_own():
    choice = choices(deal("4C", "5C", "6C").state)[0]
    with pytest.raises(FrozenInstanceError):
        choice.pick = 2
    assert replace(choice, pick=2).pick == 2
    assert choices(deal("4C", "5C", "6C").state) == (Choice(Action.PLAY, pool=cards("4C"), pick=1),)
