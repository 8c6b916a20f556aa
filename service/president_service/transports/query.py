"""Splits a query string into a request's fields and what is there for other reasons."""

import re
from dataclasses import dataclass, field
from typing import Final
from urllib.parse import parse_qsl

from president_service.errors import malformed

_MOST_PARAMETERS: Final = 100
_WATCH_TOKEN: Final = ("watch_token", "watchToken")
_LAST_EVENT_ID: Final = ("lastEventId", "evs_last_event_id")
"""EventSource polyfills send the header this way, to avoid a CORS preflight."""
_IGNORED: Final = re.compile(
    r"""
    _ | _?(t|ts|r|v|cb|dc|rnd|rand|random|timestamp) | _?no[-_]?cache | _?cache[-_]?bust(er)? | [0-9.]+  # cache-busters
    | padding | evs_preamble | evs_buffer_size_limit  # the polyfills' options for old browsers
    """,
    re.VERBOSE | re.IGNORECASE,
)
"""Only these: any other unknown name is probably a misspelt field, and is refused."""


@dataclass(slots=True)
class Query:
    fields: list[tuple[str, str]] = field(default_factory=list)
    watch_token: str | None = None
    last_event_id: str = ""


def parameters_in(query_string: bytes, encoding: str = "utf-8") -> list[tuple[str, str]]:
    text = query_string.decode(encoding, errors="replace")
    try:
        return parse_qsl(text, keep_blank_values=True, encoding=encoding, max_num_fields=_MOST_PARAMETERS)
    except ValueError:
        raise malformed("the query", f"may have at most {_MOST_PARAMETERS} parameters") from None


def split_query(query_string: bytes) -> Query:
    query = Query()
    for name, value in parameters_in(query_string) if query_string else ():
        if name in _WATCH_TOKEN:
            query.watch_token = value if query.watch_token is None else query.watch_token
        elif name in _LAST_EVENT_ID:
            query.last_event_id = value
        elif not _IGNORED.fullmatch(name):
            query.fields.append((name, value))
    return query
