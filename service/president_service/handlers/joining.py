"""Calls that find a person a seat."""

import hashlib
from copy import deepcopy
from datetime import timedelta
from functools import partial
from typing import Final

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import PLAYER_KIND_OPEN, PLAYER_KIND_PERSON, REMATCH_BY_CONSENT
from president_service import limits
from president_service.auth.permissions import check_may_join
from president_service.auth.tokens import redeem
from president_service.errors import malformed, not_allowed
from president_service.game import joining
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer, game_view
from president_service.handlers import fields, planning
from president_service.handlers.call import Call
from president_service.limits.rates import Activity
from president_service.schema.store_pb2 import Occupant, Snapshot

_QUICK_DEFAULTS: Final = pb.CreateGameRequest(
    players=[pb.NewPlayer()] * 4,
    start_after=timedelta(seconds=10),
    turn_timeout=timedelta(seconds=30),
    rematch=REMATCH_BY_CONSENT,
    end_when_abandoned=True,
)


async def join_game(call: Call, request: pb.JoinGameRequest) -> pb.JoinGameResponse:
    caller = call.caller
    person = await planning.person(call, request, caller.user)
    if not person.person:
        planning.require_name(person)

    def act(change: Change, viewer: Viewer) -> None:
        if viewer.occupant and not viewer.can_act:
            raise not_allowed("a watch token cannot join a game")
        if own := change.occupant_who_is(person.person) if person.person else viewer.occupant:
            change.grant(own)
            return
        if not caller.has_key:
            joining.check_may_return(change, person.person)
        if not joining.seat_to_return_to(change, caller.user, request.player):
            check_may_join(change, caller, viewer, request.invite_code, call.services.settings)
        joining.join(change, _as_before(person, change), request.player, caller.has_key)

    async with call.seating([person.person]), call.holding(fields.game_id(request.game_id)):
        outcome = await call.change_seat(request.game_id, act, request)
    issued, viewer = redeem(outcome.game, outcome.grants[0], caller)
    return pb.JoinGameResponse(game=game_view(outcome.game, viewer), credential=issued)


async def quick_join(call: Call, request: pb.QuickJoinRequest) -> pb.QuickJoinResponse:
    key = call.idempotency_key(request)
    person = await planning.person(call, request, call.caller.user)
    planning.require_name(person)
    plan = await _plan_quick_game(call, request)
    # The plan has every default filled in, so requests that mean the same have the same id.
    pool_id = hashlib.blake2b(bytes([call.caller.has_key]) + plan.SerializeToString(deterministic=True), digest_size=16)
    await call.spend(Activity.SEAT_CHANGE)
    plan.among_strangers, plan.made_by_key = True, call.caller.has_key
    async with call.seating([person.person]), call.holding(creates=plan) as holding:
        outcome = await call.services.quick_match.seat(
            pool_id.hexdigest(), plan, person, key, pay_for_lobby=partial(call.spend, Activity.CREATE)
        )
        holding.game_id = outcome.game.game_id
    if call.caller.has_key:
        call.log_change(outcome)
    issued, viewer = redeem(outcome.game, outcome.grants[0], call.caller)
    return pb.QuickJoinResponse(game=game_view(outcome.game, viewer), credential=issued)


def _as_before(person: Occupant, game: StoredGame) -> Occupant:
    """Someone who comes back keeps their name and their metadata, unless they send new ones."""
    person = deepcopy(person)
    for former in game.stays_of(person.person)[-1:]:
        person.name = person.name or former.name
        if not person.metadata:
            person.metadata.update(former.metadata)
    planning.require_name(person)
    return person


async def _plan_quick_game(call: Call, request: pb.QuickJoinRequest) -> Snapshot:
    asked = {field.name for field, _ in request.game.ListFields()}
    if forbidden := asked & {"scripted_deals", "listed", "allow_late_join"}:
        raise malformed(f"game.{min(forbidden)}", "cannot be set in a quick match")
    game = deepcopy(_QUICK_DEFAULTS)
    for field in asked:
        game.ClearField(field)
    game.MergeFrom(request.game)
    plan = await planning.plan_game(call, game)
    plan.ClearField("made_by_key")  # Stored pool ids were hashed without it.
    kinds = {seat.kind for seat in plan.seats}
    if PLAYER_KIND_PERSON in kinds or PLAYER_KIND_OPEN not in kinds:
        raise malformed("game.players", "must be open seats and bots, with at least one open seat")
    plan.pool = fields.text(request.pool, "pool", limits.POOL_LENGTH)
    return plan
