"""Converts the API's `Game` back to the engine's view."""

from president.v1.game_pb2 import Game
from president_bridge.enums import PHASES, TITLES
from president_bridge.moves import (
    cards_from_proto,
    choices_from_proto,
    play_from_proto,
    suits_from_proto,
    turn_from_proto,
)
from president_bridge.rules import rules_from_proto
from president_engine.views import PlayerView, View


def view_from_proto(game: Game) -> View:
    players = [
        PlayerView(
            each.number,
            each.card_count,
            each.won_count,
            each.passed,
            each.place,
            TITLES.from_proto(each.title),
            each.points,
        )
        for each in game.players
    ]
    return View(
        rules=rules_from_proto(game.rules),
        deal_number=game.deal_number,
        deal_count=game.deal_count,
        dealer=game.dealer,
        seating=tuple(game.seating),
        phase=PHASES.from_proto(game.phase),
        players=tuple(players),
        table=tuple(map(play_from_proto, game.table)),
        stock_count=game.stock_count,
        contenders=tuple(game.contenders),
        reversed=game.reversed,
        locked_suits=suits_from_proto(game.locked_suits),
        turn=turn_from_proto(game.turn) if game.HasField("turn") else None,
        viewer=game.you.player,
        hand=cards_from_proto(game.you.hand),
        won_cards=cards_from_proto(game.you.won_cards),
        choices=choices_from_proto(game.you.choices),
        interrupts=choices_from_proto(game.you.interrupts),
    )
