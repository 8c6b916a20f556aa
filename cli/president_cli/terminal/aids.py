"""The help text, and which commands a game forbids."""

from typing import Final

from president.v1.game_pb2 import Game
from president.v1.rules_pb2 import COMPLETION_ANY_TIME

_MOVES: Final = "On your turn, type a number from the list, cards (7h 7s), ranks (7 7, kk) or pass (p)."
_COMMANDS: Final = {
    "hint": "suggest a move; ok makes it",
    "jump": "complete four of a rank out of turn, when that is offered (j)",
    "look": "show the table again, as an empty line does",
    "auto": "have a bot play for you, or stop it",
    "start": "fill the open seats with bots, if you are the host",
    "quit": "stop for now, and keep your seat",
    "leave": "give up your seat for good",
}


def forbidden_commands(game: Game) -> dict[str, str]:
    """Maps each forbidden command to the message that refuses it."""
    hints = () if game.allow_hints else ("hint", "h", "ok")
    autoplay = () if game.allow_autoplay else ("auto",)
    return dict.fromkeys(hints, "This game allows no hints.") | dict.fromkeys(autoplay, "This game allows no autoplay.")


def help_lines(game: Game) -> list[str]:
    left_out = {*forbidden_commands(game), *(() if game.rules.completion == COMPLETION_ANY_TIME else ("jump",))}
    return [_MOVES, *(f"  {command:7}{does}" for command, does in _COMMANDS.items() if command not in left_out)]
