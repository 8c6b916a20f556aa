"""Turns the settings of a quick match, a caller's or a queue's, into the plan of its games."""

import hashlib
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta
from typing import Final

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import PLAYER_KIND_OPEN, PLAYER_KIND_PERSON, REMATCH_BY_CONSENT, REMATCH_OFF
from president_engine.refusals import Refusal
from president_service import limits
from president_service.auth.caller import Caller
from president_service.errors import ApiError, malformed
from president_service.handlers import fields
from president_service.handlers.planning import plan_game
from president_service.schema.store_pb2 import Snapshot
from president_service.settings import Settings

_DEFAULTS: Final = pb.CreateGameRequest(
    players=[pb.NewPlayer()] * 4,
    start_after=timedelta(seconds=10),
    turn_timeout=timedelta(seconds=30),
    rematch=REMATCH_BY_CONSENT,
    end_when_abandoned=True,
)
_LONGEST_LIVE_WAIT: Final = timedelta(minutes=5)
_MOST_SEATS: Final = 100
"""Only bounds the list of seats that is built. The rules refuse far fewer."""
_OPERATOR: Final = Caller(is_trusted=True)
"""May set what a key may, and gets the defaults that an app's users do."""


@dataclass(frozen=True)
class Match:
    plan: Snapshot
    description: pb.Queue
    """With every default filled in. A caller's own match has no name."""


def plan_match(caller: Caller, settings: Settings, pool: str, game: pb.CreateGameRequest) -> Match:
    game = _with_defaults(game)
    plan = _plan(caller, settings, game, fields.text(pool, "pool", limits.POOL_LENGTH), "")
    return Match(plan, pb.Queue(max_party=_usual_party(plan), max_avoid=limits.AVOID, game=game))


def plan_queue(settings: Settings, queue: pb.Queue) -> Match:
    """Raises a refusal that names the field at fault."""
    queue = deepcopy(queue)
    if not 0 <= queue.players <= _MOST_SEATS or (
        queue.game.players and queue.players not in (0, len(queue.game.players))
    ):
        raise malformed("players", "must be the number of seats")
    if not queue.game.players:
        queue.game.players.extend([pb.NewPlayer()] * queue.players)
    queue.game.CopyFrom(_with_defaults(queue.game))
    plan = _plan(_OPERATOR, settings, queue.game, "", queue.name)
    queue.title, queue.players = queue.title or queue.name, len(plan.seats)
    queue.max_party = queue.max_party or _usual_party(plan)
    if not 1 <= queue.max_party <= (most := _open_seats(plan)):
        raise malformed("max_party", f"must be from 1 to {most}, the number of open seats")
    if not queue.HasField("max_avoid"):
        queue.max_avoid = limits.AVOID
    if not 0 <= queue.max_avoid <= limits.AVOID:
        raise malformed("max_avoid", f"must be from 0 to {limits.AVOID}")
    return Match(plan, queue)


def problem_with_queue(settings: Settings, queue: pb.Queue) -> str:
    try:
        plan_queue(settings, queue)
    except (ApiError, Refusal) as refusal:
        return refusal.message
    return ""


def _with_defaults(asked: pb.CreateGameRequest) -> pb.CreateGameRequest:
    named = {field.name for field, _ in asked.ListFields()}
    if forbidden := named & {"scripted_deals", "listed", "hold", "allow_late_join"}:
        raise malformed(f"game.{min(forbidden)}", "cannot be set in a quick match")
    game = deepcopy(_DEFAULTS)
    for field in named:
        game.ClearField(field)
    game.MergeFrom(asked)
    return game


def _plan(caller: Caller, settings: Settings, game: pb.CreateGameRequest, pool: str, queue: str) -> Snapshot:
    plan = plan_game(caller, settings, game)
    shared = plan.shared
    if not _open_seats(plan) or any(seat.kind == PLAYER_KIND_PERSON for seat in plan.seats):
        raise malformed("game.players", "must be open seats and bots, with at least one open seat")
    if shared.rematch != REMATCH_OFF:
        shared.rematch = game.rematch = REMATCH_BY_CONSENT
    plan.pool, shared.queue = pool, queue
    # Requests that mean the same have the same plan, and so the same pool. Stored pool ids depend on these bytes.
    hashed = bytes([caller.has_key]) + plan.SerializeToString(deterministic=True)
    plan.pool_id = hashlib.blake2b(hashed, digest_size=16).hexdigest()
    plan.among_strangers, plan.made_by_key = True, caller.has_key or bool(queue)
    longest_wait = max(shared.turn_timeout.ToTimedelta(), shared.start_after.ToTimedelta())
    plan.is_live = shared.HasField("turn_timeout") and longest_wait <= _LONGEST_LIVE_WAIT
    return plan


def _open_seats(plan: Snapshot) -> int:
    return sum(seat.kind == PLAYER_KIND_OPEN for seat in plan.seats)


def _usual_party(plan: Snapshot) -> int:
    return min(len(plan.seats) // 2, _open_seats(plan))
