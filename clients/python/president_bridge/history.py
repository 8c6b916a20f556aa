"""Converts one viewer's events back to the engine's, for bots that use the deal's history."""

from president.v1 import events_pb2 as pb
from president_bridge.enums import ACTIONS, FINISHES, PHASES, TITLES, TRICK_ENDS
from president_bridge.moves import (
    cards_from_proto,
    choices_from_proto,
    play_from_proto,
    suits_from_proto,
    turn_from_proto,
)
from president_engine import events as engine
from president_engine.moves import Player
from president_engine.playing_cards import card


def event_from_proto(event: pb.Event, viewer: Player) -> engine.Event | None:
    """None for an event about the lobby or the seats, of which the engine knows nothing."""
    payload = getattr(event, event.WhichOneof("payload") or "", None)
    match payload:
        case pb.TurnStarted():
            interrupts = {viewer: choices_from_proto(payload.interrupts)} if payload.interrupts else {}
            return engine.TurnStarted(turn_from_proto(payload.turn), choices_from_proto(payload.choices), interrupts)
        case pb.Passed():
            return engine.Passed(payload.player)
        case pb.CardsPlayed():
            return engine.CardsPlayed(play_from_proto(payload.play), tuple(payload.passed))
        case pb.TrickEnded():
            return engine.TrickEnded(payload.winner, TRICK_ENDS[payload.reason], payload.reversed)
        case pb.StockCardDrawn():
            return engine.StockCardDrawn(payload.player, card(payload.card) if payload.card else None)
        case pb.PileWon():
            return engine.PileWon(
                tuple(engine.Share(share.player, cards_from_proto(share.cards)) for share in payload.shares)
            )
        case pb.ContestStarted():
            return engine.ContestStarted(tuple(payload.contenders), payload.contest_round)
        case pb.HandsMerged():
            return engine.HandsMerged()
        case pb.CardsMoved():
            return engine.CardsMoved(
                ACTIONS[payload.action],
                payload.giver,
                payload.receiver,
                payload.count,
                tuple(payload.positions),
                cards_from_proto(payload.cards),
            )
        case pb.CardsDiscarded():
            return engine.CardsDiscarded(payload.player, cards_from_proto(payload.cards))
        case pb.RankOrderReversed():
            return engine.RankOrderReversed(payload.reversed)
        case pb.SuitsLocked():
            return engine.SuitsLocked(suits_from_proto(payload.suits))
        case pb.TurnSkipped():
            return engine.TurnSkipped(payload.player)
        case pb.PlayerFinished():
            return engine.PlayerFinished(payload.player, payload.place, FINISHES[payload.reason], payload.discarded)
        case pb.PhaseStarted():
            return engine.PhaseStarted(PHASES[payload.phase])
        case pb.DealStarted():
            players = range(1, len(payload.card_counts) + 1)
            return engine.DealStarted(
                payload.deal_number,
                payload.dealer,
                tuple(payload.card_counts),
                payload.stock_count,
                tuple(map(TITLES.from_proto, payload.titles)),
                tuple(cards_from_proto(payload.hand) if player == viewer else () for player in players),
            )
        case pb.DealEnded():
            return engine.DealEnded(
                payload.result.deal_number,
                tuple(payload.result.finish_order),
                tuple(payload.result.points),
                tuple(map(TITLES.from_proto, payload.titles)),
                tuple(payload.seating),
            )
        case pb.GameEnded():
            return engine.GameEnded()
    return None
