"""`president replay`: an exported game, checked and printed."""

from typing import IO

import click

from president_cli.plain_text import plain, spell_out_unencodable
from president_cli.records.reading import BadRecord, read_record
from president_cli.records.transcript import transcript


@click.command()
@click.argument("file", type=click.File("rb"))
def replay(file: IO[bytes]) -> None:
    """Check an exported game against the rules, and print it.

    FILE holds the JSON that ExportGame returns, or just its record; - reads standard input. Exits with 1 at the first
    thing that cannot have happened. It needs no server.
    """
    spell_out_unencodable()
    try:
        for line in transcript(read_record(file)):
            click.echo(plain(line))
    except BadRecord as fault:
        raise click.ClickException(plain(f"{getattr(file, 'name', '<stdin>')}: {fault}")) from None
