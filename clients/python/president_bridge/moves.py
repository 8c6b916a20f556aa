"""Cards, moves, choices, plays and turns."""

from collections.abc import Iterable
from typing import Final

from president.v1 import game_pb2, moves_pb2
from president_bridge.enums import ACTIONS
from president_engine import Play, Turn
from president_engine.moves import Choice, Move
from president_engine.playing_cards import Cards, Suit, card, card_names

_SUIT_LETTERS: Final = "CDHS"


def cards_from_proto(names: Iterable[str]) -> Cards:
    return tuple(map(card, names))


def suits_to_proto(suits: Iterable[Suit]) -> list[str]:
    return [_SUIT_LETTERS[suit] for suit in suits]


def suits_from_proto(letters: Iterable[str]) -> tuple[Suit, ...]:
    return tuple(Suit(_SUIT_LETTERS.index(letter)) for letter in letters)


def move_to_proto(move: Move) -> moves_pb2.Move:
    return moves_pb2.Move(
        action=ACTIONS.to_proto(move.action),
        cards=card_names(move.cards),
        joker_as=card_names(move.joker_as),
        positions=move.positions,
    )


def choices_from_proto(choices: Iterable[moves_pb2.Choice]) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            ACTIONS[choice.action],
            cards_from_proto(choice.required),
            cards_from_proto(choice.pool),
            choice.pick,
            cards_from_proto(choice.joker_as),
            choice.donor,
            choice.position_count,
        )
        for choice in choices
    )


def play_from_proto(play: game_pb2.Play) -> Play:
    return Play(
        play.player, cards_from_proto(play.cards), cards_from_proto(play.joker_as), play.contest_round, play.from_stock
    )


def turn_from_proto(turn: game_pb2.Turn) -> Turn:
    return Turn(turn.number, turn.player, turn.other_player, turn.count)
