"""What the server does by itself: start a lobby, move for a bot or a person, and remove an expired game."""

from president.v1.game_pb2 import END_REASON_EXPIRED, PLAYER_KIND_PERSON
from president_bridge.enums import BOT_LEVELS
from president_engine.game import apply, choices
from president_engine.moves import Action, Move
from president_engine.state import State
from president_engine.views import view
from president_service.game import clock, lobby, pausing, play, seats
from president_service.game.change import Change


def do_what_is_due(change: Change, searched_move: Move | None = None) -> None:
    """Does nothing until the game's due time."""
    if change.now_ms < clock.next_due_ms(change):
        return
    if not change.snapshot.move_due_ms:
        change.remove_game(END_REASON_EXPIRED)
    elif change.is_waiting:
        lobby.settle(change, is_due=True)
    elif change.snapshot.shared.paused:
        pausing.check_on_host(change)
    else:
        _move(change, searched_move)


def _move(change: Change, searched_move: Move | None) -> None:
    state, turn = change.in_play()
    player, is_auto_pass = turn.player, False
    if not clock.awaits_timeout(change) and (jump := clock.bots_jump(change)):
        player, move = jump
    elif clock.is_played_by_bot(change, player):
        move = searched_move or play.quick_move(view(state, player), BOT_LEVELS.from_proto(change.seat(player).bot))
    else:
        move, is_auto_pass = _least_move(state), clock.passes_automatically(change)
        if not is_auto_pass:
            seats.miss_turn(change, player)
    seat, first_event = change.seat(player), len(change.commit.events)
    is_for_person = seat.kind == PLAYER_KIND_PERSON
    if not is_auto_pass:
        seat.moves += 1
        seat.automatic_moves += 1
    play.advance(change, *apply(state, player, move))
    if is_for_person:
        event = change.commit.events[first_event].shared  # A move's first event records the move itself.
        getattr(event, event.WhichOneof("payload") or "").automatic = True
        seats.end_if_abandoned(change)


def _least_move(state: State) -> Move:
    """The pass if there is one, and otherwise the weakest move."""
    options = choices(state)
    return (options[-1] if options[-1].action is Action.PASS else options[0]).first_move()
