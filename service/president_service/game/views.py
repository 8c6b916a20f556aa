"""The game as one viewer sees it, built up from what they may know."""

from dataclasses import dataclass

from president.v1.game_pb2 import Game
from president_engine.moves import NOBODY, Player
from president_engine.views import view
from president_service.convert.audience import HOST, KEY_HOLDERS, SPECTATORS, Audience
from president_service.convert.rules import DEFAULT_RULES
from president_service.convert.view import write_cards, write_next_move
from president_service.game.clock import write_deadline
from president_service.game.stored import StoredGame


@dataclass(slots=True)
class Viewer:
    """Who a caller is in one game."""

    audience: Audience = SPECTATORS
    player: Player = NOBODY
    can_move: bool = False

    @property
    def is_host(self) -> bool:
        return bool(self.audience & HOST)


def game_view(game: StoredGame, viewer: Viewer) -> Game:
    snapshot = game.snapshot
    sees_platform_fields = viewer.audience & KEY_HOLDERS
    message = Game()
    message.rules.CopyFrom(DEFAULT_RULES)
    message.MergeFrom(snapshot.shared)
    for number, seat in enumerate(snapshot.seats, 1):
        external_id = seat.external_id if sees_platform_fields else ""
        player = message.players.add(
            number=number, kind=seat.kind, name=seat.name, bot=seat.bot, away=seat.away, external_id=external_id
        )
        if seat.metadata:
            player.metadata.update(seat.metadata)
        message.seating.append(number)
    if sees_platform_fields and snapshot.labels:
        message.labels.update(snapshot.labels)
    if viewer.is_host:
        message.invite_code = snapshot.invite_code
    if viewer.player:
        message.you.player = viewer.player
    if game.state:
        seen = view(game.state, viewer.player)
        write_cards(seen, message)
        if game.turn:
            write_next_move(seen, message)
            write_deadline(game, message.turn)
    return message
