"""Gives players their places as they finish."""

from president_engine.events import Event, Finish, PlayerFinished
from president_engine.moves import Player
from president_engine.playing_cards import JOKER
from president_engine.rules import TOP
from president_engine.shedding.combinations import Combination
from president_engine.shedding.constraints import Constraints
from president_engine.standings import president
from president_engine.state import State


def is_foul(constraints: Constraints, play: Combination) -> bool:
    """Whether going out on `play` is a foul under `foul_finish`: it has a joker, or is a set of the strongest rank."""
    if not constraints.rules.foul_finish:
        return False
    strongest = 0 if constraints.reversed else TOP
    return JOKER in play.cards or (not play.is_run and play.low == strongest)


def settle_place(state: State, player: Player, foul: bool, events: list[Event]) -> None:
    """Gives a place to a player who has nothing left to play."""
    hand = state.hand(player)
    if not hand:
        _finish(state, player, Finish.FOUL if foul else Finish.WENT_OUT, events)
    elif hand[0] == JOKER and not state.setup.rules.lone_jokers:
        _finish(state, player, Finish.ONLY_JOKERS, events)
    if state.places[player - 1] == 1:
        _apply_president_falls(state, events)


def is_over(state: State) -> bool:
    return state.places.count(0) <= 1


def place_last_left(state: State, events: list[Event]) -> None:
    # Everybody has a place already if the last remaining player was the president, and fell under `president_falls`.
    if 0 in state.places:
        _finish(state, state.places.index(0) + 1, Finish.LAST_LEFT, events)


def _apply_president_falls(state: State, events: list[Event]) -> None:
    sitting = president(state)
    if state.setup.rules.president_falls and sitting and not state.places[sitting - 1]:
        _finish(state, sitting, Finish.PRESIDENT_FELL, events)


def _finish(state: State, player: Player, reason: Finish, events: list[Event]) -> None:
    free = [place for place in range(1, len(state.places) + 1) if place not in state.places]
    place = free[0] if reason is Finish.WENT_OUT else free[-1]
    state.places = (*state.places[: player - 1], place, *state.places[player:])
    discarded = () if reason is Finish.LAST_LEFT else state.hand(player)
    state.take_from_hand(player, discarded)
    events.append(PlayerFinished(player, place, reason, len(discarded)))
