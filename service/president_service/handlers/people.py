"""Calls about a person: making a guest, and reporting, banning or erasing someone."""

from president.v1 import game_service_pb2 as pb
from president.v1 import platform_service_pb2 as platform_pb
from president.v1.game_pb2 import REPORT_REASON_OTHER, ReportReason
from president_service import limits
from president_service.auth import guests
from president_service.errors import malformed
from president_service.game import moderation
from president_service.game.change import Change
from president_service.game.views import Viewer
from president_service.handlers import fields
from president_service.handlers.call import Call
from president_service.limits.rates import Activity
from president_service.logs import log


async def create_guest(call: Call, request: pb.CreateGuestRequest) -> pb.CreateGuestResponse:
    return pb.CreateGuestResponse(token=guests.new_token())


async def report_player(call: Call, request: pb.ReportPlayerRequest) -> pb.ReportPlayerResponse:
    call.idempotency_key(request)
    fields.in_enum(request.reason, ReportReason.DESCRIPTOR, "reason")
    reason = request.reason or REPORT_REASON_OTHER

    def act(change: Change, viewer: Viewer) -> None:
        moderation.report(change, viewer.player, request.player, reason)

    outcome = await call.change(request.game_id, act)
    if outcome.changed:
        log.info(
            "player_reported", game_id=outcome.game.game_id, player=request.player, reason=ReportReason.Name(reason)
        )
    return pb.ReportPlayerResponse()


async def set_banned(call: Call, request: platform_pb.SetBannedRequest) -> platform_pb.SetBannedResponse:
    person = _person_in(call, request)
    try:
        until_ms = request.until.ToMilliseconds()
    except ValueError:
        raise malformed("until", "must be a time in the years 1 to 9999") from None
    if not request.banned:
        if request.HasField("until"):
            raise malformed("until", "is for a ban, but `banned` is false")
        await call.services.bans.lift(person, call.caller.key_name)
    elif request.HasField("until") and until_ms <= call.services.games.server_time().ToMilliseconds():
        raise malformed("until", "must be in the future")
    else:
        await call.services.bans.ban(person, until_ms, call.caller.key_name)
    return platform_pb.SetBannedResponse()


async def forget_player(call: Call, request: platform_pb.ForgetPlayerRequest) -> platform_pb.ForgetPlayerResponse:
    await call.services.eraser.erase(_person_in(call, request), by_platform=True, key_name=call.caller.key_name)
    return platform_pb.ForgetPlayerResponse()


async def forget_me(call: Call, request: pb.ForgetMeRequest) -> pb.ForgetMeResponse:
    call.idempotency_key(request)
    await call.spend(Activity.ERASURE)
    await call.services.eraser.erase(call.caller.user, by_platform=False)
    return pb.ForgetMeResponse()


def _person_in(call: Call, request: platform_pb.SetBannedRequest | platform_pb.ForgetPlayerRequest) -> str:
    call.idempotency_key(request)
    if not fields.text(request.external_id, "external_id", limits.EXTERNAL_ID_LENGTH):
        raise malformed("external_id", "is required")
    return request.external_id
