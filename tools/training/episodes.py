"""Deals of self-play. In some, a few seats play as the heuristic does, so that the learners meet another style too.

An episode is a generator. At a learner's turn it yields the seat and the `Outlook` after each legal move, and is
sent the index of the move to make. It returns each learner's place.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from random import Random
from typing import Final, TypeAlias

from president_engine import PRESETS, Action, Move, Phase, Setup, State, apply, new_game, preset, view
from president_engine.bots import collecting_inputs, heuristic_move
from president_engine.bots.outlook import Outlook, after, outlook
from president_engine.bots.playout import play_on
from president_engine.bots.policy import expected_place
from president_engine.game import start_deal
from president_engine.kernel.offers import legal_moves
from president_engine.kernel.packing import Seat
from president_engine.shedding import position_of

Episode: TypeAlias = Generator[tuple[Seat, list[Outlook]], int, dict[Seat, float]]

_SHARES: Final = {"president": 6, "presidentin_koira": 6, "daifugo": 10}
"""The relative frequency of each preset in training. A preset that is not listed has 1."""
_PLAYER_COUNTS: Final = (2, 8, *[3, 4, 5, 6] * 3)
_USUAL_PLAYER_COUNTS: Final = {"daifugo": 5}
"""Half of a preset's deals have its usual number of players, which is four unless it is listed."""
_LEARNING_SHARES: Final = (1, 1, 0.8, 0.4)
_WITH_TITLES: Final = 0.2


def shedding_starts(rng: Random) -> Iterator[State]:
    while True:
        state = _dealt(rng.choices(PRESETS, [_SHARES.get(each.name, 1) for each in PRESETS])[0].name, rng)
        while state.turn and state.phase is not Phase.SHED:
            state = _after_heuristic(state, rng)
        if state.turn:
            yield state


def shedding_episodes(rng: Random) -> Iterator[Episode]:
    for state in shedding_starts(rng):
        yield _shed(state, _learners(state, rng))


def collecting_episodes(rng: Random) -> Iterator[Episode]:
    while True:
        state = _dealt("presidentin_koira", rng)
        yield _collect(state, _learners(state, rng), rng)


def _dealt(name: str, rng: Random) -> State:
    chosen = preset(name)
    players = min(rng.choice((rng.choice(_PLAYER_COUNTS), _USUAL_PLAYER_COUNTS.get(name, 4))), chosen.max_players)
    if players == 2 and chosen.rules.collect_phase:
        players = 3
    rules = replace(chosen.rules, hand_size=17) if players == 2 else chosen.rules
    if rng.random() > _WITH_TITLES:
        return new_game(Setup(rules, players, 1), rng)[0]
    state = new_game(Setup(rules, players, 2), rng)[0]
    state.ranking = tuple(rng.sample(state.seating, players))  # In place of playing the first deal.
    state.turn = start_deal(state, [], rng)
    return state.copy()


def _learners(state: State, rng: Random) -> list[Seat]:
    seats = range(len(state.seating))
    return rng.sample(seats, round(rng.choice(_LEARNING_SHARES) * len(seats)))


def _after_heuristic(state: State, rng: Random) -> State:
    assert state.turn
    return apply(state, state.turn.player, heuristic_move(view(state, state.turn.player)), rng)[0]


def _shed(state: State, learners: list[Seat]) -> Episode:
    position, seats = position_of(state).copy(), sum(1 << seat for seat in learners)
    for seat in learners:
        yield seat, [outlook(position, seat)]
    play_on(position, seats, stop_at=seats)
    while position.still_in & seats:
        seat = position.on_turn
        options = [after(position, move) for move in legal_moves(position, seat)]
        position = options[(yield seat, [outlook(each, seat) for each in options]) if len(options) > 1 else 0]
        play_on(position, seats, stop_at=seats)
    return {seat: position.places[seat] for seat in learners}


def _collect(state: State, learners: list[Seat], rng: Random) -> Episode:
    """An episode of collecting. It ends when shedding begins, with the places that the shedding network predicts."""
    while state.turn and state.phase is not Phase.SHED:
        player = state.turn.player
        if state.is_collecting() and (seat := state.seating.index(player)) in learners:
            seen, rivals = view(state, player), len(state.seating) - 1
            taken = tuple(card for other in state.seating if other != player for card in state.won[other - 1])
            index = yield (
                seat,
                [Outlook(1, rivals, collecting_inputs.inputs_for(seen, taken, each)) for each in seen.hand],
            )
            state = apply(state, player, Move(Action.PLAY, (seen.hand[index],)), rng)[0]
        else:
            state = _after_heuristic(state, rng)
    return {seat: expected_place(position_of(state), seat) for seat in learners}
