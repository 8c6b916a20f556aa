"""Calls that read a game."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import Final

from president.v1 import game_service_pb2 as pb
from president_service.convert.events import events_for
from president_service.convert.record import Recorder
from president_service.errors import ApiError, Fault
from president_service.handlers import fields
from president_service.handlers.call import Call
from president_service.runtime.inbox import Inbox
from president_service.runtime.news import Update
from president_service.runtime.watch import Watch
from president_service.table.credentials import as_viewer
from president_service.table.table import Table
from president_service.table.views import game_view

_PAGE_SIZE: Final = 200
_LARGEST_PAGE: Final = 1000


async def get_game(call: Call, request: pb.GetGameRequest) -> pb.GetGameResponse:
    table = await call.load(request.game_id)
    return pb.GetGameResponse(game=game_view(table, as_viewer(table, call.caller)))


async def watch_game(call: Call, request: pb.WatchGameRequest) -> AsyncGenerator[Update | None, None]:
    fields.not_negative(request.after_sequence, "after_sequence")
    watch = Watch(call.services.games, await call.load(request.game_id), call.caller, request)
    async with aclosing(watch.updates(call.services.hub, call.services.settings.heartbeat)) as updates:
        async for update in updates:
            yield update


async def list_events(call: Call, request: pb.ListEventsRequest) -> pb.ListEventsResponse:
    after = request.after_sequence
    fields.not_negative(after, "after_sequence")
    size = fields.page_size(request.page_size, _PAGE_SIZE, _LARGEST_PAGE)
    wait = fields.wait_seconds(request.wait)
    table = await call.load(request.game_id)
    if wait and table.sequence == after:
        table = await _await_change(call, table, wait)
    viewer = as_viewer(table, call.caller)
    if after > table.sequence:
        raise ApiError(
            Fault.CURSOR_EXPIRED, f"the log ends at event {table.sequence}: fetch the game and go on from it"
        )

    response = pb.ListEventsResponse(has_more=table.sequence > after + size)
    async for page in call.services.games.history(table, after):
        for commit in page:
            response.events.extend(events_for(commit, viewer.audience, after))
        if len(response.events) >= size:
            break
    del response.events[size:]
    return response


async def export_game(call: Call, request: pb.ExportGameRequest) -> pb.ExportGameResponse:
    table = await call.load(request.game_id)
    viewer = as_viewer(table, call.caller)
    if table.snapshot.facts.scripted and not viewer.is_host:
        raise ApiError(Fault.NOT_ALLOWED, "only the host may export a scripted game: others may still play its deals")
    recorder = Recorder(game_view(table, viewer))
    async for page in call.services.games.history(table, 0):
        for commit in page:
            recorder.add(commit)
    return pb.ExportGameResponse(record=recorder.record)


async def _await_change(call: Call, table: Table, seconds: float) -> Table:
    """The game once it has changed, or as it is when the time is up or the server shuts down."""
    inbox = Inbox(as_viewer(table, call.caller).player)
    with call.services.hub.listen(table.game_id, inbox), suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not inbox.news and not inbox.error:
                if not inbox.is_behind:
                    await inbox.wait()
                    continue
                inbox.is_behind = False
                if (await call.load(table.game_id)).snapshot.commit_id != table.snapshot.commit_id:
                    break
    return await call.load(table.game_id)
