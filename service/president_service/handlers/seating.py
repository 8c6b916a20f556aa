"""Calls that change the seats of a game's players, and that start, pause or end it."""

from contextlib import suppress
from functools import partial

from president.v1 import game_service_pb2 as pb
from president.v1.game_pb2 import END_REASON_HOST
from president_engine.moves import NOBODY, Player
from president_service import limits
from president_service.auth.guests import is_guest_id
from president_service.auth.tokens import host_token, identify, redeem
from president_service.errors import ApiError, Fault, malformed, not_allowed
from president_service.game import lobby, pausing, rematches, seats
from president_service.game.change import Change
from president_service.game.views import Viewer
from president_service.handlers import fields
from president_service.handlers.call import Call
from president_service.handlers.rematching import pass_on_tokens, pass_on_withdrawal, tell_rematch
from president_service.schema.store_pb2 import Occupant


async def leave_game(call: Call, request: pb.LeaveGameRequest) -> pb.LeaveGameResponse:
    def act(change: Change, viewer: Viewer) -> None:
        assert viewer.occupant
        if request.only_if_waiting and change.state:
            raise ApiError(Fault.GAME_ALREADY_STARTED, "the game has started, and you are still in it")
        if change.is_over and change.state and viewer.player:
            change.is_edited = not viewer.occupant.declined
            viewer.occupant.declined = True
        else:
            lobby.leave(change, viewer.occupant)

    game = (await call.change(request.game_id, act, request)).game
    # Read from the game, so that a repeat finishes what a crash left, and does not undo a later acceptance.
    with suppress(ApiError):
        if (own := identify(game, call.caller).occupant) and own.declined:
            await tell_rematch(call, game, partial(rematches.decline, before=own))
    await pass_on_withdrawal(call, game)
    return pb.LeaveGameResponse(game=call.view_after_leaving(game))


async def seat_bot(call: Call, request: pb.SeatBotRequest) -> pb.SeatBotResponse:
    if request.leave_open and (request.bot or not request.player):
        raise malformed("leave_open", "needs a `player`, and no `bot`")
    level = None if request.leave_open else fields.bot_level(request.bot)

    def act(change: Change, _: Viewer) -> None:
        lobby.seat_bot(change, request.player, level, request.expected_name)

    outcome = await call.change_seat(request.game_id, act, request)
    await pass_on_withdrawal(call, outcome.game)
    return pb.SeatBotResponse(game=call.view_after_leaving(outcome.game))


async def start_game(call: Call, request: pb.StartGameRequest) -> pb.StartGameResponse:
    fields.bot_level(request.bot)
    outcome = await call.change(request.game_id, lambda change, _: lobby.start_now(change, request.bot), request)
    return pb.StartGameResponse(game=call.view_after_leaving(outcome.game))


async def end_game(call: Call, request: pb.EndGameRequest) -> pb.EndGameResponse:
    fields.text(request.note, "note", limits.NOTE_LENGTH)

    def act(change: Change, _: Viewer) -> None:
        change.refuse_if_over()
        change.end_game(END_REASON_HOST)
        change.feed[-1].entry.note = request.note

    game = (await call.change(request.game_id, act, request)).game
    await pass_on_withdrawal(call, game)
    return pb.EndGameResponse(game=call.view(game))


async def set_paused(call: Call, request: pb.SetPausedRequest) -> pb.SetPausedResponse:
    outcome = await call.change_seat(
        request.game_id, lambda change, _: pausing.set_paused(change, request.paused), request
    )
    return pb.SetPausedResponse(game=call.view(outcome.game))


async def issue_credential(call: Call, request: pb.IssueCredentialRequest) -> pb.IssueCredentialResponse:
    def act(change: Change, viewer: Viewer) -> None:
        own = viewer.occupant if viewer.occupant and request.player in (NOBODY, viewer.occupant.player) else None
        occupant = own or _taken_by_host(call, change, viewer, request.player)
        # The host is often a player too. Revoking the old token means that they cannot look at a hand unnoticed.
        if not own or request.revoke_old:
            seats.renew_credential(change, occupant, by_host=not own)
        change.grant(occupant)

    outcome = await call.change_seat(request.game_id, act, request)
    game = outcome.game
    issued, viewer = redeem(game, outcome.grants[0], call.caller)
    await pass_on_tokens(call, game)
    is_host = viewer.player and viewer.player == issued.player == game.host_player
    return pb.IssueCredentialResponse(
        credential=issued, host_token=host_token(game, game.snapshot.host_epoch) if is_host else ""
    )


async def set_autoplay(call: Call, request: pb.SetAutoplayRequest) -> pb.SetAutoplayResponse:
    def act(change: Change, viewer: Viewer) -> None:
        if not change.snapshot.shared.allow_autoplay:
            raise not_allowed("this game has no autoplay: it was created with `allow_autoplay` set to false")
        change.refuse_if_over()
        seats.set_away(change, viewer.player, request.enabled)

    return pb.SetAutoplayResponse(game=call.view((await call.change_seat(request.game_id, act, request)).game))


def _taken_by_host(call: Call, change: Change, viewer: Viewer, player: Player) -> Occupant:
    if not viewer.is_host:
        raise not_allowed("a player may ask only for their own credential")
    occupant = change.occupant(change.seat(player).occupant)
    if not call.caller.has_key:
        if change.snapshot.among_strangers:
            raise not_allowed("the host of a `listed` game cannot take a player's credential")
        if occupant.person and (call.services.settings.has_users or is_guest_id(occupant.person)):
            raise not_allowed("the host cannot take a user's or guest's credential: they sign in on the new device")
        if change.snapshot.shared.next_game_id:
            # This game's token would fetch the rematch's, and nobody there would be told.
            raise not_allowed("this game has a rematch: ask for the player's credential there")
    if not occupant.token_epoch:
        raise ApiError(Fault.NOT_A_PERSON, f"there is no person in seat {player} to give a credential to")
    return occupant
