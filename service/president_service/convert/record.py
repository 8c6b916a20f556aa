"""Builds a game's exported record from its log. The log holds every card, so nothing is stored for export alone."""

from collections.abc import Sequence
from typing import Final

from president.v1.events_pb2 import (
    SEAT_CHANGE_BOT_SEATED,
    SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST,
    SEAT_CHANGE_CREDENTIAL_RENEWED,
    SEAT_CHANGE_CREDENTIAL_SHOWN,
    SEAT_CHANGE_JOINED,
    SEAT_CHANGE_LEFT,
    SEAT_CHANGE_REMOVED,
    Event,
)
from president.v1.game_pb2 import DEPARTURE_LEFT, DEPARTURE_REMOVED, DEPARTURE_UNSPECIFIED, Game
from president.v1.moves_pb2 import MOVE_ACTION_DISCARD, MOVE_ACTION_DRAW, MOVE_ACTION_PASS, MOVE_ACTION_PLAY, Move
from president.v1.record_pb2 import GameRecord, Incident, RecordedDeal, RecordedMove, SeatHolder
from president_engine.moves import Player
from president_service.convert.audience import ALL_PLAYERS
from president_service.convert.events import Sight, events_for, mover_of
from president_service.schema.store_pb2 import Commit, LoggedEvent, Occupant

RECORD_FORMAT: Final = 1
DEPARTURES: Final = {SEAT_CHANGE_LEFT: DEPARTURE_LEFT, SEAT_CHANGE_REMOVED: DEPARTURE_REMOVED}
_CREDENTIALS: Final = (
    SEAT_CHANGE_CREDENTIAL_RENEWED,
    SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST,
    SEAT_CHANGE_CREDENTIAL_SHOWN,
)
_NEW_HOLDER: Final = (SEAT_CHANGE_JOINED, SEAT_CHANGE_BOT_SEATED, *DEPARTURES)


class Recorder:
    """Takes a game's commits in order. A deal enters `record` only when it has ended."""

    def __init__(self, game: Game, occupants: Sequence[Occupant] | None) -> None:
        """With `occupants`, the record has their external ids, and the names of keys."""
        self.record = GameRecord(
            format_version=RECORD_FORMAT,
            game_id=game.game_id,
            preset=game.preset,
            rules=game.rules,
            names=[player.name for player in game.players],
            deal_count=game.deal_count,
            scripted=game.scripted,
            end_reason=game.end_reason,
            create_time=game.create_time,
            place_points=game.place_points,
            target_points=game.target_points,
        )
        self._occupants = occupants
        self._deal_number = 0
        self._deal: RecordedDeal = RecordedDeal()
        self._lobby: dict[Player, SeatHolder] = {}
        self._holder_of: dict[Player, int] = {}
        """Each seat's current holder, as a position in `record.holders`, from 1."""

    def add(self, commit: Commit) -> None:
        for logged, event in zip(commit.events, events_for(commit, Sight(lambda _: ALL_PLAYERS)), strict=True):
            self._add_event(logged, event)

    def add_unfinished_deal(self, stock_left: Sequence[str]) -> None:
        if self._deal.hands:
            self._deal.stock.extend(stock_left)
            self.record.unfinished_deal.CopyFrom(self._deal)

    def _add_event(self, logged: LoggedEvent, event: Event) -> None:
        match event.WhichOneof("payload"):
            case "seat_changed":
                self._change_seat(logged, event)
            case "pause_changed":
                self._add_incident(logged, event).paused = event.pause_changed.paused
            case "game_started":
                self._start(event)
            case "deal_started":
                self._deal.dealer, self._deal_number = event.deal_started.dealer, event.deal_started.deal_number
                for part in logged.private_parts:
                    self._deal.hands.add(cards=part.event.deal_started.hand)
            case "stock_card_drawn":
                # Collecting goes on until the stock is empty, so the cards taken from it are the whole stock.
                self._deal.stock.append(event.stock_card_drawn.card)
            case "cards_played" if event.cards_played.play.from_stock:
                self._deal.stock.extend(event.cards_played.play.cards)
            case str(kind) if player := mover_of(event):
                move = self._deal.moves.add(player=player, holder=self._holder_of[player], time=event.time)
                move.automatic = getattr(event, kind).automatic
                if logged.HasField("connected"):
                    move.connected = logged.connected
                _write_move(event, move)
            case "deal_ended":
                self._deal.finish_order.extend(event.deal_ended.result.finish_order)
                self.record.deals.append(self._deal)
                self._deal = RecordedDeal()
            case "game_ended":
                self.record.end_time.CopyFrom(event.time)

    def _start(self, event: Event) -> None:
        self.record.start_time.CopyFrom(event.time)
        for player, lobby_number in enumerate(event.game_started.lobby_numbers, 1):
            self._seat(player, self._lobby[lobby_number], event)
        numbers = {old: new for new, old in enumerate(event.game_started.lobby_numbers, 1)}
        for incident in self.record.incidents:
            incident.player = numbers.get(incident.player, 0)
        self.record.names[:] = [holder.name for holder in self.record.holders]

    def _change_seat(self, logged: LoggedEvent, event: Event) -> None:
        changed = event.seat_changed
        if changed.change in _CREDENTIALS or (logged.key and self._deal_number):
            incident = self._add_incident(logged, event)
            incident.player, incident.seat_change = changed.player, changed.change
        if changed.forfeited:
            people = [each for each in self.record.holders if each.player == changed.player and not each.bot]
            people[-1].forfeited = True
        if changed.change in _NEW_HOLDER:
            self._change_holder(logged, event)

    def _add_incident(self, logged: LoggedEvent, event: Event) -> Incident:
        key = "" if self._occupants is None else logged.key
        return self.record.incidents.add(
            time=event.time, deal_number=self._deal_number, by_key=bool(logged.key), key=key
        )

    def _change_holder(self, logged: LoggedEvent, event: Event) -> None:
        changed = event.seat_changed
        external_id = self._occupants[logged.occupant - 1].person if self._occupants and logged.occupant else ""
        holder = SeatHolder(kind=changed.kind, name=changed.name, bot=changed.bot, external_id=external_id)
        if not self._holder_of:
            self._lobby[changed.player] = holder
            return
        before = self.record.holders[self._holder_of[changed.player] - 1]
        before.end_time.CopyFrom(event.time)
        before.departure = DEPARTURES.get(changed.change, DEPARTURE_UNSPECIFIED)
        self._seat(changed.player, holder, event)

    def _seat(self, player: Player, holder: SeatHolder, event: Event) -> None:
        holder.player = player
        holder.start_time.CopyFrom(event.time)
        self.record.holders.append(holder)
        self._holder_of[player] = len(self.record.holders)


def _write_move(event: Event, recorded: RecordedMove) -> None:
    play, moved = event.cards_played.play, event.cards_moved
    if event.HasField("passed"):
        move = Move(action=MOVE_ACTION_PASS)
    elif event.HasField("cards_played"):
        move = Move(action=MOVE_ACTION_PLAY, cards=play.cards, joker_as=play.joker_as)
    elif event.HasField("cards_discarded"):
        move = Move(action=MOVE_ACTION_DISCARD, cards=event.cards_discarded.cards)
    elif moved.action == MOVE_ACTION_DRAW:
        move = Move(action=moved.action, positions=moved.positions)
        recorded.drawn_cards.extend(moved.cards)
    else:
        move = Move(action=moved.action, cards=moved.cards)
    recorded.move.CopyFrom(move)
