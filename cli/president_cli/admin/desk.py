"""What every `admin` command works with: a client that has the key, and the terminal."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import click
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from president_cli.plain_text import plain
from president_client import Client


@dataclass(frozen=True, slots=True)
class Desk:
    client: Client
    as_json: bool

    def print(self, answer: Message | dict[str, Any], lines: Iterable[str]) -> None:
        """Prints `answer` as one line of ASCII with `--json`, and otherwise `lines`."""
        for line in [json.dumps(answer, default=proto_json)] if self.as_json else lines:
            click.echo(plain(line))


def proto_json(message: Message) -> dict[str, Any]:
    return MessageToDict(message, always_print_fields_with_no_presence=True)


def confirm(question: str) -> None:
    """Raises unless the answer is yes. The question goes to standard error, which leaves the output to `--json`."""
    with suppress(click.Abort):
        if click.confirm(plain(question), err=True):
            return
    raise click.ClickException("nothing was changed: answer y, or give --yes")
