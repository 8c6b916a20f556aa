"""The RANDOM bot."""

from random import Random

from president_engine.moves import Action, Move
from president_engine.views import View


def random_move(view: View, rng: Random) -> Move:
    """Returns a random legal move: picks one of the view's choices uniformly, and then cards within that choice.

    Raises `IndexError` if the viewer is not on turn.
    """
    choice = rng.choice(view.choices)
    if choice.action is Action.DRAW:
        return Move(Action.DRAW, positions=tuple(rng.sample(range(choice.position_count), choice.pick)))
    return Move(choice.action, (*choice.required, *rng.sample(choice.pool, choice.pick)), choice.joker_as)
