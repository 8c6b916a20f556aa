"""Calls that create games, and the list of presets to create them from."""

from functools import partial

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import PLAYER_KIND_PERSON
from president_service.auth.tokens import credential, host_token, host_viewer, identify, redeem
from president_service.convert.rules import described_options, preset_to_proto
from president_service.errors import ApiError, Fault
from president_service.game import codes, lobby, rematches
from president_service.game.views import game_view
from president_service.handlers.call import Call
from president_service.handlers.planning import plan_game
from president_service.limits.rates import Activity


async def list_presets(call: Call, request: pb.ListPresetsRequest) -> pb.ListPresetsResponse:
    return pb.ListPresetsResponse(
        presets=map(preset_to_proto, call.services.settings.presets), options=described_options()
    )


async def create_game(call: Call, request: pb.CreateGameRequest) -> pb.CreateGameResponse:
    key, user = call.idempotency_key(request), call.caller.user
    plan = plan_game(call, request)
    plan.shared.game_id = codes.game_id_from(request.request_id.encode()) if key else codes.new_game_id()
    plan.host_key, plan.host_user = codes.new_key(), user
    if user and (people := [seat for seat in plan.seats if seat.kind == PLAYER_KIND_PERSON]):
        people[0].external_id = user
    await call.spend(Activity.CREATE)
    async with call.holding(plan.shared.game_id, creates=plan):
        outcome = await call.services.games.create(plan.shared.game_id, partial(lobby.create, plan=plan), key)
    if not outcome.changed and not outcome.is_repeat:
        raise ApiError(Fault.REQUEST_ID_REUSED, "this request_id names another game: make a new one")
    if call.caller.has_key:
        call.log_change(outcome)
    game = outcome.game
    return pb.CreateGameResponse(
        game=game_view(game, identify(game, call.caller) if user else host_viewer(call.caller)),
        host_token=host_token(game),
        invite_code=game.snapshot.invite_code,
        credentials=[credential(game, grant) for grant in outcome.grants],
    )


async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    call.idempotency_key(request)
    old, viewer = await call.load(request.game_id)
    plan = rematches.plan(old, viewer.player)
    plan.shared.feed_turns |= call.services.settings.feed_turns
    next_game_id = plan.shared.game_id
    games = call.services.games
    # The rematch of a key's game has no payer either.
    async with call.holding(next_game_id, creates=plan if old.snapshot.payer else None):
        if not old.snapshot.shared.next_game_id:
            # Two commits, as the games may be in different shards. Both are idempotent, so a retry completes the pair.
            await call.spend(Activity.CREATE)
            await games.create(next_game_id, partial(lobby.create, plan=plan))
            await games.change(old.game_id, partial(rematches.link, next_game_id=next_game_id))
        new = (await games.change(next_game_id, partial(rematches.consent, before=old, player=viewer.player))).game
    issued, viewer = redeem(new, rematches.grant_for(old, viewer.player), call.caller)
    return pb.RematchResponse(game=game_view(new, viewer), credential=issued)
