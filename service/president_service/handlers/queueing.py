"""Calls that find a seat among strangers."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import deepcopy
from typing import Final

from president.v1 import game_service_pb2 as pb
from president_engine.presets import canonical_name
from president_engine.refusals import quoted
from president_service import limits
from president_service.auth.permissions import check_may_choose_settings
from president_service.auth.tokens import spectator
from president_service.convert.audience import KEY_HOLDERS
from president_service.errors import ApiError, Fault, malformed
from president_service.handlers import fields, planning
from president_service.handlers.call import Call
from president_service.handlers.joining import seat_taken
from president_service.handlers.matches import Match, plan_match
from president_service.limits.rates import Activity
from president_service.matching.quick_match import Request
from president_service.settings import Scope
from president_service.store.person_ids import PERSON_ID_LENGTH
from president_service.store.pools import Table

_PERSON_ID: Final = re.compile(r"[\w-]{1,64}", re.ASCII)


async def list_queues(call: Call, request: pb.ListQueuesRequest) -> pb.ListQueuesResponse:
    matches, waiting = call.services.queues.values(), call.services.quick_match.waiting
    response = pb.ListQueuesResponse(queues=[match.description for match in matches])
    counts = await asyncio.gather(*(waiting(match.plan.pool_id) for match in matches))
    for queue, count in zip(response.queues, counts, strict=True):
        queue.waiting = count
        if not spectator(call.caller).audience & KEY_HOLDERS:
            queue.game.ClearField("labels")
    return response


async def quick_join(call: Call, request: pb.QuickJoinRequest) -> pb.QuickJoinResponse:
    key, match = call.idempotency_key(request), _match(call, request)
    person = planning.person(call.caller, request, call.caller.user)
    planning.require_name(person)
    person.avoid.extend(_avoided(request, match))
    plan = deepcopy(match.plan)
    plan.party_size = plan.shared.party_size = _party_size(request, match)

    @asynccontextmanager
    async def within_limits(table: Table) -> AsyncIterator[None]:
        # A queue's tables are the operator's idea, and a crowd behind one address may open many at once.
        if table.is_new and not plan.shared.queue:
            await call.spend(Activity.CREATE)
        async with call.holding(table.game_id, creates=plan if table.is_new else None):
            yield

    await call.spend(Activity.SEAT_CHANGE)
    await call.identify_people([person])
    async with call.seating([person.person]):
        outcome = await call.services.quick_match.seat(
            Request(plan, person, key, within_limits, may_get_kept_seat=Scope.CARDS in call.caller.scopes)
        )
    if call.caller.has_key:
        call.log_change(outcome)
    game, credential = await seat_taken(call, outcome)
    return pb.QuickJoinResponse(game=game, credential=credential, invite_code=outcome.game.snapshot.invite_code)


def _match(call: Call, request: pb.QuickJoinRequest) -> Match:
    if not request.queue:
        check_may_choose_settings(call.caller, call.services.settings)
        return plan_match(call.caller, call.services.settings, request.pool, request.game)
    if request.pool or request.game.ListFields():
        raise malformed("queue", "has its own settings, so leave out `pool` and `game`")
    queues = call.services.queues
    if match := queues.get(canonical_name(request.queue)):
        return match
    known = f"the queues are {', '.join(queues)}" if queues else "this server has none"
    raise ApiError(Fault.UNKNOWN_QUEUE, f"there is no queue named {quoted(request.queue)}: {known}")


def _avoided(request: pb.QuickJoinRequest, match: Match) -> list[str]:
    """Drops an empty entry, which is a bot's `person_id`, and one whose length shows that it is nobody's."""
    if len(request.avoid) > limits.AVOID:
        raise malformed("avoid", f"has {len(request.avoid)} entries, but may have at most {limits.AVOID}")
    avoided = list(dict.fromkeys(filter(None, map(str.strip, request.avoid))))
    if not all(map(_PERSON_ID.fullmatch, avoided)):
        raise malformed("avoid", "must hold players' `person_id`s")
    return [each for each in avoided[: match.description.max_avoid] if len(each) == PERSON_ID_LENGTH]


def _party_size(request: pb.QuickJoinRequest, match: Match) -> int:
    """0 for a person alone."""
    fields.not_negative(request.party_size, "party_size")
    if request.party_size > max(1, most := match.description.max_party):
        raise malformed("party_size", f"is {request.party_size}, but may be at most {most} at this table")
    return request.party_size if request.party_size > 1 else 0
