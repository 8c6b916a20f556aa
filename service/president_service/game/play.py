"""Applies each move exactly once, and records the engine's resulting state and events."""

import hashlib
import random
from collections.abc import Sequence
from typing import Final

from president.v1.game_pb2 import END_REASON_COMPLETED, PLAYER_KIND_PERSON, Turn
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_DEAL_ENDED, FEED_ENTRY_KIND_TURN_STARTED, FeedEntry
from president_engine import events as engine
from president_engine.bots import BotLevel, heuristic_move, random_move
from president_engine.game import apply
from president_engine.moves import Move, Player
from president_engine.state import State
from president_engine.views import View
from president_service.convert.events import write_event
from president_service.convert.state import write_state
from president_service.errors import ApiError, Fault
from president_service.game import clock, seats
from president_service.game.change import Change

_RANDOM: Final = random.Random()


def make_move(change: Change, player: Player, turn_number: int, move: Move) -> None:
    seat = change.seat(player)
    digest = _digest(turn_number, move)
    if digest == seat.last_move:
        return
    state, turn = change.in_play()
    if change.snapshot.shared.paused:
        raise ApiError(Fault.GAME_PAUSED, "the host has paused the game")
    if turn_number != turn.number:
        raise ApiError(Fault.STALE_TURN, f"this move answers turn {turn_number}, but it is now turn {turn.number}")
    outcome = apply(state, player, move)
    seat.last_move = digest
    seat.missed_turns = seat.turns_towards_forfeit = 0
    seat.moves += 1
    seats.set_away(change, player, False)
    advance(change, *outcome)


def quick_move(seen: View, level: BotLevel | None) -> Move:
    """A bot's move that is cheap enough for the event loop. The heuristic stands in for search."""
    return random_move(seen, _RANDOM) if level is BotLevel.RANDOM else heuristic_move(seen)


def advance(change: Change, state: State, events: Sequence[engine.Event]) -> None:
    """Records the engine's new state and events in the change, and updates the turn clock and the feed."""
    write_state(state, change.snapshot.play, before=change.state)
    change.state = state
    for event in events:
        if isinstance(event, engine.GameEnded):
            change.end_game(END_REASON_COMPLETED)
            continue
        logged = change.new_event()
        write_event(event, logged)
        if isinstance(event, engine.TurnStarted):
            clock.start_turn(change)
            clock.write_deadline(change, logged.shared.turn_started.turn)
            if change.snapshot.shared.feed_turns:
                _report_turn(change, logged.shared.turn_started.turn)
        elif isinstance(event, engine.CardsPlayed):
            clock.note_play(change, state)
        elif isinstance(event, engine.DealStarted):
            change.snapshot.deal_sequence = change.sequence
            clock.pause_for_new_deal(change)
        elif isinstance(event, engine.DealEnded):
            result = logged.shared.deal_ended.result
            change.snapshot.shared.results.append(result)
            change.report(FEED_ENTRY_KIND_DEAL_ENDED).result.CopyFrom(result)
            if state.turn:
                seats.keep_promises(change)
    if change.snapshot.deal_sequence >= change.commit.first_sequence and change.snapshot.shared.forfeit_after:
        seats.collect_forfeits(change)


def _report_turn(change: Change, turn: Turn) -> None:
    seat = change.seat(turn.player)
    if seat.kind == PLAYER_KIND_PERSON and not clock.passes_automatically(change):
        person = change.occupant(seat.occupant).person
        change.report(FEED_ENTRY_KIND_TURN_STARTED).MergeFrom(FeedEntry(turn=turn, external_id=person))


def _digest(turn_number: int, move: Move) -> bytes:
    """Identifies a repeated move, whatever the order of its cards. Digests are stored, so this must never change."""
    text = f"{turn_number} {move.action.name} {sorted(move.cards)} {sorted(move.joker_as)} {sorted(move.positions)}"
    return hashlib.blake2b(text.encode(), digest_size=8).digest()
