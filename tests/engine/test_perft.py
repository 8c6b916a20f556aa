"""Perft: counts the sequences of moves from a position, by the kernel alone and by `apply`."""

import pytest

from president_engine import PRESETS, Phase, Setup, apply, choices, interrupts, new_game
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.packing import pack, unpack
from president_engine.kernel.steps import cards_due, hand_over, step
from president_engine.shedding import position_of
from tests.engine.test_playthroughs import SteadyChance

DEPTH = 4
COUNTS = {
    "president": 815,
    "presidentin_koira": 526,
    "daifugo": 3205,
    "tycoon": 1217,
    "dutch": 1421,
    "french": 2570,
    "american": 2147,
    "daifugo_party": 2550,
}


def by_apply(state, depth):
    if not depth or not state.turn:
        return 1
    offered = {player: interrupts(state, player) for player in state.seating} | {state.turn.player: choices(state)}
    moves = [(player, choice.first_move()) for player in offered for choice in offered[player]]
    return sum(by_apply(apply(state, *move)[0], depth - 1) for move in moves)


def by_kernel(position, depth):
    if not depth or not position.still_in:
        return 1
    if position.is_handing_over:
        after = position.copy()
        ladder, hand = position.rules.ladder, position.hands[position.on_turn]
        hand_over(after, pack(ladder, unpack(ladder, hand)[: cards_due(position)]))
        return by_kernel(after, depth - 1)
    count = 0
    for seat in range(len(position.hands)):
        for move in legal_moves(position, seat):
            after = position.copy()
            step(after, seat, move)
            count += by_kernel(after, depth - 1)
    return count


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_the_kernel_has_the_same_tree_as_the_checked_engine(game):
    rng = SteadyChance(1)
    state, _ = new_game(Setup(game.rules, 4, 1), rng)
    while state.phase is not Phase.SHED:
        state, _ = apply(state, state.turn.player, choices(state)[0].first_move(), rng)
    assert by_kernel(position_of(state), DEPTH) == by_apply(state, DEPTH) == COUNTS[game.name]
