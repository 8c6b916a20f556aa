"""What happened, stated as conclusions, so that a view and the events after it give the next view without any rules.

Each docstring ends with the event's effect on a view. Tuples that go by player start with player 1.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from president_engine.moves import Action, Choice, Player
from president_engine.playing_cards import Card, Cards, Suit
from president_engine.state import Phase, Play, State, Title, Turn


class TrickEnd(Enum):
    ALL_PASSED = auto()
    SET_LIMIT = auto()
    TOP_RANK = auto()
    SINGLE_TWO = auto()
    EIGHT = auto()
    SPADE_THREE = auto()
    FOUR_ON_TABLE = auto()


class Finish(Enum):
    WENT_OUT = auto()
    ONLY_JOKERS = auto()
    FOUL = auto()
    PRESIDENT_FELL = auto()
    LAST_LEFT = auto()


@dataclass(slots=True)
class DealStarted:
    """Each hand is private. Clears the table, places, passes, won cards, contenders, reversal and locked suits."""

    deal_number: int
    dealer: Player
    card_counts: tuple[int, ...]
    stock_count: int
    titles: tuple[Title | None, ...]
    hands: tuple[Cards, ...]


@dataclass(slots=True)
class PhaseStarted:
    """Sets the phase."""

    phase: Phase


@dataclass(slots=True)
class TurnStarted:
    """The choices are private. Sets the turn and the choices."""

    turn: Turn
    choices: tuple[Choice, ...]


@dataclass(slots=True)
class CardsPlayed:
    """Moves the cards from the hand, or the stock, to the table. `passed` is all who now count as passed."""

    play: Play
    passed: tuple[Player, ...]


@dataclass(slots=True)
class Passed:
    """Marks the player as passed."""

    player: Player


@dataclass(slots=True)
class StockCardDrawn:
    """The card is private. Moves one card from the stock to the hand."""

    player: Player
    card: Card | None


@dataclass(slots=True)
class ContestStarted:
    """One for each round of a contest, from 1. Sets the contenders."""

    contenders: tuple[Player, ...]
    contest_round: int


@dataclass(slots=True)
class Share:
    player: Player
    cards: Cards


@dataclass(slots=True)
class PileWon:
    """One share, unless the pile was split. Adds to the won cards, and clears the table and the contenders."""

    shares: tuple[Share, ...]


@dataclass(slots=True)
class HandsMerged:
    """Moves everybody's won cards to their hand."""


@dataclass(slots=True)
class CardsMoved:
    """A gift or a blind draw, whose cards only those two players see. Moves `count` cards between their hands."""

    action: Action
    giver: Player
    receiver: Player
    count: int
    positions: tuple[int, ...]
    cards: Cards


@dataclass(slots=True)
class RankOrderReversed:
    """Sets whether lower ranks win."""

    reversed: bool


@dataclass(slots=True)
class SuitsLocked:
    """Sets the locked suits."""

    suits: tuple[Suit, ...]


@dataclass(slots=True)
class TurnSkipped:
    """Marks the player as passed."""

    player: Player


@dataclass(slots=True)
class TrickEnded:
    """Only while shedding. Clears the table, the passes and the locked suits, and sets whether lower ranks win."""

    winner: Player
    reason: TrickEnd
    reversed: bool


@dataclass(slots=True)
class PlayerFinished:
    """Sets the place. If `discarded` is not 0, the whole hand, of that many cards, leaves the deal."""

    player: Player
    place: int
    reason: Finish
    discarded: int


@dataclass(slots=True)
class DealEnded:
    """`points` are this deal's, in finish order. Adds them, and sets the titles and the seating."""

    deal_number: int
    finish_order: tuple[Player, ...]
    points: tuple[int, ...]
    titles: tuple[Title | None, ...]
    seating: tuple[Player, ...]


@dataclass(slots=True)
class GameEnded:
    """Clears the turn, the choices and the phase. The table stays."""


Event: TypeAlias = (
    DealStarted
    | PhaseStarted
    | TurnStarted
    | CardsPlayed
    | Passed
    | StockCardDrawn
    | ContestStarted
    | PileWon
    | HandsMerged
    | CardsMoved
    | RankOrderReversed
    | SuitsLocked
    | TurnSkipped
    | TrickEnded
    | PlayerFinished
    | DealEnded
    | GameEnded
)


def seen_by(event: Event, viewer: Player) -> Event:
    """The event with only the private fields that `viewer` is entitled to. `NOBODY` is a spectator."""
    if isinstance(event, TurnStarted) and viewer != event.turn.player:
        return TurnStarted(event.turn, ())
    if isinstance(event, StockCardDrawn) and viewer != event.player:
        return StockCardDrawn(event.player, None)
    if isinstance(event, CardsMoved) and viewer not in (event.giver, event.receiver):
        return CardsMoved(event.action, event.giver, event.receiver, event.count, event.positions, ())
    if isinstance(event, DealStarted):
        hands = tuple(hand if player == viewer else () for player, hand in enumerate(event.hands, 1))
        return DealStarted(event.deal_number, event.dealer, event.card_counts, event.stock_count, event.titles, hands)
    return event


def enter_phase(state: State, phase: Phase, events: list[Event]) -> None:
    """Announces the phase, unless the deal is in it already."""
    if state.phase is not phase:
        state.phase = phase
        events.append(PhaseStarted(phase))
