"""The full state of a game, hidden cards included."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any

from president_engine.events import Event, Phase, PhaseStarted
from president_engine.game_setup import Setup
from president_engine.kernel.position import Position
from president_engine.moves import NOBODY, Choice, Play, Player, Turn
from president_engine.playing_cards import Card, Cards, without


@dataclass(slots=True)
class State:
    """The full state of a game, hidden cards included. Show a player only `view(state, player)`.

    Treat it as read-only: the methods that change it are for the copy that `apply` works on. `points`, `hands`, `won`
    and `places` have an entry for each player, with player 1 at index 0.
    """

    setup: Setup

    deal_number: int
    dealer: Player
    seating: tuple[Player, ...]
    points: tuple[int, ...]
    ranking: tuple[Player, ...]
    """The last deal's finish order, which gives the titles. Empty when there are none."""
    streak: int
    """How many deals in a row the president has won."""

    phase: Phase | None
    turn: Turn | None
    """None once the game is over, as is `phase`."""
    hands: tuple[Cards, ...]
    """Each hand is sorted weakest first, by the rules' rank order."""
    won: tuple[Cards, ...]
    """The cards that each player has won while collecting, in the order won."""
    places: tuple[int, ...]
    """0 while a player is still in."""
    stock: Cards = ()
    """The top card comes first."""
    table: tuple[Play, ...] = ()
    contenders: tuple[Player, ...] = ()
    drawers: tuple[Player, ...] = ()
    """During the blind draw, the players who draw, in the order of drawing."""
    passed: tuple[Player, ...] = ()
    """In the order of passing. `skipped` is separate because the next play ends a skip even under `pass_locks`."""
    skipped: Player = NOBODY
    """The last of the players whom the top play skipped."""
    revolution: bool = False
    """Whether a revolution is in force. Jacks on the table may flip the order again."""
    lead_card_due: bool = False

    _choices: tuple[Choice, ...] | None = field(default=None, init=False, compare=False, repr=False)
    """Caches the result of `choices`. It is not compared or copied, and need not be stored."""
    _position: Position | None = field(default=None, init=False, compare=False, repr=False)
    """Caches the result of `position_of`. It is not compared, copied or stored either."""

    def copy(self) -> "State":
        """Returns a shallow copy. Fields are replaced, never changed in place, so the copy is independent."""
        # Copied field by field for speed: this runs on every move, and mypyc doesn't speed up a dataclass's `__init__`.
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
        copy._position = None
        return copy

    def __reduce__(self) -> tuple[Any, ...]:  # Leaves out the caches: a compiled `Position` cannot be unpickled.
        return State, tuple(getattr(self, each.name) for each in fields(self) if each.init)

    def hand(self, player: Player) -> Cards:
        """Returns the cards of `player`, weakest first."""
        return self.hands[player - 1]

    def is_collecting(self) -> bool:
        """Returns whether the phase is `COLLECT` or `CONTEST`."""
        return self.phase is Phase.COLLECT or self.phase is Phase.CONTEST

    def clockwise_after(self, player: Player) -> tuple[Player, ...]:
        """Returns all the players in seating order, starting after `player` and ending with `player`.

        Raises `ValueError` if there is no such player.
        """
        seat = self.seating.index(player) + 1
        return self.seating[seat:] + self.seating[:seat]

    def next_to(self, player: Player) -> Player:
        """Returns the next player clockwise, even one who is out. Raises `ValueError` if there is no such `player`."""
        return self.clockwise_after(player)[0]

    def next_turn(self, player: Player, other_player: Player = NOBODY, count: int = 0) -> Turn:
        """Returns a `Turn` for `player`, numbered after the current one. It does not change the state."""
        return Turn(self.turn.number + 1 if self.turn else 1, player, other_player, count)

    def add_to_hand(self, player: Player, cards: Iterable[Card]) -> None:
        """Adds `cards` to the hand of `player` and sorts it. This changes the state in place."""
        self._set_hand(player, self.setup.rules.ladder.weakest_first((*self.hand(player), *cards)))

    def take_from_hand(self, player: Player, cards: Cards) -> None:
        """Removes `cards` from the hand of `player`, in place. Raises `ValueError` if one is not held."""
        self._set_hand(player, without(self.hand(player), cards))

    def _set_hand(self, player: Player, hand: Cards) -> None:
        hands = list(self.hands)
        hands[player - 1] = hand
        self.hands = tuple(hands)
        self._position = None


def enter_phase(state: State, phase: Phase, events: list[Event]) -> None:
    """Sets the phase and emits `PhaseStarted`, unless the deal is in that phase already."""
    if state.phase is not phase:
        state.phase = phase
        events.append(PhaseStarted(phase))
