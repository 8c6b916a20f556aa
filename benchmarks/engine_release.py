"""The engine's speed against the released one's, in plain Python. Both play the same deals, with four players."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from random import Random
from time import thread_time
from typing import Any, Final

import president_engine
from benchmarks import released
from benchmarks.rows import Options, Row
from president_engine import bots
from president_engine.bots.playout import play_on
from president_engine.shedding.packing import pack
from president_engine.shedding.phase import position_of

_PRESETS: Final = ("president", "presidentin_koira", "daifugo")
_PLAYOUTS_OF_A_DEAL: Final = 50

_Work = Callable[[Any, str, Random], tuple[int, float]]
"""Takes an engine and a preset, does a little work, and gives its count and its CPU time."""


def beside_the_release(options: Options) -> Iterator[Row]:
    works = {"`choices` with `apply`": _random_deal, "Playouts to the end": _playouts, "Search's playouts": _search}
    for label, work in works.items():
        for preset in _PRESETS:
            rate = partial(_rate, work, preset, options.seconds / 10)
            rounds = [(rate(president_engine, seed), rate(released.engine(), seed)) for seed in range(options.rounds)]
            ratio = statistics.median(ours / theirs for ours, theirs in rounds)
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            detail = f"{ours:,.0f} a second against {theirs:,.0f}"
            yield Row(f"{label} against the release: `{preset}`", f"{ratio:.2f}×", "1× or more", ratio >= 1, detail)


def _rate(work: _Work, preset: str, seconds: float, engine: Any, seed: int) -> float:
    total, spent = 0, 0.0
    for number in count():
        done, took = work(engine, preset, Random(f"{seed} {number}"))
        total, spent = total + done, spent + took
        if spent >= seconds:
            break
    return total / spent


def _random_deal(engine: Any, preset: str, rng: Random) -> tuple[int, float]:
    state, _ = engine.new_game(engine.Setup(engine.preset(preset).rules, 4, 1), rng)
    start, moves = thread_time(), 0
    while state.turn:
        state, _ = engine.apply(state, state.turn.player, rng.choice(engine.choices(state)).first_move(), rng)
        moves += 1
    return moves, thread_time() - start


def _first_lead(engine: Any, preset: str, rng: Random) -> tuple[Any, list[Any]]:
    state, events = engine.new_game(engine.Setup(engine.preset(preset).rules, 4, 1), rng)
    while state.phase is not engine.Phase.SHED:
        state, latest = engine.apply(state, state.turn.player, rng.choice(engine.choices(state)).first_move(), rng)
        events += latest
    return state, events


def _playouts(engine: Any, preset: str, rng: Random) -> tuple[int, float]:
    """The rivals' cards are dealt again, and the heuristic plays every seat until the leader has a place."""
    state, events = _first_lead(engine, preset, rng)
    playout = _our_playout(state) if engine is president_engine else _released_playout(state, events)
    leader, *rivals = state.clockwise_after(state.turn.player)[::-1]
    hands, deals = {player: state.hand(player) for player in state.seating}, []
    for _ in range(_PLAYOUTS_OF_A_DEAL):
        hidden = [card for rival in rivals for card in hands[rival]]
        rng.shuffle(hidden)
        deals.append({leader: hands[leader]} | {rival: [hidden.pop() for _ in hands[rival]] for rival in rivals})
    start = thread_time()
    for deal in deals:
        playout(deal)
    return len(deals), thread_time() - start


def _our_playout(state: Any) -> Callable[[Any], None]:
    def playout(hands: Any) -> None:
        position = position_of(state).copy()
        position.hands = [pack(position.rules.ladder, hands[player]) for player in position.players]
        play_on(position, 1 << position.on_turn, stop_at=0)

    return playout


def _released_playout(state: Any, events: list[Any]) -> Callable[[Any], None]:
    model, sort_hand = released.engine("bots.playout"), released.engine("bots.hand").sort_hand
    position = model.read_position(released.engine().view(state, state.turn.player), events)

    def playout(hands: Any) -> None:
        model.Playout(position, [sort_hand(hands[player], position.trick.order) for player in position.players]).place()

    return playout


def _search(engine: Any, preset: str, rng: Random) -> tuple[int, float]:
    """As many as a search for the first lead gets through, with its sampling. Today's end early, in the network."""
    state, events = _first_lead(engine, preset, rng)
    search_move = bots.search_move if engine is president_engine else released.engine("bots").search_move
    start, playouts = thread_time(), count(1)
    search_move(
        engine.view(state, state.turn.player),
        events,
        rng,
        lambda: bool(next(playouts)) and thread_time() < start + released.THINK_SECONDS,
    )
    return next(playouts) - 1, thread_time() - start
