"""Builds a game's exported record from its log. The log holds every card, so nothing is stored for export alone."""

from typing import Final

from president.v1.events_pb2 import CardsMoved, CardsPlayed, Event
from president.v1.game_pb2 import Game
from president.v1.moves_pb2 import MOVE_ACTION_DRAW, MOVE_ACTION_PASS, MOVE_ACTION_PLAY, Move
from president.v1.record_pb2 import GameRecord, RecordedDeal
from president_service.convert.audience import ALL_PLAYERS
from president_service.convert.events import events_for
from president_service.schema.store_pb2 import Commit, LoggedEvent

RECORD_FORMAT: Final = 1


class Recorder:
    """Takes a game's commits in order. A deal enters `record` only when it has ended."""

    def __init__(self, game: Game) -> None:
        self.record = GameRecord(
            format_version=RECORD_FORMAT,
            game_id=game.game_id,
            preset=game.preset,
            rules=game.rules,
            names=[player.name for player in game.players],
            deal_count=game.deal_count,
        )
        self._deal = RecordedDeal()

    def add(self, commit: Commit) -> None:
        for logged, event in zip(commit.events, events_for(commit, ALL_PLAYERS), strict=True):
            self._add_event(logged, event)

    def _add_event(self, logged: LoggedEvent, event: Event) -> None:
        match event.WhichOneof("payload"):
            case "deal_started":
                self._deal = RecordedDeal(dealer=event.deal_started.dealer)
                for part in logged.private_parts:
                    self._deal.hands.add(cards=part.event.deal_started.hand)
            case "stock_card_drawn":
                # Collecting goes on until the stock is empty, so the cards taken from it are the whole stock.
                self._deal.stock.append(event.stock_card_drawn.card)
            case "cards_played":
                self._add_play(event.cards_played)
            case "passed":
                passed = event.passed
                self._deal.moves.add(
                    player=passed.player, move=Move(action=MOVE_ACTION_PASS), automatic=passed.automatic
                )
            case "cards_moved":
                self._add_transfer(event.cards_moved)
            case "deal_ended":
                self._deal.finish_order.extend(event.deal_ended.result.finish_order)
                self.record.deals.append(self._deal)

    def _add_play(self, played: CardsPlayed) -> None:
        play = played.play
        if play.from_stock:
            self._deal.stock.extend(play.cards)
        else:
            move = Move(action=MOVE_ACTION_PLAY, cards=play.cards, joker_as=play.joker_as)
            self._deal.moves.add(player=play.player, move=move, automatic=played.automatic)

    def _add_transfer(self, moved: CardsMoved) -> None:
        recorded = self._deal.moves.add(move=Move(action=moved.action), automatic=moved.automatic)
        if moved.action == MOVE_ACTION_DRAW:
            recorded.player = moved.receiver
            recorded.move.positions.extend(moved.positions)
            recorded.drawn_cards.extend(moved.cards)
        else:
            recorded.player = moved.giver
            recorded.move.cards.extend(moved.cards)
