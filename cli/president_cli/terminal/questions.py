"""Questions that take yes or no."""

import math
from functools import partial
from typing import Final

from president_cli.terminal.inbox import QUIT, Inbox
from president_cli.terminal.screen import Screen, Tone

_ANSWERS: Final = {"y": True, "yes": True, "n": False, "no": False}
_SECONDS_FOR_A_SCRIPT: Final = 5


def confirm(screen: Screen, inbox: Inbox, question: str, *, for_a_script: bool, shows_news: bool = False) -> bool:
    """Asks a question. If the input is a pipe that gives neither yes nor no in time, the answer is `for_a_script`.

    The game's updates wait for the answer, unless it `shows_news`.
    """
    ask = partial(screen.prompt, f"{question} (y/n)")
    patience = math.inf if inbox.is_terminal else _SECONDS_FOR_A_SCRIPT
    while True:
        ask()
        typed = inbox.take_line(patience, ask if shows_news else None).lower().rstrip(".!")
        screen.answered(echoed=inbox.is_terminal)
        if typed in _ANSWERS or not inbox.is_terminal:
            return _ANSWERS.get(typed, for_a_script)
        if typed in (QUIT, "exit"):
            inbox.put(QUIT)
            return False
        screen.say("Type y or n.", tone=Tone.NOTICE)
