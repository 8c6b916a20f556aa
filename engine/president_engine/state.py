"""Everything that there is to know about a game at one moment, hidden cards included."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from president_engine.game_setup import ScriptedDeal, Setup
from president_engine.moves import NOBODY, Choice, Player
from president_engine.playing_cards import Card, Cards, without

__all__ = ["NOBODY", "Phase", "Play", "Player", "ScriptedDeal", "Setup", "State", "Title", "Turn"]


class Phase(Enum):
    COLLECT = auto()
    CONTEST = auto()
    DRAW = auto()
    EXCHANGE = auto()
    SHED = auto()


class Title(Enum):
    PRESIDENT = auto()
    VICE_PRESIDENT = auto()
    VICE_LAST = auto()
    LAST = auto()


@dataclass(slots=True, unsafe_hash=True)
class Play:
    """Cards on the table. `joker_as` is filled in where it matters: in a run, and in a set under `suit_lock`."""

    player: Player
    cards: Cards
    joker_as: Cards = ()
    contest_round: int = 0
    from_stock: bool = False


@dataclass(slots=True, unsafe_hash=True)
class Turn:
    """Who is to move. For a draw or a gift, `count` cards come from or go to `other_player`."""

    number: int
    player: Player
    other_player: Player = NOBODY
    count: int = 0


@dataclass(slots=True)
class State:
    """Never changed once handed out: the methods that change it are for the copy that `apply` works on.

    `points`, `hands`, `won` and `places` go by player number, from index 0.
    """

    setup: Setup

    deal_number: int
    dealer: Player
    seating: tuple[Player, ...]
    points: tuple[int, ...]
    ranking: tuple[Player, ...]
    """The last deal's finish order, which gives the titles. Empty when there are none."""
    streak: int
    """How many deals running the president has won."""

    phase: Phase | None
    turn: Turn | None
    """Like `phase`, None once the game is over."""
    hands: tuple[Cards, ...]
    """Each weakest first, by the rules' rank order."""
    won: tuple[Cards, ...]
    """Each in the order won."""
    places: tuple[int, ...]
    """0 while a player is still in."""
    stock: Cards = ()
    """From the top."""
    table: tuple[Play, ...] = ()
    contenders: tuple[Player, ...] = ()
    drawers: tuple[Player, ...] = ()
    """During the blind draw, all who draw, in their order."""
    passed: tuple[Player, ...] = ()
    """In the order in which they passed. It leaves out `skipped`, whom the next play frees even under `pass_locks`."""
    skipped: Player = NOBODY
    revolution: bool = False
    """Whether a revolution is in force. Jacks on the table may flip the order again."""
    lead_card_due: bool = False

    _choices: tuple[Choice, ...] | None = field(default=None, init=False, compare=False, repr=False)
    """A memo for `choices`, and no part of the state: it is neither compared, copied nor worth storing."""

    def copy(self) -> "State":
        # Written out, since this runs on every move, and a dataclass's own `__init__` stays slow when compiled.
        copy = State.__new__(State)
        copy.setup = self.setup
        copy.deal_number = self.deal_number
        copy.dealer = self.dealer
        copy.seating = self.seating
        copy.points = self.points
        copy.ranking = self.ranking
        copy.streak = self.streak
        copy.phase = self.phase
        copy.turn = self.turn
        copy.hands = self.hands
        copy.won = self.won
        copy.places = self.places
        copy.stock = self.stock
        copy.table = self.table
        copy.contenders = self.contenders
        copy.drawers = self.drawers
        copy.passed = self.passed
        copy.skipped = self.skipped
        copy.revolution = self.revolution
        copy.lead_card_due = self.lead_card_due
        copy._choices = None
        return copy

    def hand(self, player: Player) -> Cards:
        return self.hands[player - 1]

    def is_collecting(self) -> bool:
        return self.phase is Phase.COLLECT or self.phase is Phase.CONTEST

    def clockwise_after(self, player: Player) -> tuple[Player, ...]:
        """Everybody, starting next to `player` and ending with them."""
        seat = self.seating.index(player) + 1
        return self.seating[seat:] + self.seating[:seat]

    def next_to(self, player: Player) -> Player:
        return self.clockwise_after(player)[0]

    def next_turn(self, player: Player, other_player: Player = NOBODY, count: int = 0) -> Turn:
        return Turn(self.turn.number + 1 if self.turn else 1, player, other_player, count)

    def add_to_hand(self, player: Player, cards: Iterable[Card]) -> None:
        self._set_hand(player, self.setup.rules.ladder.weakest_first((*self.hand(player), *cards)))

    def take_from_hand(self, player: Player, cards: Cards) -> None:
        self._set_hand(player, without(self.hand(player), cards))

    def _set_hand(self, player: Player, hand: Cards) -> None:
        hands = list(self.hands)
        hands[player - 1] = hand
        self.hands = tuple(hands)
