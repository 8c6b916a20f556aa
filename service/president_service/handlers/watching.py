"""Calls that read a game."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final

from president.v1 import game_service_pb2 as pb
from president_engine.playing_cards import card_names
from president_service import limits
from president_service.auth.permissions import require_key_for, require_scope
from president_service.auth.tokens import scopes_of
from president_service.convert.events import events_for
from president_service.convert.record import Recorder
from president_service.errors import ApiError, Fault, not_allowed
from president_service.game.stored import StoredGame
from president_service.game.views import Viewer, game_view, sight_of
from president_service.handlers import fields
from president_service.handlers.call import Call
from president_service.logs import log
from president_service.settings import Scope
from president_service.streams.broadcast import Update
from president_service.streams.commit_ids import check_cursor, id_at, public_id
from president_service.streams.inbox import Inbox, holder_of
from president_service.streams.watch import Watch

_PAGE_SIZE: Final = 200
_LARGEST_PAGE: Final = 1000


async def get_game(call: Call, request: pb.GetGameRequest) -> pb.GetGameResponse:
    game, viewer = await call.load(request.game_id)
    now, commit_id = call.services.games.server_time(), public_id(game.snapshot.commit_id)
    return pb.GetGameResponse(game=game_view(game, viewer), server_time=now, commit_id=commit_id)


async def watch_game(call: Call, request: pb.WatchGameRequest) -> AsyncGenerator[Update | None, None]:
    async with aclosing(updates_of(call, await open_watch(call, request))) as updates:
        async for update in updates:
            yield update


async def open_watch(call: Call, request: pb.WatchGameRequest) -> Watch:
    check_cursor(request)
    game, _ = await call.load(request.game_id)
    return Watch(call.services.games, game, call.caller, call.meter, request)


def updates_of(call: Call, watch: Watch) -> AsyncGenerator[Update | None, None]:
    settings = call.services.settings
    updates = watch.updates(call.services.hub, call.services.rooms, settings.heartbeat, call.outlet)
    return _logged(updates, watch) if settings.log_streams else updates


async def _logged(updates: AsyncGenerator[Update | None, None], watch: Watch) -> AsyncGenerator[Update | None, None]:
    log.info("stream_opened", game_id=watch.game_id, player=watch.player)
    try:
        async with aclosing(updates):
            async for update in updates:
                yield update
    finally:
        log.info("stream_closed", game_id=watch.game_id, player=watch.player)


async def list_events(call: Call, request: pb.ListEventsRequest) -> pb.ListEventsResponse:
    after = request.after_sequence
    check_cursor(request)
    size = fields.page_size(request.page_size, _PAGE_SIZE, _LARGEST_PAGE)
    wait = fields.wait_seconds(request.wait)
    game, viewer = await call.load(request.game_id)
    if wait and game.sequence == after:
        _refuse_if_lost(request, public_id(game.snapshot.commit_id))
        await _await_change(call, game, viewer, wait)
        game, viewer = await call.load(game.game_id)
    if after > game.sequence:
        raise ApiError(Fault.CURSOR_EXPIRED, f"the log ends at event {game.sequence}: fetch the game and go on from it")

    response = pb.ListEventsResponse()
    if after < game.sequence:
        async with call.meter.slow_calls:
            await _fill_page(call, request, response, game, viewer, size)
    else:
        response.commit_id = public_id(game.snapshot.commit_id)
        _refuse_if_lost(request, response.commit_id)
    response.has_more = game.sequence > after + len(response.events)
    if request.include_game and not response.has_more:
        response.game.CopyFrom(game_view(game, viewer))
    return response


async def _fill_page(
    call: Call,
    request: pb.ListEventsRequest,
    response: pb.ListEventsResponse,
    game: StoredGame,
    viewer: Viewer,
    size: int,
) -> None:
    after, room, sight = request.after_sequence, limits.PAGE_BYTES, sight_of(game, viewer)
    async for page in call.services.games.history(game.snapshot, after, size):
        await call.meter.pace()
        if not response.events:
            _refuse_if_lost(request, id_at(after, page.commits[0]))
        for commit in page.commits:
            response.commit_id = public_id(commit.id)
            for event in events_for(commit, sight, after):
                response.events.append(event)
                room -= event.ByteSize()
                if room < 0 or len(response.events) == size:
                    return


def _refuse_if_lost(request: pb.ListEventsRequest, commit_id: str) -> None:
    """`commit_id` is what the log has at the request's sequence."""
    if request.after_commit_id not in ("", commit_id):
        raise ApiError(
            Fault.CURSOR_EXPIRED,
            f"your event {request.after_sequence} is not in this game's history: fetch the game and go on from it",
        )


async def export_game(call: Call, request: pb.ExportGameRequest) -> pb.ExportGameResponse:
    game, viewer = await call.load(request.game_id)
    if game.snapshot.shared.scripted and not viewer.is_host:
        raise not_allowed("only the host may export a scripted game: others may still play its deals")
    if request.include_external_ids:
        require_key_for("include_external_ids", call.caller)
    shows_hands = request.include_unfinished_deal and game.snapshot.shared.paused and call.caller.has_key
    if request.include_external_ids or not shows_hands:
        require_scope(Scope.READ, scopes_of(game, call.caller), "ExportGame")
    if request.include_unfinished_deal:
        require_key_for("include_unfinished_deal", call.caller)
        if shows_hands:
            require_scope(Scope.CARDS, call.caller.scopes, "the unfinished deal of a paused game")
            log.info("hands_shown", game_id=game.game_id, key=call.caller.key_name)
        elif not game.is_over:
            problem = "has to wait until the game is over or, with an API key, paused"
            raise ApiError(Fault.GAME_NOT_OVER, f"`include_unfinished_deal` {problem}")
    recorder = Recorder(game_view(game, viewer), game.snapshot.occupants if request.include_external_ids else None)
    async with call.meter.slow_calls:
        async for page in call.services.games.history(game.snapshot, 0):
            await call.meter.pace()
            for commit in page.commits:
                recorder.add(commit)
    if request.include_unfinished_deal and game.state:
        recorder.add_unfinished_deal(card_names(game.state.stock))
    return pb.ExportGameResponse(record=recorder.record)


async def _await_change(call: Call, game: StoredGame, viewer: Viewer, seconds: float) -> None:
    """Returns once the game has changed, the time is up, or the server shuts down."""
    inbox = Inbox(holder_of(viewer, call.caller))
    with call.services.hub.listen(game.game_id, inbox, call.meter), suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while inbox.is_empty and not inbox.error:
                if not inbox.take_gap():
                    await inbox.wait()
                elif (await call.services.games.load(game.game_id)).snapshot.commit_id != game.snapshot.commit_id:
                    break
