"""All that shedding needs to know of a deal, in a form that is quick to copy and to change."""

from president_engine.events import (
    CardsDiscarded,
    CardsMoved,
    CardsPlayed,
    Event,
    Finish,
    Passed,
    PlayerFinished,
    RankOrderReversed,
    SuitsLocked,
    TrickEnd,
    TrickEnded,
    TurnSkipped,
)
from president_engine.kernel.combinations import Combination
from president_engine.kernel.packing import Hand, Seat, Seats, size_of, unpack
from president_engine.kernel.trick import Trick, after_play, next_trick
from president_engine.moves import Action, Play, Player


class Position:
    """The shedding phase of a deal. `steps` has the rules, and calls these methods to apply a move's effects.

    Each method also appends its event to `events`, unless `events` is None, as it is in a search.
    """

    __slots__ = (
        "events",
        "hands",
        "is_handing_over",
        "on_top",
        "on_turn",
        "passed",
        "places",
        "players",
        "president",
        "rules",
        "skipped",
        "still_in",
        "trick",
    )

    def __init__(self, players: tuple[Player, ...], hands: list[Hand], places: tuple[int, ...], trick: Trick) -> None:
        """`players`, `hands` and `places` are indexed by seat. A place is 0 while its player is still in."""
        self.rules = trick.rules
        self.players = players
        self.hands = hands
        self.places = places
        self.trick = trick
        self.still_in: Seats = 0
        self.passed: Seats = 0
        self.skipped: Seats = 0
        self.president: Seats = 0
        self.on_turn: Seat = 0
        self.on_top: Seat = 0
        self.is_handing_over = False
        self.events: list[Event] | None = None

    def copy(self) -> "Position":
        copy = Position(self.players, self.hands[:], self.places, self.trick)
        copy.still_in, copy.passed, copy.skipped = self.still_in, self.passed, self.skipped
        copy.president, copy.on_turn, copy.on_top = self.president, self.on_turn, self.on_top
        copy.is_handing_over = self.is_handing_over
        return copy

    def seat_of(self, player: Player) -> Seat:
        return self.players.index(player)

    def players_in(self, seats: Seats) -> tuple[Player, ...]:
        return tuple(sorted([each for seat, each in enumerate(self.players) if seats >> seat & 1])) if seats else ()

    def mark_passed(self, seat: Seat) -> None:
        self.passed |= 1 << seat
        if self.events is not None:
            self.events.append(Passed(self.players[seat]))

    def mark_skipped(self, seat: Seat) -> None:
        self.skipped |= 1 << seat
        if self.events is not None:
            self.events.append(TurnSkipped(self.players[seat]))

    def put_on_table(self, seat: Seat, play: Combination) -> None:
        before = self.trick
        self.hands[seat] -= play.packed
        self.trick = trick = after_play(before, play)
        self.on_top = self.on_turn = seat
        if self.events is not None:
            played = Play(self.players[seat], play.cards, play.joker_as)
            self.events.append(CardsPlayed(played, self.players_in(self.passed)))
            if trick.reversed != before.reversed:
                self.events.append(RankOrderReversed(trick.reversed))
            if trick.locked_suits != before.locked_suits:
                self.events.append(SuitsLocked(trick.locked_suits))

    def give(self, giver: Seat, receiver: Seat, cards: Hand) -> None:
        self.hands[giver] -= cards
        self.hands[receiver] += cards
        if self.events is not None:
            gift = unpack(self.rules.ladder, cards)
            self.events.append(
                CardsMoved(Action.GIVE, self.players[giver], self.players[receiver], len(gift), (), gift)
            )

    def discard(self, seat: Seat, cards: Hand) -> None:
        self.hands[seat] -= cards
        if self.events is not None:
            self.events.append(CardsDiscarded(self.players[seat], unpack(self.rules.ladder, cards)))

    def give_place(self, seat: Seat, place: int, reason: Finish) -> None:
        """The player's cards leave the deal, unless they are the last one left."""
        discarded = 0 if reason is Finish.LAST_LEFT else self.hands[seat]
        self.hands[seat] -= discarded
        self.places = (*self.places[:seat], place, *self.places[seat + 1 :])
        self.still_in ^= 1 << seat
        if self.events is not None:
            self.events.append(PlayerFinished(self.players[seat], place, reason, size_of(discarded)))

    def clear_table(self, reason: TrickEnd) -> None:
        self.trick = next_trick(self.trick)
        self.passed = self.skipped = 0
        if self.events is not None:
            self.events.append(TrickEnded(self.players[self.on_top], reason, self.trick.reversed))
