"""What a person types on their turn, read as a move. Whether the move is legal is for the server to say."""

import random
import re
from collections import Counter
from contextlib import suppress
from typing import Final

from president.v1.game_pb2 import You
from president.v1.moves_pb2 import MOVE_ACTION_PASS, MOVE_ACTION_PLAY, Choice, Move
from president_cli.terminal.menu import entries, rank
from president_client import fits
from president_engine import card, card_name
from president_engine.typed_text import plain_form

_RANK: Final = "(?:10|[2-9tjqka])"
_SUIT: Final = "[cdhs♣♧♦♢♥♡♠♤]"
_CARD_OR_RANK: Final = re.compile(f"(?P<card>joker|jk|🃏|{_RANK}{_SUIT}|{_SUIT}{_RANK})|{_RANK}")
_FILLER: Final = re.compile(r"^(?:play|give|draw|discard)\b|\band\b")
_SEPARATORS: Final = re.compile(r"[\s,、;+.()]+")


class NotUnderstood(Exception):
    """Its message says what to type instead."""


def read_move(typed: str, you: You) -> Move:
    """Takes a number from the list, cards (`7h 7s`), ranks (`k k`), `pass`, or for a draw positions from 1."""
    words = _SEPARATORS.sub(" ", _FILLER.sub("", plain_form(typed).lower())).split()
    if words in (["p"], ["pass"]):
        return Move(action=MOVE_ACTION_PASS)
    if you.choices[0].position_count:
        return _draw(words, you.choices[0])
    listed = entries(you.choices)
    if len(words) == 1 and words[0].isdecimal():
        if 1 <= int(words[0]) <= len(listed):
            return listed[int(words[0]) - 1]
        if not re.fullmatch(r"(10|[2-9])\1+", words[0]):
            can_play = you.choices[0].action != MOVE_ACTION_PASS
            advice = "To name a card instead, add its suit, as in 7h." if can_play else "You can only pass: type p."
            raise NotUnderstood(f"There is no choice {words[0]}. {advice}")
    return _cards(words, you)


def _draw(words: list[str], choice: Choice) -> Move:
    if words == ["any"]:
        return Move(action=choice.action, positions=random.sample(range(choice.position_count), choice.pick))
    positions = {int(word) - 1 for word in words if word.isdecimal()} & set(range(choice.position_count))
    if not len(positions) == len(words) == choice.pick:
        wanted = "a position" if choice.pick == 1 else f"{choice.pick} different positions"
        raise NotUnderstood(f"Type {wanted} from 1 to {choice.position_count}, or any.")
    return Move(action=choice.action, positions=sorted(positions))


def _cards(words: list[str], you: You) -> Move:
    if not words or any(_CARD_OR_RANK.sub("", word) for word in words):
        raise NotUnderstood("Type a number from the list, or cards such as 7h 7s; help tells more.")
    found = [each for word in words for each in _CARD_OR_RANK.finditer(word)]
    named = [card_name(card(each[0])) for each in found if each["card"]]
    ranks = [each[0].upper().replace("T", "10") for each in found if not each["card"]]

    for choice in you.choices:
        with suppress(NotUnderstood):
            cards = named + _held(ranks, Counter([*choice.required, *choice.pool]) - Counter(named))
            if fits(choice, cards):
                return Move(action=choice.action, cards=cards)
    # No choice fits. Send the cards anyway, so that the server's refusal names the rule that they break.
    action = you.choices[0].action
    if action == MOVE_ACTION_PASS:
        action = MOVE_ACTION_PLAY
    return Move(action=action, cards=named + _held(ranks, Counter(you.hand) - Counter(named)))


def _held(ranks: list[str], hand: Counter[str]) -> list[str]:
    cards = []
    for wanted, count in Counter(ranks).items():
        held = [each for each in hand.elements() if rank(each) == wanted]
        if len(held) < count:
            raise NotUnderstood(f"You do not have {'that many' if held else 'any'} {wanted}s.")
        cards += held[:count]
    return cards
