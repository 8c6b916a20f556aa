"""Calls that change the seats of a game's players, and that start, pause or end it."""

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import END_REASON_HOST
from president_engine.moves import Player
from president_service.auth.tokens import identify, redeem, spectator
from president_service.errors import not_allowed
from president_service.game import lobby, pausing, seats
from president_service.game.change import Change
from president_service.game.stored import user_in
from president_service.game.views import Viewer, game_view
from president_service.handlers import fields
from president_service.handlers.call import Call


async def leave_game(call: Call, request: pb.LeaveGameRequest) -> pb.LeaveGameResponse:
    game = (await call.change(request.game_id, lambda change, me: seats.leave(change, me.player), request)).game
    viewer = identify(game, call.caller) if call.caller.user else spectator(call.caller)
    may_watch = viewer.is_host or game.snapshot.shared.allow_spectators
    return pb.LeaveGameResponse(game=game_view(game, viewer) if may_watch else None)


async def seat_bot(call: Call, request: pb.SeatBotRequest) -> pb.SeatBotResponse:
    level = fields.bot_level(request.bot)

    def act(change: Change, _: Viewer) -> None:
        lobby.seat_bot(change, request.player, level, request.expected_name)

    return pb.SeatBotResponse(game=call.view((await call.change_seat(request.game_id, act, request)).game))


async def start_game(call: Call, request: pb.StartGameRequest) -> pb.StartGameResponse:
    fields.bot_level(request.bot)
    outcome = await call.change(request.game_id, lambda change, _: lobby.start_now(change, request.bot), request)
    return pb.StartGameResponse(game=call.view(outcome.game))


async def end_game(call: Call, request: pb.EndGameRequest) -> pb.EndGameResponse:
    def act(change: Change, _: Viewer) -> None:
        change.refuse_if_over()
        change.end_game(END_REASON_HOST)

    return pb.EndGameResponse(game=call.view((await call.change(request.game_id, act, request)).game))


async def set_paused(call: Call, request: pb.SetPausedRequest) -> pb.SetPausedResponse:
    outcome = await call.change_seat(
        request.game_id, lambda change, _: pausing.set_paused(change, request.paused), request
    )
    return pb.SetPausedResponse(game=call.view(outcome.game))


async def issue_credential(call: Call, request: pb.IssueCredentialRequest) -> pb.IssueCredentialResponse:
    def act(change: Change, viewer: Viewer) -> None:
        player = request.player or viewer.player
        by_host = not (player and player == viewer.player)
        if by_host:
            _check_may_take_credential(call, change, viewer, player)
        # The host is often a player too. Revoking the old token means that they cannot look at a hand unnoticed.
        if by_host or request.revoke_old:
            seats.renew_credential(change, player, by_host)
        change.grant(player)

    outcome = await call.change_seat(request.game_id, act, request)
    issued, _ = redeem(outcome.game, outcome.grants[0], call.caller)
    return pb.IssueCredentialResponse(credential=issued)


async def set_autoplay(call: Call, request: pb.SetAutoplayRequest) -> pb.SetAutoplayResponse:
    def act(change: Change, viewer: Viewer) -> None:
        if not change.snapshot.shared.allow_autoplay:
            raise not_allowed("this game has no autoplay: it was created with `allow_autoplay` set to false")
        change.refuse_if_over()
        seats.set_away(change, viewer.player, request.enabled)

    return pb.SetAutoplayResponse(game=call.view((await call.change_seat(request.game_id, act, request)).game))


def _check_may_take_credential(call: Call, change: Change, viewer: Viewer, player: Player) -> None:
    if not viewer.is_host:
        raise not_allowed("a player may ask only for their own credential")
    if call.caller.has_key:
        return
    if change.snapshot.among_strangers:
        raise not_allowed("the host of a `listed` game cannot take a player's credential")
    if call.services.settings.has_users and user_in(change.seat(player)):
        raise not_allowed("the host cannot take a user's credential: the user signs in on the new device instead")
