"""Creating a game, filling its seats, starting it, and planning a rematch."""

from collections.abc import Sequence

from president.v1.game_pb2 import (
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    PLAYER_KIND_BOT,
    PLAYER_KIND_OPEN,
    PLAYER_KIND_PERSON,
    BotLevel,
    Game,
)
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_CREATED, FEED_ENTRY_KIND_GAME_STARTED
from president_engine.game import new_game
from president_engine.moves import Player
from president_engine.presets import preset
from president_service.convert.audience import HOST, KEY_HOLDERS
from president_service.convert.events import private_part
from president_service.convert.state import setup_of
from president_service.errors import ApiError, Fault
from president_service.game import seats
from president_service.game.change import Change
from president_service.game.codes import game_id_from, new_invite_code, new_key
from president_service.game.play import advance
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer, game_view
from president_service.schema.store_pb2 import Seat, Snapshot


def create(change: Change, plan: Snapshot) -> None:
    """`plan` has the settings, the scripts, the labels, the host's key, and the seats as they are to be filled."""
    snapshot = change.snapshot
    snapshot.MergeFrom(plan)
    snapshot.seat_key = new_key()
    snapshot.invite_code = new_invite_code()
    snapshot.shared.status = GAME_STATUS_WAITING
    snapshot.shared.create_time.CopyFrom(change.commit.time)
    for seat in snapshot.seats:
        seat.CopyFrom(Seat(kind=PLAYER_KIND_OPEN))

    logged = change.new_event()
    logged.shared.game_created.game.CopyFrom(game_view(change, Viewer()))
    private_part(logged, HOST).game_created.game.invite_code = snapshot.invite_code
    if snapshot.labels:
        private_part(logged, KEY_HOLDERS).game_created.game.labels.update(snapshot.labels)

    for player, occupant in enumerate(plan.seats, 1):
        if occupant.kind != PLAYER_KIND_OPEN:
            seats.occupy(change, player, occupant)
    # Reported only now, so that the entry shows who was seated at creation.
    change.report(FEED_ENTRY_KIND_GAME_CREATED).sequence = change.commit.first_sequence
    _start_if_full(change)


def join(change: Change, player: Player, person: Seat) -> None:
    change.refuse_if_over()
    first_open = _first_open_seat(change)
    if player and change.seat(player).kind != PLAYER_KIND_OPEN:
        raise ApiError(Fault.SEAT_TAKEN, f"seat {player} is taken, but seat {first_open} is open")
    seats.occupy(change, player or first_open, person)
    _start_if_full(change)


def seat_bot(change: Change, player: Player, level: BotLevel) -> None:
    change.refuse_if_over()
    player = player or _first_open_seat(change)
    if change.seat(player).kind == PLAYER_KIND_PERSON:
        seats.remove_person(change, player, level)
    else:
        seats.occupy(change, player, seats.bot(player, level))
    _start_if_full(change)


def start_now(change: Change, fill_with: BotLevel) -> None:
    """Fills the open seats with bots of level `fill_with`, or drops those seats if no level is given."""
    change.refuse_if_over()
    if change.state:
        raise ApiError(Fault.GAME_ALREADY_STARTED, "the game has already started")
    if fill_with:
        for player in seats.open_seats(change):
            seats.occupy(change, player, seats.bot(player, fill_with))
    _start(change)


def plan_rematch(game: StoredGame) -> Snapshot:
    """The same settings and people, with no scripted deals. Token epochs carry over, so old tokens map to new seats."""
    if not game.is_over:
        raise ApiError(Fault.GAME_NOT_OVER, "a rematch has to wait until this game is over")
    if not game.state:
        raise ApiError(Fault.GAME_NOT_OVER, "this game was never played, so create a new one instead of a rematch")
    old = game.snapshot
    return Snapshot(
        shared=Game(
            game_id=game_id_from(old.seat_key),
            preset=old.shared.preset,
            rules=old.shared.rules,
            deal_count=old.shared.deal_count,
            turn_timeout=old.shared.turn_timeout if old.shared.HasField("turn_timeout") else None,
            bot_delay=old.shared.bot_delay,
            deal_pause=old.shared.deal_pause,
            allow_spectators=old.shared.allow_spectators,
        ),
        seats=[_for_rematch(player, seat) for player, seat in enumerate(old.seats, 1)],
        labels=old.labels,
        host_key=old.host_key,
    )


def link_rematch(change: Change, next_game_id: str) -> None:
    if not change.snapshot.shared.next_game_id:
        change.snapshot.shared.next_game_id = next_game_id
        change.new_event().shared.rematch_created.next_game_id = next_game_id


def _for_rematch(player: Player, seat: Seat) -> Seat:
    if seat.kind == PLAYER_KIND_BOT:
        return seats.bot(player, seat.bot, seat.name)
    return Seat(kind=seat.kind, name=seat.name, external_id=seat.external_id, token_epoch=seat.token_epoch)


def _first_open_seat(game: StoredGame) -> Player:
    for player in seats.open_seats(game):
        return player
    raise ApiError(Fault.GAME_FULL, "the game is full: every seat is taken")


def _start_if_full(change: Change) -> None:
    if not change.state and not seats.open_seats(change):
        _start(change)


def _start(change: Change) -> None:
    snapshot = change.snapshot
    lobby_numbers = _drop_seats(snapshot, seats.open_seats(change))
    preset(snapshot.shared.preset).check_player_count(len(snapshot.seats))
    snapshot.shared.status = GAME_STATUS_PLAYING
    change.new_event().shared.game_started.lobby_numbers.extend(lobby_numbers)
    change.commit.changes_seats = True
    change.report(FEED_ENTRY_KIND_GAME_STARTED)
    advance(change, *new_game(setup_of(snapshot)))


def _drop_seats(snapshot: Snapshot, dropped: Sequence[Player]) -> list[Player]:
    """Returns the numbers that the remaining players had."""
    kept = [player for player in range(1, len(snapshot.seats) + 1) if player not in dropped]
    for player in reversed(dropped):
        del snapshot.seats[player - 1]
    return kept
