"""A seeded game of each preset, as text, so that any change to the rules shows as a diff.

After a change that is meant, write them anew with `python -m tests.engine.test_playthroughs`.
"""

import random
from pathlib import Path

import pytest

from president_engine import PRESETS, Action, DealStarted, Move, Setup, apply, choices, narrate, new_game
from tests.engine.positions import text

FOLDER = Path(__file__).parent / "playthroughs"
NAMES = ("Ada", "Bo", "Cy", "Di")


class SteadyChance:
    """Of `random.Random`, only `random()` is promised to stay the same from one Python version to the next."""

    def __init__(self, seed):
        self._source = random.Random(seed)

    def randrange(self, stop):
        return int(self._source.random() * stop)

    def shuffle(self, items):
        items.sort(key=lambda _: self._source.random())


def choice_text(choice):
    if choice.action is Action.PASS:
        return "pass"
    if choice.action is Action.DRAW:
        return f"{choice.pick} of {choice.position_count} positions"
    picked = text(choice.pool) if choice.pick == len(choice.pool) else f"{choice.pick} of ({text(choice.pool)})"
    parts = (picked, text(choice.required), f"as {text(choice.joker_as)}" if choice.joker_as else "")
    return " ".join(part for part in parts if part)


def lines_of(events):
    for event in events:
        if line := narrate(event, NAMES):
            yield line
        if isinstance(event, DealStarted):
            yield from (f"  {name}: {text(hand)}" for name, hand in zip(NAMES, event.hands, strict=True))


def any_move(offered, rng):
    choice = offered[rng.randrange(len(offered))]
    if choice.action is Action.DRAW:
        return choice.first_move()
    pool = list(choice.pool)
    rng.shuffle(pool)
    return Move(choice.action, choice.required + tuple(pool[: choice.pick]), choice.joker_as)


def playthrough(game):
    rng = SteadyChance(1)
    state, events = new_game(Setup(game.rules, len(NAMES), deal_count=2), rng)
    lines = list(lines_of(events))
    while state.turn:
        lines.append(f"    [{' | '.join(choice_text(choice) for choice in choices(state))}]")
        state, events = apply(state, state.turn.player, any_move(choices(state), rng), rng)
        lines += lines_of(events)
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("game", PRESETS, ids=lambda each: each.name)
def test_a_preset_plays_as_recorded(game):
    assert playthrough(game) == (FOLDER / f"{game.name}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    for each in PRESETS:
        (FOLDER / f"{each.name}.txt").write_text(playthrough(each), encoding="utf-8")
