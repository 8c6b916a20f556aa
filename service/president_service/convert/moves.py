"""Cards, moves, choices, plays and turns, to and from protobuf."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Final

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from president.v1 import game_pb2, moves_pb2
from president_engine.game_setup import ScriptedDeal
from president_engine.moves import Choice, Move
from president_engine.playing_cards import Cards, Suit, card, card_names
from president_engine.state import Play, Turn
from president_service import limits
from president_service.convert.enums import ACTIONS
from president_service.errors import malformed

_SUIT_LETTERS: Final = "CDHS"
_USUAL_MOVE_BYTES: Final = 64
CACHED_CHOICES: Final = 12_000
"""More than the longest list that one turn can have, which would otherwise miss the cache on every entry."""


def cards_from_proto(names: Sequence[str], field: str = "cards") -> Cards:
    _check_length(names, field)
    return tuple(map(card, names))


def _check_length(items: Sequence[object], field: str) -> None:
    if len(items) > limits.CARDS:
        raise malformed(field, f"has {len(items)} entries, but no game has more than {limits.CARDS} cards")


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


def move_from_proto(move: moves_pb2.Move) -> Move:
    data = move.SerializeToString()
    return _usual_move(data) if len(data) <= _USUAL_MOVE_BYTES else _move(move)


@lru_cache(maxsize=2048)
def _usual_move(encoded: bytes) -> Move:
    return _move(moves_pb2.Move.FromString(encoded))


def _move(move: moves_pb2.Move) -> Move:
    _check_length(move.positions, "move.positions")
    return Move(
        ACTIONS.required(move.action, "move.action"),
        cards_from_proto(move.cards, "move.cards"),
        cards_from_proto(move.joker_as, "move.joker_as"),
        tuple(move.positions),
    )


def write_choices(choices: Iterable[Choice], messages: "RepeatedCompositeFieldContainer[moves_pb2.Choice]") -> None:
    for choice in choices:
        messages.add().MergeFromString(_encoded_choice(choice))


@lru_cache(maxsize=CACHED_CHOICES)
def _encoded_choice(choice: Choice) -> bytes:
    """Cached, since the same choices come up in every game."""
    return moves_pb2.Choice(
        action=ACTIONS.to_proto(choice.action),
        required=card_names(choice.required),
        pool=card_names(choice.pool),
        pick=choice.pick,
        joker_as=card_names(choice.joker_as),
        donor=choice.donor,
        position_count=choice.position_count,
    ).SerializeToString()


def choice_from_proto(choice: moves_pb2.Choice) -> Choice:
    return Choice(
        ACTIONS.required(choice.action, "action"),
        cards_from_proto(choice.required),
        cards_from_proto(choice.pool),
        choice.pick,
        cards_from_proto(choice.joker_as),
        choice.donor,
        choice.position_count,
    )


@lru_cache(maxsize=2048)
def play_to_proto(play: Play) -> game_pb2.Play:
    """Cached. The message is shared: copy it, and never modify it."""
    return game_pb2.Play(
        player=play.player,
        cards=card_names(play.cards),
        joker_as=card_names(play.joker_as),
        contest_round=play.contest_round,
        from_stock=play.from_stock,
    )


def play_from_proto(play: game_pb2.Play) -> Play:
    return Play(
        play.player, cards_from_proto(play.cards), cards_from_proto(play.joker_as), play.contest_round, play.from_stock
    )


def write_turn(turn: Turn, message: game_pb2.Turn) -> None:
    message.number = turn.number
    message.player = turn.player
    message.other_player = turn.other_player
    message.count = turn.count


def turn_from_proto(turn: game_pb2.Turn) -> Turn:
    return Turn(turn.number, turn.player, turn.other_player, turn.count)


def scripted_deal_from_proto(deal: moves_pb2.ScriptedDeal) -> ScriptedDeal:
    _check_length(deal.hands, "scripted_deals.hands")
    hands = tuple(cards_from_proto(hand.cards, "scripted_deals.hands.cards") for hand in deal.hands)
    return ScriptedDeal(hands, cards_from_proto(deal.stock, "scripted_deals.stock"), deal.dealer)
