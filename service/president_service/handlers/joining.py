"""Calls that find a person a seat."""

import hashlib
from copy import deepcopy
from datetime import timedelta
from functools import partial
from typing import Final

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import PLAYER_KIND_OPEN, PLAYER_KIND_PERSON, REMATCH_BY_CONSENT
from president_service import limits
from president_service.auth import joining
from president_service.auth.permissions import may_create
from president_service.auth.tokens import redeem
from president_service.errors import malformed
from president_service.game import lobby, seats
from president_service.game.change import Change
from president_service.game.views import Viewer, game_view
from president_service.handlers import fields, planning
from president_service.handlers.call import Call
from president_service.limits.rates import Activity
from president_service.schema.store_pb2 import Snapshot

_QUICK_DEFAULTS: Final = pb.CreateGameRequest(
    players=[pb.NewPlayer()] * 4,
    start_after=timedelta(seconds=10),
    turn_timeout=timedelta(seconds=30),
    rematch=REMATCH_BY_CONSENT,
    end_when_abandoned=True,
)


async def join_game(call: Call, request: pb.JoinGameRequest) -> pb.JoinGameResponse:
    caller = call.caller
    # A returning user may leave out `name`, and then gets their former name.
    described = None if caller.user and not request.name else planning.person(call, request, caller.user)

    def act(change: Change, viewer: Viewer) -> None:
        if caller.user and viewer.player:
            change.grant(viewer.player)
            return
        lobby.check_may_return(change, caller.user)
        bots_seat = joining.seat_to_return_to(change, caller, request.player)
        if not bots_seat:
            is_creator = may_create(caller, call.services.settings)
            joining.check_invitation(change, caller, viewer, request.invite_code, is_creator)
        change.refuse_if_over()
        person = described or planning.person(call, _under_former_name(request, change, caller.user), caller.user)
        if bots_seat := bots_seat or joining.bots_seat_to_take(change, caller, request.player):
            joining.check_may_see_hand(change, caller, bots_seat)
            seats.occupy(change, bots_seat, person)
        else:
            lobby.join(change, request.player, person)

    async with call.holding(fields.game_id(request.game_id)):
        outcome = await call.change_seat(request.game_id, act, request)
    issued, viewer = redeem(outcome.game, outcome.grants[0], caller)
    return pb.JoinGameResponse(game=game_view(outcome.game, viewer), credential=issued)


async def quick_join(call: Call, request: pb.QuickJoinRequest) -> pb.QuickJoinResponse:
    key = call.idempotency_key(request)
    person = planning.person(call, request, call.caller.user)
    plan = _plan_quick_game(call, request)
    # The plan has every default filled in, so requests that mean the same have the same id.
    pool_id = hashlib.blake2b(bytes([call.caller.has_key]) + plan.SerializeToString(deterministic=True), digest_size=16)
    await call.spend(Activity.SEAT_CHANGE)
    async with call.holding(creates=plan) as holding:
        outcome = await call.services.quick_match.seat(
            pool_id.hexdigest(), plan, person, key, pay_for_lobby=partial(call.spend, Activity.CREATE)
        )
        holding.game_id = outcome.game.game_id
    if call.caller.has_key:
        call.log_change(outcome)
    issued, viewer = redeem(outcome.game, outcome.grants[0], call.caller)
    return pb.QuickJoinResponse(game=game_view(outcome.game, viewer), credential=issued)


def _under_former_name(request: pb.JoinGameRequest, game: Change, user: str) -> pb.JoinGameRequest:
    former = game.former_player(user)
    name = former.name if former else ""
    return pb.JoinGameRequest(name=name, external_id=request.external_id, metadata=request.metadata)


def _plan_quick_game(call: Call, request: pb.QuickJoinRequest) -> Snapshot:
    asked = {field.name for field, _ in request.game.ListFields()}
    if forbidden := asked & {"scripted_deals", "listed", "allow_late_join"}:
        raise malformed(f"game.{min(forbidden)}", "cannot be set in a quick match")
    game = deepcopy(_QUICK_DEFAULTS)
    for field in asked:
        game.ClearField(field)
    game.MergeFrom(request.game)
    plan = planning.plan_game(call, game)
    kinds = {seat.kind for seat in plan.seats}
    if PLAYER_KIND_PERSON in kinds or PLAYER_KIND_OPEN not in kinds:
        raise malformed("game.players", "must be open seats and bots, with at least one open seat")
    plan.pool = fields.text(request.pool, "pool", limits.POOL_LENGTH)
    return plan
