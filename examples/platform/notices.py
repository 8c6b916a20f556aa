"""A back end that turns the feed into "your turn" notices, sent as Standard Webhooks. See README.md."""

import json
import math
import sqlite3
import time
from datetime import UTC, datetime, timedelta

import click
import httpx
from backend import Platform, program, run
from feed import PAGE_SIZE, collect_command, read_page
from standardwebhooks import Webhook
from standardwebhooks.webhooks import EmptyWebhookSecretError

from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FEED_ENTRY_KIND_TURN_STARTED, FeedEntry

SCHEMA = """
CREATE TABLE IF NOT EXISTS outbox (
    game_id TEXT PRIMARY KEY, id TEXT UNIQUE, body TEXT, deadline REAL, due REAL DEFAULT 0, delay REAL DEFAULT 1
);
"""
LONGEST_DELAY = 300

main = program("Tell users when it is their turn.", "notices.db", SCHEMA)


def record(db: sqlite3.Connection, entry: FeedEntry) -> None:
    if entry.kind in (FEED_ENTRY_KIND_TURN_STARTED, FEED_ENTRY_KIND_GAME_ENDED):
        db.execute("DELETE FROM outbox WHERE game_id = ?", [entry.game_id])
    if entry.kind == FEED_ENTRY_KIND_TURN_STARTED and entry.external_id:
        data = {"user": entry.external_id, "gameId": entry.game_id, "turn": entry.turn.number}
        body = json.dumps({"type": "turn.started", "timestamp": entry.time.ToJsonString(), "data": data})
        deadline = entry.turn.deadline.ToMilliseconds() / 1000 or math.inf
        row = (entry.game_id, f"{entry.game_id}-{entry.sequence}", body, deadline)
        db.execute("INSERT INTO outbox (game_id, id, body, deadline) VALUES (?, ?, ?, ?)", row)


def deliver(http: httpx.Client, url: str, webhook: Webhook, message_id: str, body: str) -> bool:
    """Each attempt has the same id, but is signed anew, since receivers refuse an old timestamp."""
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": webhook.sign(message_id, now, body),
    }
    try:
        response = http.post(url, content=body, headers=headers)
    except httpx.RequestError as error:
        click.echo(f"{message_id}: {error!r}", err=True)
        return False
    click.echo(f"{message_id}: {response.status_code}", err=True)
    return response.is_success


@main.command()
@click.argument("url")
@click.option("--secret", envvar="WEBHOOK_SECRET", show_envvar=True, required=True, help="whsec_, and then base64.")
@click.pass_obj
def send(platform: Platform, url: str, secret: str) -> None:
    """Follow the feed, and post each notice to URL until it is accepted or too late."""
    try:
        webhook, http = Webhook(secret), httpx.Client()
    except (ValueError, EmptyWebhookSecretError):
        raise click.UsageError("the secret must be whsec_, and then base64") from None
    while True:
        if read_page(platform, record, wait=timedelta(seconds=1)) == PAGE_SIZE:
            continue  # Catch up with the feed before sending, since most of these turns are over.
        due = platform.db.execute("SELECT id, body, deadline FROM outbox WHERE due <= ?", [time.time()]).fetchall()
        for message_id, body, deadline in due:
            done = deadline <= time.time() or deliver(http, url, webhook, message_id, body)
            with platform.db as db:
                if done:
                    db.execute("DELETE FROM outbox WHERE id = ?", [message_id])
                else:
                    later = "UPDATE outbox SET due = ? + delay, delay = min(2 * delay, ?) WHERE id = ?"
                    db.execute(later, [time.time(), LONGEST_DELAY, message_id])


main.add_command(collect_command(record))

if __name__ == "__main__":
    run(main)
