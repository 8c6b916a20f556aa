"""A playout: the rest of a deal, played by the heuristic with every hand known.

This is a fast model of shedding, with no events, legality checks or copies. Real moves come from the engine's choices,
and a test compares the model with the engine under random rules.
"""

import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from president_engine.bots.hand import Hand, Shape
from president_engine.bots.order import JOKER_STRENGTH, lowest
from president_engine.bots.tactics import choose
from president_engine.bots.trick import Trick, read_trick
from president_engine.events import CardsPlayed, Event, TurnSkipped
from president_engine.rules import TOP
from president_engine.state import Player, Title
from president_engine.views import View


class Position(NamedTuple):
    """The public state of a deal. Seats count clockwise from 0, the player on turn. A set of seats is a bit mask."""

    players: tuple[Player, ...]  # By seat.
    trick: Trick
    places: list[int]
    playing: int
    best: int  # The best free place.
    worst: int  # The worst free place.
    top_seat: int  # The seat that made the top play.
    passed: int
    skipped: int
    president: int


def read_position(view: View, events: Sequence[Event]) -> Position:
    start = view.seating.index(view.viewer)
    numbers = (*view.seating[start:], *view.seating[:start])
    players = [view.players[number - 1] for number in numbers]
    places = [player.place for player in players]
    free = [place for place in range(1, len(places) + 1) if place not in places]
    # A view shows a skip as a pass. They differ: the next play ends a skip even under `pass_locks`.
    latest = next((event for event in reversed(events) if isinstance(event, TurnSkipped | CardsPlayed)), None)
    skipped = 1 << numbers.index(latest.player) if view.table and isinstance(latest, TurnSkipped) else 0
    return Position(
        players=numbers,
        trick=read_trick(view),
        places=places,
        playing=_seats(not place for place in places),
        best=free[0],
        worst=free[-1],
        top_seat=numbers.index(view.table[-1].player) if view.table else 0,
        passed=_seats(player.passed for player in players) & ~skipped,
        skipped=skipped,
        president=_seats(player.title is Title.PRESIDENT for player in players),
    )


def _seats(flags: Iterable[bool]) -> int:
    return sum(flag << seat for seat, flag in enumerate(flags))


class Playout:
    def __init__(self, position: Position, hands: list[Hand]) -> None:
        self.hands = hands
        self.trick = position.trick.copy()
        self.places = position.places[:]
        self.playing, self.best, self.worst = position.playing, position.best, position.worst
        self.top_seat, self.passed, self.skipped = position.top_seat, position.passed, position.skipped
        self.president = position.president
        self.seat = 0

    def place(self) -> int:
        """Plays on until seat 0 has a place."""
        while not self.places[0]:
            self.step()
        return self.places[0]

    def step(self) -> Shape | None:
        """Makes the heuristic's move for the seat on turn."""
        seat, hands = self.seat, self.hands
        hand = hands[seat]
        fewest = sys.maxsize
        for rival in hands:
            if 0 < rival.count < fewest and rival is not hand:
                fewest = rival.count
        shape = choose(hand, self.trick, fewest, seat == self.top_seat)
        if shape is not None:
            hand.remove(shape)
        self.move(shape)
        return shape

    def move(self, shape: Shape | None) -> None:
        """Plays `shape`, or passes if it is None. The caller has already removed the cards from the hand."""
        if shape is None:
            self.passed |= 1 << self.seat
            self._pass_turn()
            return
        trick = self.trick
        order = trick.order
        rules = order.rules
        strength, size, jokers, suits, is_run = shape
        skips = order.skips and strength == trick.strength and not is_run and not trick.is_run
        clears = self._clears(shape)
        if rules.suit_lock and suits and suits == trick.suits:
            trick.lock = suits
        trick.add_play(shape)
        # Under `Revolution.TRICK`, a second revolution does not undo the first.
        may_reverse = order.has_revolution and (order.revolution_lasts_deal or order.reversed == trick.flipped)
        if may_reverse and size >= (5 if is_run else 4):
            self._reverse()
        if rules.jack_reverses and strength == order.jack and not is_run:
            trick.flipped = not trick.flipped
            self._reverse()
        self.top_seat = self.seat
        self.skipped = 0
        if not rules.pass_locks:
            self.passed = 0
        hand = self.hands[self.seat]
        if hand.count == hand.jokers:
            if not hand.count:
                self._finish(
                    self.seat, best_place=not (rules.foul_finish and (jokers or (strength == TOP and not is_run)))
                )
            elif not rules.lone_jokers:
                self._finish(self.seat, best_place=False)
            if not self.playing:
                return
        if clears or (rules.four_on_table_clears and trick.same_rank_count >= 4):
            self._end_trick()
            return
        if skips and (waiting := self._waiting()):
            self.skipped = 1 << self._next(waiting, self.seat)
        self._pass_turn()

    def _clears(self, shape: Shape) -> bool:
        strength, size, _, _, is_run = shape
        order = self.trick.order
        rules = order.rules
        if is_run:
            return rules.eight_clears and strength <= order.eight < strength + size
        if order.clearing >> strength & 1 or size == rules.set_limit:
            return True
        # Only the three of spades, or a two that clears anyway, can lie on a lone joker.
        return self.trick.strength == JOKER_STRENGTH != strength or (
            rules.two_clears and strength == order.two and size == 1
        )

    def _reverse(self) -> None:
        self.trick.reverse()
        for hand in self.hands:
            hand.reverse_order()

    def _finish(self, seat: int, *, best_place: bool) -> None:
        self.playing ^= 1 << seat
        self.hands[seat].count = 0
        if best_place:
            self.places[seat] = self.best
            self.best += 1
        else:
            self.places[seat] = self.worst
            self.worst -= 1
        if self.places[seat] == 1 and self.trick.order.rules.president_falls and self.playing & self.president:
            self._finish(self.president.bit_length() - 1, best_place=False)
        elif self.playing.bit_count() == 1:
            self._finish(self.playing.bit_length() - 1, best_place=False)

    def _waiting(self) -> int:
        waiting = self.playing & ~(self.passed | self.skipped)
        return waiting if self.trick.order.rules.may_top_own else waiting & ~(1 << self.top_seat)

    def _pass_turn(self) -> None:
        if waiting := self._waiting():
            self.seat = self._next(waiting, self.seat)
        else:
            self._end_trick()

    def _end_trick(self) -> None:
        trick = self.trick
        trick.size = trick.suits = trick.lock = trick.same_rank_count = self.passed = self.skipped = 0
        turns_back = trick.flipped if trick.order.revolution_lasts_deal else trick.order.reversed
        if turns_back:
            self._reverse()
        trick.strength = -1
        trick.flipped = False
        self.seat = self._next(self.playing, self.top_seat - 1)

    @staticmethod
    def _next(seats: int, after: int) -> int:
        return lowest(seats >> (after + 1) << (after + 1) or seats)
