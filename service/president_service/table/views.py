"""The game as one viewer sees it, built up from what they may know."""

from president.v1.game_pb2 import Game
from president_engine.view import view
from president_service.convert.audience import KEY_HOLDERS
from president_service.convert.view import write_cards, write_next_move
from president_service.table.clock import write_deadline
from president_service.table.credentials import Viewer
from president_service.table.table import Table


def game_view(table: Table, viewer: Viewer) -> Game:
    snapshot = table.snapshot
    sees_platform_fields = viewer.audience & KEY_HOLDERS
    game = Game()
    game.CopyFrom(snapshot.facts)
    for number, seat in enumerate(snapshot.seats, 1):
        external_id = seat.external_id if sees_platform_fields else ""
        game.players.add(
            number=number, kind=seat.kind, name=seat.name, bot=seat.bot, away=seat.away, external_id=external_id
        )
        game.seating.append(number)
    if sees_platform_fields and snapshot.labels:
        game.labels.update(snapshot.labels)
    if viewer.is_host:
        game.invite_code = snapshot.invite_code
    if viewer.player:
        game.you.player = viewer.player
    if table.state:
        seen = view(table.state, viewer.player)
        write_cards(seen, game)
        if table.turn:
            write_next_move(seen, game)
            write_deadline(table, game.turn)
    return game
