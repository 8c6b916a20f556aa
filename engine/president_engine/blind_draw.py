"""The blind draw: whoever collected nothing takes face-down cards from each of the others."""

from typing import Final

from president_engine.chance import Chance
from president_engine.events import CardsMoved, Event, Phase
from president_engine.moves import Action, Choice, Move, Player, Turn, check_action
from president_engine.refusals import Reason, Refusal
from president_engine.rules import BlindDraw
from president_engine.state import State, enter_phase
from president_engine.wording import counted

CARDS_PER_DONOR: Final = 2


def record_drawers(state: State) -> None:
    """Records who draws. Call it before `merge_hands`, which empties `state.won`."""
    if any(state.won):
        hand_counts = state.setup.rules.blind_draw is BlindDraw.HOLDS_NOTHING
        state.drawers = tuple(
            player
            for player in state.clockwise_after(state.dealer)
            if not state.won[player - 1] and not (hand_counts and state.hand(player))
        )


def start(state: State, events: list[Event]) -> Turn | None:
    return _next_draw(state, _draws(state), events)


def choices(state: State, turn: Turn) -> tuple[Choice, ...]:
    donor = turn.other_player
    return (Choice(Action.DRAW, pick=turn.count, donor=donor, position_count=len(state.hand(donor))),)


def make_move(state: State, turn: Turn, move: Move, events: list[Event], rng: Chance) -> Turn | None:
    drawer, donor = turn.player, turn.other_player
    _check_draw(choices(state, turn)[0], move)

    shuffled = list(state.hand(donor))
    rng.shuffle(shuffled)
    drawn = tuple(shuffled[position] for position in move.positions)
    state.take_from_hand(donor, drawn)
    state.add_to_hand(drawer, drawn)
    events.append(CardsMoved(Action.DRAW, donor, drawer, len(drawn), tuple(move.positions), drawn))

    draws = _draws(state)
    return _next_draw(state, draws[draws.index((drawer, donor)) + 1 :], events)


def _check_draw(choice: Choice, move: Move) -> None:
    check_action(move, Action.DRAW, f"draw {counted(choice.pick, 'card')} from player {choice.donor}")
    if len(move.positions) != choice.pick:
        raise Refusal(Reason.WRONG_COUNT, f"name {counted(choice.pick, 'position')}, not {len(move.positions)}")
    for position in move.positions:
        if not 0 <= position < choice.position_count:
            raise Refusal(
                Reason.BAD_POSITION, f"there is no position {position}: choose from 0 to {choice.position_count - 1}"
            )
        if move.positions.count(position) > 1:
            raise Refusal(Reason.BAD_POSITION, f"position {position} is named twice")


def _draws(state: State) -> list[tuple[Player, Player]]:
    """Every (drawer, donor) pair, in the order of drawing."""
    return [
        (drawer, donor)
        for drawer in state.drawers
        for donor in state.clockwise_after(drawer)
        if donor not in state.drawers
    ]


def _next_draw(state: State, remaining: list[tuple[Player, Player]], events: list[Event]) -> Turn | None:
    for drawer, donor in remaining:
        to_spare = len(state.hand(donor)) - 1
        if to_spare > 0:
            enter_phase(state, Phase.DRAW, events)
            return state.next_turn(drawer, donor, min(CARDS_PER_DONOR, to_spare))
    state.drawers = ()
    return None
