"""All output goes through this module, which escapes the control characters in it."""

from collections.abc import Iterable
from enum import Enum
from typing import Final

from rich.console import Console, RenderableType
from rich.text import Text

from president_cli.plain_text import plain

_SUITS: Final = {"C": ("♣", "black"), "D": ("♦", "red"), "H": ("♥", "red"), "S": ("♠", "black")}


class Tone(Enum):
    ORDINARY = ""
    QUIET = "dim"
    LOUD = "bold"
    NOTICE = "yellow"


def line(*parts: str | Text, tone: Tone = Tone.ORDINARY) -> Text:
    return Text.assemble(*(plain(part) if isinstance(part, str) else part for part in parts), style=tone.value)


def faces(cards: Iterable[str]) -> Text:
    """Cards in their colours, on white so that black shows on any background."""
    return Text(" ").join(_face(card) for card in cards)


def cards_of(cards: Iterable[str], joker_as: Iterable[str]) -> Text:
    stand_ins = faces(joker_as)
    return line(faces(cards), " (as ", stand_ins, ")") if stand_ins else faces(cards)


def suit_signs(suits: Iterable[str]) -> str:
    return "".join(_SUITS[suit][0] if suit in _SUITS else suit for suit in suits)


def _face(card: str) -> Text:
    sign, colour = _SUITS.get(card[-1:], (card[-1:], "magenta"))
    return Text(plain(card[:-1] + sign), style=f"not dim {colour} on bright_white")


class Screen:
    """Prints lines, and keeps them from running into a prompt that is waiting for its answer."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._prompting = False

    def show(self, *blocks: RenderableType) -> None:
        self.drop_prompt()
        for block in blocks:
            # A line is left for the terminal to wrap, so that a long command can be copied whole.
            self._console.print(block, soft_wrap=isinstance(block, Text))

    def say(self, *parts: str | Text, tone: Tone = Tone.ORDINARY) -> None:
        self.show(line(*parts, tone=tone))

    def prompt(self, question: str) -> None:
        if not self._prompting:
            self._console.print(line(question, "> ", tone=Tone.LOUD), end="")
            self._prompting = True

    def answered(self, *, echoed: bool) -> None:
        """Ends the prompt's line, unless the terminal has done so by echoing Enter."""
        self._prompting &= not echoed
        self.drop_prompt()

    def drop_prompt(self) -> None:
        if self._prompting:
            self._console.line()
            self._prompting = False
