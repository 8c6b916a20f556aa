"""Writes the engine's events to the log as public and private parts, and reads them back for one audience."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, assert_never

from president.v1 import events_pb2 as pb
from president.v1.game_service_pb2 import WatchGameResponse
from president.v1.moves_pb2 import MOVE_ACTION_DRAW
from president_bridge.enums import ACTIONS, FINISHES, PHASES, TITLES, TRICK_ENDS
from president_bridge.moves import suits_to_proto
from president_engine import events as engine
from president_engine.moves import NOBODY, Player
from president_engine.playing_cards import card_name, card_names
from president_service.convert.audience import Audience, only
from president_service.convert.moves import play_to_proto, write_choices, write_turn
from president_service.schema.store_pb2 import Commit, LoggedEvent


class Sight(NamedTuple):
    """What one viewer may see of a log."""

    audience_at: Callable[[int], Audience]
    """The audience that they belong to, for the event with a given sequence."""
    seated_at: int = 0
    """The event that gave them their seat, if they have one."""


def private_part(logged: LoggedEvent, audience: Audience) -> pb.Event:
    return logged.private_parts.add(audience=audience).event


def write_event(event: engine.Event, logged: LoggedEvent) -> None:
    shared = logged.shared
    match event:
        case engine.TurnStarted(turn, choices, interrupts):
            write_turn(turn, shared.turn_started.turn)
            write_choices(choices, private_part(logged, only(turn.player)).turn_started.choices)
            for player, moves in interrupts.items():
                write_choices(moves, private_part(logged, only(player)).turn_started.interrupts)
        case engine.Passed(player):
            shared.passed.player = player
        case engine.CardsPlayed(play, passed):
            shared.cards_played.play.CopyFrom(play_to_proto(play))
            shared.cards_played.passed.extend(passed)
        case engine.TrickEnded(winner, reason, reversed_):
            shared.trick_ended.CopyFrom(
                pb.TrickEnded(winner=winner, reason=TRICK_ENDS.to_proto(reason), reversed=reversed_)
            )
        case engine.StockCardDrawn(player, card):
            shared.stock_card_drawn.player = player
            if card is not None:
                private_part(logged, only(player)).stock_card_drawn.card = card_name(card)
        case engine.PileWon(shares):
            for share in shares:
                shared.pile_won.shares.add(player=share.player, cards=card_names(share.cards))
        case engine.ContestStarted(contenders, contest_round):
            shared.contest_started.CopyFrom(pb.ContestStarted(contenders=contenders, contest_round=contest_round))
        case engine.HandsMerged():
            shared.hands_merged.SetInParent()
        case engine.CardsMoved(action, giver, receiver, count, positions, cards):
            shared.cards_moved.CopyFrom(
                pb.CardsMoved(
                    action=ACTIONS.to_proto(action), giver=giver, receiver=receiver, count=count, positions=positions
                )
            )
            private_part(logged, only(giver) | only(receiver)).cards_moved.cards.extend(card_names(cards))
        case engine.CardsDiscarded(player, cards):
            shared.cards_discarded.CopyFrom(pb.CardsDiscarded(player=player, cards=card_names(cards)))
        case engine.RankOrderReversed(reversed_):
            shared.rank_order_reversed.reversed = reversed_
        case engine.SuitsLocked(suits):
            shared.suits_locked.suits.extend(suits_to_proto(suits))
        case engine.TurnSkipped(player):
            shared.turn_skipped.player = player
        case engine.PlayerFinished(player, place, finish, discarded):
            shared.player_finished.CopyFrom(
                pb.PlayerFinished(player=player, place=place, reason=FINISHES.to_proto(finish), discarded=discarded)
            )
        case engine.PhaseStarted(phase):
            shared.phase_started.phase = PHASES.to_proto(phase)
        case engine.DealStarted():
            _write_deal_started(event, logged)
        case engine.DealEnded():
            _write_deal_ended(event, shared.deal_ended)
        case engine.GameEnded():
            shared.game_ended.SetInParent()
        case _:
            assert_never(event)


def _write_deal_started(event: engine.DealStarted, logged: LoggedEvent) -> None:
    logged.shared.deal_started.CopyFrom(
        pb.DealStarted(
            deal_number=event.deal_number,
            dealer=event.dealer,
            card_counts=event.card_counts,
            stock_count=event.stock_count,
            titles=map(TITLES.to_proto, event.titles),
        )
    )
    for player, hand in enumerate(event.hands, 1):
        private_part(logged, only(player)).deal_started.hand.extend(card_names(hand))


def _write_deal_ended(event: engine.DealEnded, message: pb.DealEnded) -> None:
    message.result.deal_number = event.deal_number
    message.result.finish_order.extend(event.finish_order)
    message.result.points.extend(event.points)
    message.titles.extend(map(TITLES.to_proto, event.titles))
    message.seating.extend(event.seating)


def mover_of(event: pb.Event) -> Player:
    """Returns who made the event's move, or NOBODY if it is not a move. Every move's payload has `automatic`."""
    match event.WhichOneof("payload"):
        case "passed":
            return event.passed.player
        case "cards_played" if not (play := event.cards_played.play).from_stock:
            return play.player
        case "cards_discarded":
            return event.cards_discarded.player
        case "cards_moved":
            moved = event.cards_moved
            return moved.receiver if moved.action == MOVE_ACTION_DRAW else moved.giver
    return NOBODY


def last_sequence(commit: Commit) -> int:
    return commit.first_sequence + len(commit.events) - 1


def events_for(commit: Commit, sight: Sight, after: int = 0) -> Sequence[pb.Event]:
    """The commit's events beyond sequence `after`, each with the private parts that the viewer may see."""
    update = WatchGameResponse()
    add_events(update, commit, sight, after)
    return update.events


def add_events(update: WatchGameResponse, commit: Commit, sight: Sight | None, after: int = 0) -> None:
    """Adds the events of `events_for` directly to `update`, which saves a copy. With no `sight`, only public parts."""
    for sequence, logged in enumerate(commit.events, commit.first_sequence):
        if sequence > after:
            event = update.events.add()
            event.CopyFrom(logged.shared)
            event.sequence = sequence
            event.time.CopyFrom(commit.time)
            if sight is None:
                continue
            if sequence == sight.seated_at:
                event.seat_changed.you = True
            audience = sight.audience_at(sequence)
            for part in logged.private_parts if audience else ():
                if part.audience & audience:
                    event.MergeFrom(part.event)
