"""Calls that create games, and the list of presets to create them from."""

from functools import partial

from president.v1 import game_service_pb2 as pb
from president_service.auth.permissions import Role, admit
from president_service.auth.tokens import credential, host_token, host_viewer, redeem
from president_service.convert.rules import described_options, preset_to_proto
from president_service.errors import ApiError, Fault
from president_service.game import codes, lobby, rematches
from president_service.game.change import Change
from president_service.game.views import game_view
from president_service.handlers.call import Call
from president_service.handlers.planning import plan_game
from president_service.limits.rates import Activity
from president_service.runtime.games import IdempotencyKey, Outcome
from president_service.store.keys import shard_of


async def list_presets(call: Call, request: pb.ListPresetsRequest) -> pb.ListPresetsResponse:
    return pb.ListPresetsResponse(
        presets=map(preset_to_proto, call.services.settings.presets), options=described_options()
    )


async def create_game(call: Call, request: pb.CreateGameRequest) -> pb.CreateGameResponse:
    key = call.idempotency_key(request)
    game_id = codes.game_id_from(request.request_id.encode()) if key else codes.new_game_id()
    # A repeat is answered before any check, since the presets or a limit may have changed since.
    outcome = (key and await call.services.games.recall(game_id, key)) or await _create(call, request, game_id, key)
    game = outcome.game
    view = game_view(game, admit(Role.VIEWER, game, call.caller) if call.caller.user else host_viewer(call.caller))
    return pb.CreateGameResponse(
        game=view,
        host_token=host_token(game, epoch=""),
        invite_code=view.invite_code,
        credentials=[credential(game, grant) for grant in outcome.grants],
    )


async def _create(call: Call, request: pb.CreateGameRequest, game_id: str, key: IdempotencyKey | None) -> Outcome:
    plan = await plan_game(call, request)
    plan.shared.game_id, plan.host_key = game_id, codes.new_key()
    if call.caller.user:
        plan.host.person = call.caller.user
    await call.spend(Activity.CREATE)
    people = (call.caller.user, *(each.person for each in plan.occupants))
    async with call.seating(people), call.holding(game_id, creates=plan):
        outcome = await call.services.games.create(game_id, partial(lobby.create, plan=plan), key)
    if not outcome.changed and not outcome.is_repeat:
        raise ApiError(Fault.REQUEST_ID_REUSED, "this request_id names another game: make a new one")
    if call.caller.has_key:
        call.log_change(outcome)
    return outcome


async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    call.idempotency_key(request)
    old, viewer = await call.load(request.game_id)
    own, games = old.occupant(old.seat(viewer.player).occupant), call.services.games
    draft = rematches.plan(old, viewer.player, banned=())
    game_id = old.snapshot.shared.next_game_id or _new_id_beside(old.game_id)

    def create(change: Change) -> None:
        # Planned again from the game as it is now, so that an erasure is never undone.
        if not change.snapshot.shared.next_game_id:
            plan = rematches.plan(change, call.admit(change).player, banned)
            plan.shared.game_id, plan.payer = game_id, draft.payer
            plan.shared.feed_turns |= call.services.settings.feed_turns
            rematches.create(change, plan)

    async with call.services.bans.seating(each.person for each in old.seated()) as banned:
        if own.person in banned:
            raise call.banned(own.person)
        # The rematch of a key's game has no payer either.
        async with call.holding(game_id, creates=draft if old.snapshot.payer else None) as holding:
            if not old.snapshot.shared.next_game_id:
                await call.spend(Activity.CREATE)
                holding.game_id = (await games.change(old.game_id, create)).game.snapshot.shared.next_game_id
            outcome = await games.change(holding.game_id, partial(rematches.accept, before=own))
    issued, viewer = redeem(outcome.game, outcome.grants[0], call.caller)
    return pb.RematchResponse(game=game_view(outcome.game, viewer), credential=issued)


def _new_id_beside(game_id: str) -> str:
    """An id in the same shard, so that one script can store both games."""
    return next(new for new in iter(codes.new_game_id, None) if shard_of(new) == shard_of(game_id))
