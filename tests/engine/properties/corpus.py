"""The games that every property is checked over. `PROPERTY_SCALE=20` plays twenty times as many."""

import os
from functools import cache
from itertools import islice
from random import Random

import pytest

from president_engine import PRESETS, Action, Move, Setup
from president_engine.playing_cards import JOKER, card_names
from tests.support.random_games import preset_setups, random_game, random_setup, with_short_deals

SCALE = int(os.environ.get("PROPERTY_SCALE", "1"))
# Each play is followed by one pass from every other player at most; a deal that takes longer is going in circles.
_MOST_MOVES_A_DEAL = 108 * 15 + 108


def _short_preset(number, rng):
    preset = PRESETS[number % len(PRESETS)]
    return with_short_deals(Setup(preset.rules, rng.randint(3, 5), 4), rng)


_PRESET_SETUPS = preset_setups()
_FAMILIES = {
    "presets": (len(_PRESET_SETUPS), lambda number, _: _PRESET_SETUPS[number % len(_PRESET_SETUPS)]),
    "random_rules": (12, lambda _, rng: random_setup(rng)),
    "short_presets": (48, _short_preset),
    "short_random_rules": (160, lambda _, rng: with_short_deals(random_setup(rng, deal_count=3), rng)),
}
FAMILIES = tuple(_FAMILIES)
each_family = pytest.mark.parametrize("family", FAMILIES)


def new_games(family):
    """Each game is an iterator that plays as it is read, and depends only on its family and number."""
    count, make_setup = _FAMILIES[family]
    for number in range(count * SCALE):
        rng = Random(f"{family} {number}")
        setup = make_setup(number, rng)
        yield islice(random_game(setup, rng), 1 + _MOST_MOVES_A_DEAL * setup.deal_count)


@cache
def _played(family):
    return [list(game) for game in new_games(family)]


def games(family):
    """The same games, played only once at the usual scale. A larger one would not fit in memory."""
    return map(iter, _played(family)) if SCALE == 1 else new_games(family)


def turns(family, share=1.0):
    """Every step of a family's games that is a move, or a random share of them."""
    rng = Random(family)
    return (step for game in games(family) for step in game if step.before and rng.random() < share)


def wild_moves(state, player, rng, count):
    """Random moves, legal or not. Most are near misses: held cards with a rank or suit in common."""
    yield Move(Action.PASS)
    hand = state.hand(player)
    for _ in range(count):
        anchor = rng.choice(hand or (JOKER,))
        of_rank = [each for each in hand if each // 4 == anchor // 4 or each == JOKER]
        of_suit = [each for each in hand if each % 4 == anchor % 4 or each == JOKER]
        source = rng.choice((of_rank, of_rank, of_suit, hand, (*of_rank, anchor), range(JOKER + 1)))
        cards = tuple(rng.sample(source, min(len(source), rng.choice((0, 1, 1, 2, 2, 3, 3, 4, 5)))))
        yield Move(rng.choice((Action.PLAY, Action.PLAY, Action.PLAY, Action.GIVE, Action.DISCARD)), cards)
    yield Move(Action.DRAW, positions=tuple(rng.randint(-1, 8) for _ in range(rng.randint(0, 3))))


def position(state):
    """What a failure prints: enough to set the position up again."""
    hands = " | ".join(" ".join(card_names(hand)) for hand in state.hands)
    table = " | ".join(" ".join(card_names(play.cards)) for play in state.table)
    return f"\nhands: {hands}\ntable: {table}\n{state.phase} {state.turn} passed={state.passed}\n{state.setup.rules}"
