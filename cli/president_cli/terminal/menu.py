"""A turn's choices as a numbered list. Everything here follows from `choices`, so it holds under any rules."""

from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from president.v1.moves_pb2 import Choice, Move
from president_client import fits, move_from


def rank(card: str) -> str:
    return card if card == "JK" else card[:-1]


def _moves_of(choice: Choice) -> Iterator[Move]:
    return (move_from(choice, [*picked, *choice.required]) for picked in combinations(choice.pool, choice.pick))


def entries(choices: Iterable[Choice]) -> list[Move]:
    """The moves of the numbered list. Moves that differ only in what a joker stands for share an entry."""
    listed: dict[tuple[str, ...], Move] = {}
    for choice in choices:
        if needs_typing(choice):
            continue
        moves = _moves_of(choice) if _is_mixed(choice) else islice(_moves_of(choice), 1)
        for move in moves:
            if move.cards:
                listed.setdefault(tuple(sorted(move.cards)), Move(action=move.action, cards=move.cards))
    return list(listed.values())


def needs_typing(choice: Choice) -> bool:
    """Whether the choice has too many different moves to list, as "any two of your hand" does."""
    return _is_mixed(choice) and 1 < choice.pick < len(choice.pool)


def joker_readings(choices: Iterable[Choice], move: Move) -> list[Move]:
    """The move once for each thing that its jokers may stand for."""
    stand_ins = dict.fromkeys(tuple(choice.joker_as) for choice in choices if fits(choice, move.cards))
    return [Move(action=move.action, cards=move.cards, joker_as=each) for each in stand_ins]


def _is_mixed(choice: Choice) -> bool:
    return len({rank(card) for card in choice.pool}) > 1
