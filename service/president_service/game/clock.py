"""When a lobby starts, when a turn runs out, when a bot moves, and when a game expires."""

from dataclasses import dataclass
from typing import Final

from president.v1.events_pb2 import PauseChanged
from president.v1.game_pb2 import PLAYER_KIND_BOT, PLAYER_KIND_PERSON, Game, Turn
from president_engine.bots.heuristic import interrupting_move
from president_engine.game import choices, interrupts
from president_engine.moves import Action, Move, Player
from president_engine.rules import Completion
from president_engine.shedding import is_open_to_all, might_jump_in
from president_engine.state import State
from president_engine.views import view
from president_service.game.change import Change
from president_service.game.stored import StoredGame

HOST_CHECK_MS: Final = 15_000
"""How often a paused game checks that its host is online."""
_SHORTEST_AWAY_TIMEOUT_MS: Final = 2_000
_PARTY_MS: Final = 5 * 60_000
_CLOCK_SKEW_MS: Final = 5_000
_HEAD_START_MS: Final = 1_500
"""How much longer than its usual delay a bot waits before it jumps in on a person's turn."""
_TIME_TO_JUMP_MS: Final = 3_000
"""How long after a play the bots hold back, if a person might jump in."""


@dataclass(frozen=True)
class Periods:
    idle_ms: int
    """How long a game is kept after its last change."""
    finished_ms: int
    """How long a game is kept once it is over."""
    search_ms: int
    """How long the search bot is given."""


def set_away_timeout(shared: Game) -> None:
    """Fills in the default, and keeps it within the whole clock."""
    if whole_ms := shared.turn_timeout.ToMilliseconds():
        away_ms = shared.away_turn_timeout.ToMilliseconds() or max(whole_ms // 10, _SHORTEST_AWAY_TIMEOUT_MS)
        shared.away_turn_timeout.FromMilliseconds(min(away_ms, whole_ms))


def pause_for_new_deal(change: Change) -> None:
    change.snapshot.turn_start_ms = change.now_ms + change.snapshot.shared.deal_pause.ToMilliseconds()


def start_turn(change: Change) -> None:
    # A person may move during the pause before a deal, but the next turn's clock still starts when the pause ends.
    # A start time later than the longest pause came from a replica with a wrong clock, and is replaced.
    snapshot, now = change.snapshot, change.now_ms
    if not now < snapshot.turn_start_ms <= now + snapshot.shared.deal_pause.ToMilliseconds() + _CLOCK_SKEW_MS:
        snapshot.turn_start_ms = now


def note_play(change: Change, state: State) -> None:
    if state.setup.rules.completion is Completion.ANY_TIME:
        change.snapshot.last_play_ms = change.now_ms


def write_deadline(game: StoredGame, message: Turn | PauseChanged) -> None:
    if deadline := _deadline_ms(game):
        message.deadline.FromMilliseconds(deadline)


def is_played_by_bot(game: StoredGame, player: Player) -> bool:
    seat = game.seat(player)
    return seat.kind == PLAYER_KIND_BOT or (seat.away and game.snapshot.shared.allow_autoplay)


def awaits_person(game: StoredGame) -> bool:
    """Whether the player on turn is a person who must move: not away, and not passed for by `auto_pass`."""
    turn = game.turn
    return turn is not None and not is_played_by_bot(game, turn.player) and not passes_automatically(game)


def awaits_timeout(game: StoredGame) -> bool:
    """Whether the game's next timer is a person's turn timeout."""
    return awaits_person(game) and 0 < _deadline_ms(game) <= game.snapshot.move_due_ms


def bots_jump(game: StoredGame) -> tuple[Player, Move] | None:
    """The first bot, clockwise from the player on turn, that wants to move out of turn, and its move."""
    state, turn = game.in_play()
    for player in state.clockwise_after(turn.player) if is_open_to_all(state) else ():
        may_jump_in = is_played_by_bot(game, player) and interrupts(state, player)
        if may_jump_in and (move := interrupting_move(view(state, player))):
            return player, move
    return None


def passes_automatically(game: StoredGame) -> bool:
    """Whether the game has `auto_pass`, and the player on turn has no play."""
    return game.snapshot.shared.auto_pass and choices(game.in_play()[0])[0].action is Action.PASS


def set_due_times(change: Change, periods: Periods) -> None:
    snapshot = change.snapshot
    if snapshot.shared.paused:
        move_due = change.now_ms + HOST_CHECK_MS if change.host_player else 0
    else:
        move_due = _move_due_ms(change, change.now_ms + periods.search_ms)
    snapshot.move_due_ms = move_due and max(move_due, change.now_ms)
    lifetime = periods.finished_ms if change.is_over else periods.idle_ms
    snapshot.expiry_ms = change.now_ms + lifetime
    snapshot.shared.update_time.CopyFrom(change.commit.time)


def next_due_ms(game: StoredGame) -> int:
    """A game does not expire while the server has a start or a move to make in it."""
    return game.snapshot.move_due_ms or game.snapshot.expiry_ms


def _deadline_ms(game: StoredGame) -> int:
    shared = game.snapshot.shared
    if shared.paused or not shared.HasField("turn_timeout"):
        return 0
    is_short = not shared.allow_autoplay and (turn := game.turn) and game.seat(turn.player).away
    timeout = shared.away_turn_timeout if is_short and shared.HasField("away_turn_timeout") else shared.turn_timeout
    return game.snapshot.turn_start_ms + timeout.ToMilliseconds()


def _waits_until_ms(table: StoredGame) -> int:
    shared = table.snapshot.shared
    return shared.create_time.ToMilliseconds() + _PARTY_MS if shared.party_size else shared.start_time.ToMilliseconds()


def _move_due_ms(game: StoredGame, searched_by_ms: int) -> int:
    if game.turn is None:
        return _waits_until_ms(game) if game.is_waiting else 0
    deadline = _deadline_ms(game)
    is_persons_turn = awaits_person(game)
    if is_persons_turn and not bots_jump(game):
        return deadline
    after_delay = game.snapshot.turn_start_ms + game.snapshot.shared.bot_delay.ToMilliseconds()
    after_delay += _HEAD_START_MS if is_persons_turn else 0
    # The search bot waits out its time even with nothing to think about, or its speed would show that it had no play.
    ready = max(after_delay, searched_by_ms) if game.awaits_search_bot else after_delay
    if game.snapshot.last_play_ms and _person_might_jump(game):
        ready = max(ready, min(game.snapshot.last_play_ms, game.snapshot.turn_start_ms) + _TIME_TO_JUMP_MS)
    return min(ready, deadline or ready)


def _person_might_jump(game: StoredGame) -> bool:
    """Among several people, the answer rests only on what they all can see, so a wait gives no hand away."""
    state, turn = game.in_play()
    people = game.players_of_kind(PLAYER_KIND_PERSON)
    waiting = [player for player in people if player != turn.player and not is_played_by_bot(game, player)]
    if len(people) == 1:
        return any(interrupts(state, player) for player in waiting)
    return any(might_jump_in(state, player) for player in waiting)
