"""Offering, accepting, declining and withdrawing a rematch. Each spans the game that is over and the next."""

from contextlib import suppress
from functools import partial

from president.v1 import game_service_pb2 as pb
from president_service.auth.tokens import redeem
from president_service.errors import ApiError
from president_service.game import codes, rematches
from president_service.game.change import Change
from president_service.game.stored import StoredGame
from president_service.game.views import game_view
from president_service.handlers.call import Call, count_change
from president_service.limits.rates import Activity
from president_service.runtime.games import Decision, Outcome
from president_service.schema.store_pb2 import Occupant, Snapshot
from president_service.store.keys import shard_of


async def rematch(call: Call, request: pb.RematchRequest) -> pb.RematchResponse:
    call.idempotency_key(request)
    while True:
        old, viewer = await call.load(request.game_id)
        draft, own = rematches.plan(old, viewer.player, banned=()), old.occupant(old.seat(viewer.player).occupant)
        async with call.services.bans.seating(each.person for each in old.seated()) as banned:
            if own.person in banned:
                raise call.banned(own.person)
            outcome = await _offer_and_accept(call, old, own, draft, banned)
        if outcome.grants:
            issued, viewer = redeem(outcome.game, outcome.grants[0], call.caller)
            return pb.RematchResponse(game=game_view(outcome.game, viewer), credential=issued)
        await call.services.games.change(old.game_id, partial(rematches.withdraw, rematch_id=outcome.game.game_id))


async def tell_rematch(call: Call, old: StoredGame, decide: Decision) -> None:
    """Changes a game's rematch, if it has one. The caller's own change is stored already, so a failure is ignored."""
    if rematch_id := old.snapshot.shared.next_game_id:
        with suppress(ApiError):
            await pass_on_withdrawal(call, (await call.services.games.change(rematch_id, decide)).game)


async def pass_on_withdrawal(call: Call, game: StoredGame) -> None:
    """If `game` is a rematch that has ended unplayed, tells the game before. Should this fail, the next offer does."""
    if game.snapshot.previous_game_id and rematches.is_withdrawn(game):
        with suppress(ApiError):
            withdraw = partial(rematches.withdraw, rematch_id=game.game_id)
            await call.services.games.change(game.snapshot.previous_game_id, withdraw)


async def _offer_and_accept(call: Call, old: StoredGame, own: Occupant, draft: Snapshot, banned: set[str]) -> Outcome:
    games, offered = call.services.games, old.snapshot.shared.next_game_id
    game_id = offered or _new_id_beside(old.game_id)

    def offer(change: Change) -> None:
        # Planned again from the game as it is now, so that an erasure is never undone.
        viewer = call.admit(change)
        if not change.snapshot.shared.next_game_id:
            plan = rematches.plan(change, viewer.player, banned)
            plan.shared.game_id, plan.payer = game_id, draft.payer
            plan.shared.feed_turns |= call.services.settings.feed_turns
            rematches.offer(change, plan)
            asker = change.occupant(change.seat(viewer.player).occupant)
            asker.declined = False
            count_change(asker, viewer.player)

    # The rematch of a key's game has no payer either.
    async with call.holding(game_id, creates=draft if old.snapshot.payer and not offered else None) as holding:
        if not offered:
            await call.spend(Activity.CREATE)
            old = (await games.change(old.game_id, offer)).game
            holding.game_id = old.snapshot.shared.next_game_id
        return await games.change(holding.game_id, partial(rematches.accept, before=own))


def _new_id_beside(game_id: str) -> str:
    """An id in the same shard, so that one script can store both games."""
    return next(new for new in iter(codes.new_game_id, None) if shard_of(new) == shard_of(game_id))
