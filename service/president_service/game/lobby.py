"""Creating a game, filling its open seats, and starting it."""

from president.v1.game_pb2 import (
    END_REASON_ABANDONED,
    GAME_STATUS_PLAYING,
    GAME_STATUS_WAITING,
    PLAYER_KIND_BOT,
    PLAYER_KIND_OPEN,
    PLAYER_KIND_PERSON,
    BotLevel,
)
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_CREATED, FEED_ENTRY_KIND_GAME_STARTED
from president_engine.game import new_game
from president_engine.moves import NOBODY, Player
from president_engine.refusals import Reason
from president_engine.rules import fewest_players
from president_service.convert.audience import HOST, KEY_HOLDERS
from president_service.convert.events import private_part
from president_service.convert.state import rules_of, setup_of
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game import seats
from president_service.game.change import Change
from president_service.game.codes import new_invite_code, new_key
from president_service.game.play import advance
from president_service.game.stored import StoredGame
from president_service.game.strangers import is_crowded
from president_service.game.views import Viewer, game_view
from president_service.schema.store_pb2 import Occupant, Seat, Snapshot


def create(change: Change, plan: Snapshot) -> None:
    """`plan` has the settings, the scripts, the labels, the host, the seats' bots, and the people to seat or invite."""
    snapshot = change.snapshot
    snapshot.MergeFrom(plan)
    snapshot.ClearField("occupants")
    snapshot.seat_key = new_key()
    if not snapshot.HasField("pool"):
        snapshot.invite_code = new_invite_code()
    snapshot.shared.status = GAME_STATUS_WAITING
    snapshot.shared.create_time.CopyFrom(change.commit.time)
    if snapshot.shared.HasField("start_after"):
        snapshot.shared.start_time.FromMilliseconds(change.now_ms + snapshot.shared.start_after.ToMilliseconds())
    for seat in snapshot.seats:
        seat.CopyFrom(Seat(kind=PLAYER_KIND_OPEN))

    logged = change.new_event()
    logged.shared.game_created.game.CopyFrom(game_view(change, Viewer()))
    private_part(logged, HOST).game_created.game.invite_code = snapshot.invite_code
    if snapshot.labels:
        private_part(logged, KEY_HOLDERS).game_created.game.labels.update(snapshot.labels)

    people = {each.player: seats.enrol(change, each, each.player) for each in plan.occupants}
    for player, seat in enumerate(plan.seats, 1):
        if seat.kind == PLAYER_KIND_BOT:
            seats.seat_bot(change, player, seat)
        elif seat.kind == PLAYER_KIND_PERSON:
            seats.seat_person(change, people[player])
            change.grant(people[player])
    # Reported only now, so that the entry shows who was seated at creation.
    change.report(FEED_ENTRY_KIND_GAME_CREATED).sequence = change.commit.first_sequence
    _start_if_full(change)


def open_seat(game: StoredGame, wanted: Player = NOBODY) -> Player:
    """The seat that is wanted, or else the first open one."""
    if not (players := game.players_of_kind(PLAYER_KIND_OPEN)):
        raise ApiError(Fault.GAME_FULL, "the game is full: every seat is taken")
    if wanted and game.seat(wanted).kind != PLAYER_KIND_OPEN:
        raise ApiError(Fault.SEAT_TAKEN, f"seat {wanted} is taken, but seat {players[0]} is open")
    return wanted or players[0]


def join(change: Change, occupant: Occupant) -> None:
    seats.seat_person(change, occupant)
    change.grant(occupant)
    _start_if_full(change)


def seat_bot(change: Change, player: Player, level: BotLevel, expected_name: str = "") -> None:
    change.refuse_if_over()
    player = player or open_seat(change)
    seat = change.seat(player)
    occupant = change.occupant(seat.occupant or seat.newcomer)
    if expected_name and expected_name != (occupant.name or seat.name):
        raise ApiError(Fault.SEAT_TAKEN, f"seat {player} is not held by the player that expected_name names")
    if occupant.id:
        seats.remove(change, occupant, level)
        seats.end_if_abandoned(change)
    else:
        seats.seat_bot(change, player, seats.bot(player, level))
    _start_if_full(change)


def start_now(change: Change, fill_with: BotLevel) -> None:
    """Fills the open seats with bots of level `fill_with`, or drops those seats if no level is given.

    A rematch by consent never drops seats: it falls back on the game's own `fill_with`.
    """
    change.refuse_if_over()
    if change.state:
        raise ApiError(Fault.GAME_ALREADY_STARTED, "the game has already started")
    if change.snapshot.shared.seats_reserved:
        fill_with = fill_with or change.snapshot.shared.fill_with
    if fill_with:
        for player in change.players_of_kind(PLAYER_KIND_OPEN):
            seats.seat_bot(change, player, seats.bot(player, fill_with))
    _start(change)


def start_when_due(change: Change) -> None:
    if change.players_of_kind(PLAYER_KIND_PERSON):
        start_now(change, change.snapshot.shared.fill_with)
    else:
        change.end_game(END_REASON_ABANDONED)


def _start_if_full(change: Change) -> None:
    if change.is_waiting and not change.players_of_kind(PLAYER_KIND_OPEN):
        _start(change)


def _start(change: Change) -> None:
    snapshot = change.snapshot
    if snapshot.host.occupant_id and not change.host_player:
        seats.replace_host(change)
    lobby_numbers = [player for player, seat in enumerate(snapshot.seats, 1) if seat.kind != PLAYER_KIND_OPEN]
    for player in reversed(change.players_of_kind(PLAYER_KIND_OPEN)):
        del snapshot.seats[player - 1]
    if len(lobby_numbers) < (fewest := fewest_players(rules_of(snapshot))):
        problem = f"the game needs at least {fewest} players, not {len(lobby_numbers)}: fill the open seats with bots"
        raise ApiError(Reason.INVALID_PLAYER_COUNT, problem)
    for player, seat in enumerate(snapshot.seats, 1):
        if seat.occupant:
            change.occupant(seat.occupant).player = player
    if len(lobby_numbers) < len(change.before.snapshot.seats) and is_crowded(change):
        raise not_allowed("without its open seats, one address would hold over half the game: fill them with bots")
    snapshot.shared.status = GAME_STATUS_PLAYING
    change.new_event().shared.game_started.lobby_numbers.extend(lobby_numbers)
    change.commit.changes_seats = True
    change.report(FEED_ENTRY_KIND_GAME_STARTED)
    advance(change, *new_game(setup_of(snapshot)))
