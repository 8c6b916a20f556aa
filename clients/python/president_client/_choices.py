"""Builds a move from one of the choices that the server lists. It needs no rules."""

from collections import Counter
from collections.abc import Sequence

from president.v1.moves_pb2 import MOVE_ACTION_DRAW, Choice, Move


def fits(choice: Choice, selection: Sequence[str] | Sequence[int]) -> bool:
    """Says whether the selected cards, or a blind draw's positions, make one of the choice's moves.

    >>> fits(Choice(required=["JK"], pool=["9D", "9S"], pick=1), ["9S", "JK"])
    True
    """
    selected, required = Counter[object](selection), Counter[object](choice.required)
    pool = Counter[object]([*choice.pool, *range(choice.position_count)])
    return len(selection) == len(choice.required) + choice.pick and required <= selected <= required + pool


def move_from(choice: Choice, selection: Sequence[str] | Sequence[int] | None = None) -> Move:
    """Makes the choice's move with the selected cards or positions, or else with the first ones of the choice.

    Raises ValueError if the selection does not fit.
    """
    if selection is not None and not fits(choice, selection):
        raise ValueError(f"{list(selection)} does not fit this choice")
    if choice.action == MOVE_ACTION_DRAW:
        return Move(action=choice.action, positions=map(int, selection or range(choice.pick)))
    cards = selection or [*choice.required, *choice.pool[: choice.pick]]
    return Move(action=choice.action, cards=map(str, cards), joker_as=choice.joker_as)
