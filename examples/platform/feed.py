"""Follows the feed so that each entry counts once, even if the reader is killed."""

import sqlite3
from collections.abc import Callable
from datetime import timedelta

import click
from backend import Platform

from president.v1.game_pb2 import END_REASON_COMPLETED, END_REASON_FORFEIT
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FeedEntry

PAGE_SIZE = 500
LONG_POLL = timedelta(seconds=30)

Record = Callable[[sqlite3.Connection, FeedEntry], None]
"""Writes one feed entry's effects to the database. It must be idempotent, since an entry can be delivered twice."""


def read_page(platform: Platform, record: Record, wait: timedelta | None, page_size: int = PAGE_SIZE) -> int:
    """Stores the next page's effects and its cursor in one transaction. Returns the number of entries."""
    (cursor,) = platform.db.execute("SELECT cursor FROM feed").fetchone()
    page = platform.client.read_feed(cursor=cursor, page_size=page_size, wait=wait, include_notices=True)
    with platform.db as db:
        for entry in page.entries:
            record(db, entry)
        db.execute("UPDATE feed SET cursor = ?", [page.cursor])
    return len(page.entries)


def is_result(entry: FeedEntry) -> bool:
    """A game has a result if it was played to its end, or decided by forfeits."""
    return entry.kind == FEED_ENTRY_KIND_GAME_ENDED and entry.end_reason in (END_REASON_COMPLETED, END_REASON_FORFEIT)


def collect_command(record: Record) -> click.Command:
    @click.command()
    @click.option("--follow", is_flag=True, help="Keep waiting for new entries.")
    @click.option("--rewind", is_flag=True, help="Start from the oldest entry, as after an expired cursor.")
    @click.option("--page-size", type=click.IntRange(1, 1000), default=PAGE_SIZE, show_default=True)
    @click.pass_obj
    def collect(platform: Platform, follow: bool, rewind: bool, page_size: int) -> None:
        """Read the feed. It can be killed at any moment."""
        if rewind:
            with platform.db as db:
                db.execute("UPDATE feed SET cursor = ''")
        while read_page(platform, record, LONG_POLL if follow else None, page_size) or follow:
            pass

    return collect
