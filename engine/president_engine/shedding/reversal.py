"""When lower ranks win: `revolution` and `jack_reverses`."""

from typing import Final

from president_engine.playing_cards import JACK
from president_engine.rules import Revolution
from president_engine.shedding.combinations import Combination, combine
from president_engine.state import State

_SET_FOR_REVOLUTION: Final = 4
_RUN_FOR_REVOLUTION: Final = 5


def is_reversed(state: State) -> bool:
    if not state.setup.rules.jack_reverses or state.is_collecting():
        return state.revolution
    ladder = state.setup.rules.ladder
    flips = sum(combine(ladder, play.cards, play.joker_as).is_set_of(JACK) for play in state.table)
    return state.revolution != (flips % 2 == 1)


def apply_revolution(state: State, play: Combination) -> None:
    if play.size >= (_RUN_FOR_REVOLUTION if play.is_run else _SET_FOR_REVOLUTION):
        lasts = state.setup.rules.revolution
        if lasts is Revolution.TRICK:
            state.revolution = True
        elif lasts is Revolution.DEAL:
            state.revolution = not state.revolution


def end_trick_revolution(state: State) -> None:
    if state.setup.rules.revolution is Revolution.TRICK:
        state.revolution = False
