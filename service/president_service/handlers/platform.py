"""Calls with which a platform's back end deletes games and reads results."""

import time
from contextlib import suppress
from typing import Final

from google.protobuf.message import DecodeError

from president.v1 import platform_service_pb2 as pb
from president.v1.game_pb2 import END_REASON_DELETED
from president_service import limits
from president_service.errors import ApiError, Fault
from president_service.handlers import fields
from president_service.handlers.call import Call
from president_service.handlers.cursors import seal, unseal
from president_service.schema.store_pb2 import FeedCursor
from president_service.store.feed import FeedPosition
from president_service.store.keys import SHARDS

_FEED_PAGE_SIZE: Final = 100
_LARGEST_FEED_PAGE: Final = 1000


async def delete_game(call: Call, request: pb.DeleteGameRequest) -> pb.DeleteGameResponse:
    # Deleting removes the idempotency record too, so with a `request_id` not-found counts as success.
    may_be_gone = call.idempotency_key(request) is not None
    try:
        await call.change(request.game_id, lambda change, _: change.remove_game(END_REASON_DELETED))
    except ApiError as error:
        if error.reason is Fault.GAME_CORRUPT:
            await call.services.games.purge(fields.game_id(request.game_id))
        elif not (error.reason is Fault.GAME_NOT_FOUND and may_be_gone):
            raise
    await call.services.scrubber.request()
    return pb.DeleteGameResponse()


async def read_feed(call: Call, request: pb.ReadFeedRequest) -> pb.ReadFeedResponse:
    size = fields.page_size(request.page_size, _FEED_PAGE_SIZE, _LARGEST_FEED_PAGE)
    wait = fields.wait_seconds(request.wait)
    deadline = time.monotonic() + wait
    purpose = f"{call.services.settings.key_prefix} feed"
    feed = call.services.feed
    entries, position = await feed.read(
        _feed_position(request.cursor, purpose), size, limits.PAGE_BYTES, request.include_notices
    )
    if wait and not entries:
        with call.meter.stream(is_reserved=True):
            while not entries and (remaining := deadline - time.monotonic()) > 0 and not call.services.hub.is_closing:
                if await feed.poll(position, remaining):
                    entries, position = await feed.read(position, size, limits.PAGE_BYTES, request.include_notices)
    cursor = FeedCursor(times=[ms for ms, _ in position], serials=[serial for _, serial in position])
    return pb.ReadFeedResponse(entries=entries, cursor=seal(cursor.SerializeToString(), purpose))


def _feed_position(cursor: str, purpose: str) -> FeedPosition | None:
    if not cursor:
        return None
    with suppress(DecodeError):
        stored = FeedCursor.FromString(unseal(cursor, purpose) or b"")
        if len(stored.times) == len(stored.serials) == len(SHARDS) and max(stored.serials) < 2**63:
            return list(zip(stored.times, stored.serials, strict=True))
    raise ApiError(Fault.INVALID_CURSOR, "the cursor is damaged, or belongs to another feed")
