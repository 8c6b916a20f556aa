"""Card tracking: who can hold each card, given the events that one player has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from president_engine.events import (
    CardsDiscarded,
    CardsMoved,
    CardsPlayed,
    DealStarted,
    Event,
    Finish,
    HandsMerged,
    Phase,
    PhaseStarted,
    PileWon,
    PlayerFinished,
    Share,
    StockCardDrawn,
)
from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import JOKER, Card
from president_engine.rules import TOP
from president_engine.views import View


@dataclass(slots=True, eq=False)
class TrackedCard:
    """A card that has not been shed.

    The holder `NOBODY` stands for the stock, discarded hands and the cards that a scripted deal left out.
    """

    card: Card
    odds: list[float]
    """By player number: how likely each holder is, relative to the others."""
    last_seen_with: Player = NOBODY


class CardKnowledge(NamedTuple):
    tracked_cards: list[TrackedCard]
    may_have_left: list[int]
    """By player number: how many of the cards last seen with them may have left their hand unseen."""


def track_cards(view: View, events: Sequence[Event]) -> CardKnowledge:
    """Returns every card outside the viewer's hand that may still be in play. Collecting must be over."""
    tracker = _CardTracker(view)
    for event in events:
        tracker.see(event)
    return CardKnowledge(
        [tracked for tracked in tracker.tracked_cards if not tracked.odds[view.viewer]], tracker.may_have_left
    )


class _CardTracker:
    def __init__(self, view: View) -> None:
        self.viewer = view.viewer
        self.height_of = view.rules.ladder.height_of
        self.holders = range(len(view.players) + 1)
        self.sizes = [0 for _ in self.holders]
        self.may_have_left = [0 for _ in self.holders]
        self.shares: list[Share] = []
        self.phase: Phase | None = None
        self.is_return_gift = False
        deck = view.rules.deck(len(view.players))
        self.tracked_cards = [
            TrackedCard(card, [float(holder != view.viewer) for holder in self.holders]) for card in deck
        ]

    def see(self, event: Event) -> None:
        match event:
            case DealStarted():
                self.sizes[1:] = event.card_counts
                for card in event.hands[self.viewer - 1]:
                    self._take(card, NOBODY)
                    self._put(card, self.viewer)
            case CardsPlayed(play=play):
                holder = NOBODY if play.from_stock else play.player
                self.sizes[holder] -= len(play.cards)
                for card in play.cards:
                    self._take(card, holder)
            case StockCardDrawn():
                self.sizes[event.player] += 1
                if event.card is not None:
                    self._take(event.card, NOBODY)
                    self._put(event.card, event.player)
            case PileWon():
                self.shares += event.shares
            case HandsMerged():
                for share in self.shares:
                    self.sizes[share.player] += len(share.cards)
                    for card in share.cards:
                        self._put(card, share.player)
            case CardsMoved():
                self._see_move(event)
            case CardsDiscarded():
                self.sizes[event.player] -= len(event.cards)
                for card in event.cards:
                    self._take(card, event.player)
            case PhaseStarted():
                self.phase = event.phase
            case PlayerFinished() if event.discarded:
                if event.reason is Finish.ONLY_JOKERS:
                    for _ in range(event.discarded):
                        self._take(JOKER, event.player)
                else:
                    self._move_unseen(event.player, NOBODY, event.discarded)

    def _see_move(self, moved: CardsMoved) -> None:
        for card in moved.cards:
            self._take(card, moved.giver)
            self._put(card, moved.receiver)
        if not moved.cards:
            self._move_unseen(moved.giver, moved.receiver, moved.count)
        self.sizes[moved.giver] -= moved.count
        self.sizes[moved.receiver] += moved.count
        if self.phase is Phase.EXCHANGE:
            if not self.is_return_gift:
                self._see_tribute(moved)
            self.is_return_gift = not self.is_return_gift

    def _see_tribute(self, moved: CardsMoved) -> None:
        """Updates the odds for a gift that had to be the giver's best cards."""
        height_of = self.height_of
        weakest = min((height_of[card] for card in moved.cards), default=None)
        for tracked in self.tracked_cards:
            if weakest is not None:
                tracked.odds[moved.giver] *= height_of[tracked.card] <= weakest
            elif height_of[tracked.card] >= TOP:
                # Only a giver with more top cards than they owed can have kept one.
                tracked.odds[moved.receiver] += tracked.odds[moved.giver]
                tracked.odds[moved.giver] *= 0.2 / moved.count

    def _take(self, card: Card, holder: Player) -> None:
        """Stops tracking one copy of `card`, which `holder` turned out to have.

        Of several copies it removes the one with the fewest possible holders. The others gain its possible holders,
        since the real card may have been any of them.
        """
        duplicates = [tracked for tracked in self.tracked_cards if tracked.card == card and tracked.odds[holder]]
        taken = max(duplicates, key=lambda tracked: tracked.odds.count(0))
        self.tracked_cards.remove(taken)
        duplicates.remove(taken)
        for duplicate in duplicates:
            duplicate.odds[:] = map(max, duplicate.odds, taken.odds)
            duplicate.last_seen_with = NOBODY
        if not duplicates and taken.last_seen_with not in (holder, NOBODY):
            self.may_have_left[taken.last_seen_with] -= 1

    def _put(self, card: Card, holder: Player) -> None:
        self.tracked_cards.append(TrackedCard(card, [float(other == holder) for other in self.holders], holder))

    def _move_unseen(self, giver: Player, receiver: Player, count: int) -> None:
        """Records that `count` cards that the viewer did not see went from `giver` to `receiver`."""
        self.may_have_left[giver] += count
        for tracked in self.tracked_cards:
            tracked.odds[receiver] = max(tracked.odds[receiver], tracked.odds[giver] * count / self.sizes[giver])
