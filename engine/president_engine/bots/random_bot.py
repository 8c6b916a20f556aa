"""The RANDOM bot."""

from random import Random

from president_engine.moves import Action, Move
from president_engine.views import View


def random_move(view: View, rng: Random) -> Move:
    """Any of the choices of the player on turn, each as likely as the next."""
    choice = rng.choice(view.choices)
    if choice.action is Action.DRAW:
        return Move(Action.DRAW, positions=tuple(rng.sample(range(choice.position_count), choice.pick)))
    return Move(choice.action, (*choice.required, *rng.sample(choice.pool, choice.pick)), choice.joker_as)
