"""What each example starts with: its options, its own database, and a client with the platform's key."""

import os
import sqlite3
import sys
from dataclasses import dataclass
from pathlib import Path

import click

from president_client import Client, PresidentError

_CURSOR_SCHEMA = """
CREATE TABLE IF NOT EXISTS feed (id INTEGER PRIMARY KEY CHECK (id = 1), cursor TEXT);
INSERT OR IGNORE INTO feed VALUES (1, '');
"""


@dataclass
class Platform:
    db: sqlite3.Connection
    client: Client


def program(purpose: str, default_database: str, schema: str) -> click.Group:
    """A group whose commands get a `Platform` through `click.pass_obj`."""

    @click.group(help=f"{purpose} If the service needs an API key, set PRESIDENT_API_KEY.")
    @click.option("--server", default="127.0.0.1:50051", show_default=True, help="The service's gRPC address.")
    @click.option(
        "--database", type=click.Path(dir_okay=False, path_type=Path), default=default_database, show_default=True
    )
    @click.pass_context
    def main(context: click.Context, server: str, database: Path) -> None:
        try:
            # Only the owner may read the file: it has user ids, and request ids that can be replayed to get tokens.
            database.touch(mode=0o600)
            db = sqlite3.connect(database)
            db.executescript(_CURSOR_SCHEMA + schema)
        except (OSError, sqlite3.Error) as error:
            raise click.ClickException(f"cannot use {database}: {error}") from None
        context.obj = Platform(db, context.with_resource(Client(server, os.environ.get("PRESIDENT_API_KEY", ""))))

    return main


def run(main: click.Group) -> None:
    try:
        main()
    except PresidentError as error:
        sys.exit(f"Error: {error.code}: {error.message}")
