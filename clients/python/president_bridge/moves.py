"""Converts suits and moves."""

from collections.abc import Iterable
from typing import Final

from president.v1 import moves_pb2
from president_bridge.enums import ACTIONS
from president_engine.moves import Move
from president_engine.playing_cards import Suit, card_names

_SUIT_LETTERS: Final = "CDHS"


def suits_to_proto(suits: Iterable[Suit]) -> list[str]:
    return [_SUIT_LETTERS[suit] for suit in suits]


def suit_from_proto(letter: str) -> Suit:
    return Suit(_SUIT_LETTERS.index(letter))


def move_to_proto(move: Move) -> moves_pb2.Move:
    return moves_pb2.Move(
        action=ACTIONS.to_proto(move.action),
        cards=card_names(move.cards),
        joker_as=card_names(move.joker_as),
        positions=move.positions,
    )
