"""Seeded random games: any rules that the engine accepts, any table size, and any legal move."""

from collections.abc import Iterator
from dataclasses import fields, replace
from enum import Enum
from random import Random
from typing import NamedTuple

from president_engine import (
    NOBODY,
    PRESETS,
    Event,
    Move,
    Refusal,
    ScriptedDeal,
    Setup,
    State,
    apply,
    interrupts,
    new_game,
    view,
)
from president_engine.bots import legal_moves, random_move
from president_engine.game_setup import COLLECTING_HAND_SIZE
from president_engine.playing_cards import JOKER, NATURAL_CARDS, card, rank_of, suit_of
from president_engine.rules import MAX_PLAYERS, Rules

# A value that is listed twice comes up twice as often. Switches and enums need no entry.
_VALUES = {
    "decks": (0, 1, 1, 2),
    "jokers": (0, 1, 2, 2),
    "lead_card": (None, JOKER, card("3C"), card("3S"), card("8D"), card("QH"), card("2S")),
    "set_limit": (0, 0, 0, 2, 3, 4, 5, 12),
    "exchange_count": (0, 1, 2, 3),
    "vice_exchange_count": (0, 1, 2),
    "title_reset_streak": (0, 2, 2, 3),
    "hand_size": (0, 0, 0, 1, 3, 7, 17),
    "skip_rank": ("", "", "", "2", "5", "7", "8", "J"),
}
_PLACE_POINTS = ((), (), (2, 1), (5,), (3, 0, -2))
_TARGET_POINTS = (0, 0, 0, 2, 4)


class Step(NamedTuple):
    """One move and what came of it. A game's first step is its deal, with no `before`, `move` or `player`."""

    before: State | None
    move: Move | None
    after: State
    events: list[Event]
    player: int = NOBODY


def preset_setups(deal_count: int = 2) -> list[Setup]:
    """Every preset at every table size."""
    return [
        Setup(preset.rules, player_count, deal_count)
        for preset in PRESETS
        for player_count in range(preset.min_players, preset.max_players + 1)
    ]


def random_setup(rng: Random, deal_count: int = 2) -> Setup:
    """Any accepted combination of all the options, most often at a small table."""
    scoring = rng.choice(_PLACE_POINTS), rng.choice(_TARGET_POINTS)
    while True:
        player_count = rng.randint(2, rng.choice((4, 6, MAX_PLAYERS)))
        options = {option.name: rng.choice(_values_of(option)) for option in fields(Rules)}
        try:
            return Setup(Rules(**options), player_count, deal_count, (), *scoring)
        except Refusal:
            continue


def _values_of(option):
    if isinstance(option.default, bool):
        return (False, True)
    if isinstance(option.default, Enum):
        return tuple(type(option.default))
    return _VALUES[option.name]


def with_short_deals(setup: Setup, rng: Random) -> Setup:
    """Scripts every deal from a few ranks or suits, where rare things are common: ties, big sets, runs, last cards."""
    return replace(setup, scripted_deals=tuple(_short_deal(setup, rng) for _ in range(setup.deal_count)))


def _short_deal(setup, rng):
    players = setup.player_count
    collecting = setup.rules.collect_phase and rng.random() < 0.9
    sizes = [COLLECTING_HAND_SIZE if collecting else rng.randint(1, min(6, 52 // players)) for _ in range(players)]
    stock_size = rng.randint(1, 2 * players) if collecting else 0

    alike = suit_of if setup.rules.runs and rng.random() < 0.5 else rank_of
    lots = {alike(each): rng.random() for each in NATURAL_CARDS}
    deck = sorted(setup.rules.deck(players), key=lambda each: -1 if each == JOKER else lots[alike(each)])
    deck = deck[: sum(sizes) + stock_size + 1]
    # A poor shuffle leaves whole sets and runs in one hand.
    for _ in range(rng.choice((2, len(deck), 2 * len(deck)))):
        deck.insert(rng.randrange(len(deck)), deck.pop(rng.randrange(len(deck))))
    hands = tuple(tuple(deck.pop() for _ in range(size)) for size in sizes)
    return ScriptedDeal(hands, tuple(deck[:stock_size]), rng.choice((0, rng.randint(1, players))))


def random_game(setup: Setup, rng: Random) -> Iterator[Step]:
    """Plays a whole game, one step at a time. A player who may jump in does so half the time."""
    state, events = new_game(setup, rng)
    yield Step(None, None, state, events)
    while state.turn:
        eager = [player for player in state.seating if interrupts(state, player) and rng.random() < 0.5]
        player = rng.choice(eager) if eager else state.turn.player
        seen = view(state, player)
        before, move = state, rng.choice(legal_moves(seen)) if eager else random_move(seen, rng)
        state, events = apply(before, player, move, rng)
        yield Step(before, move, state, events, player)
