"""Every kind of caller against every call."""

import re
from datetime import timedelta

import pytest

from president.v1.game_service_pb2 import PlayGameRequest
from president_service.auth.permissions import CALLS
from tests.support.api import METHOD, bearer, error_of, updates_of
from tests.support.identity import KEY
from tests.support.tables import OPEN, SHORT_HANDS, Table, play, request_id, script
from tests.support.tools import ROOT

# Y: it succeeds. n: PERMISSION_DENIED. ?: UNAUTHENTICATED.
CALLERS = [
    "nobody",
    "wrong token",
    "watch token",
    "player token",
    "host token",
    "user",
    "seated user",
    "host user",
    "key",
]
EXPECTED = {
    "ListPresets": "YYYYYYYYY",
    "GetInvite": "YYYYYYYYY",
    "CreateGame": "?????YYYY",
    "QuickJoin": "?????YYYY",
    "ListOpenGames": "?????YYYY",
    "ListMyGames": "?????YYYn",
    "ListGames": "?????nnnY",
    "DeleteGame": "?????nnnY",
    "ReadFeed": "?????nnnY",
    "ForgetPlayer": "?????nnnY",
    "GetGame": "n?YYYnYYY",
    "WatchGame": "n?YYYnYYY",
    "ListEvents": "n?YYYnYYY",
    "ExportGame": "n?YYYnYYY",
    "JoinGame": "n?nnYnYYY",
    "MakeMove": "n?nYnnYnn",
    "PlayGame": "n?nYnnYnn",
    "SuggestMove": "n?nYnnYnn",
    "SetAutoplay": "n?nYnnYnn",
    "SendSignal": "n?nYnnYnn",
    "LeaveGame": "n?nYnnYnn",
    "Rematch": "n?nYnnYnn",
    "SeatBot": "n?nnYnnYY",
    "StartGame": "n?nnYnnYY",
    "EndGame": "n?nnYnnYY",
    "SetPaused": "n?nnYnnYY",
    "IssueCredential": "n?nYnnYnY",
}
IN_THE_LOBBY = {"JoinGame", "SeatBot", "StartGame", "ExportGame"}
FIELDS = {
    "CreateGame": {"players": [OPEN] * 3},
    "QuickJoin": {"name": "Eve", "pool": "permissions"},
    "JoinGame": {"name": "Eve"},
    "MakeMove": {"turn_number": 1, "move": play("3C")},
    "SendSignal": {"kind": "wave"},
    "ForgetPlayer": {"external_id": "nobody"},
    "StartGame": {"bot": "BOT_LEVEL_RANDOM"},
    "IssueCredential": {"player": 1},
}


def test_every_call_is_in_the_table():
    assert EXPECTED.keys() == METHOD.keys()


def test_the_manual_has_the_same_table_as_the_code():
    section = (ROOT / "docs/api.md").read_text().partition("## Who may call what\n")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")][1:]
    assert {role.strip().lower(): tuple(re.findall(r"`(\w+)`", calls)) for role, _, calls in rows} == CALLS


@pytest.mark.parametrize("method", EXPECTED)
def test_each_caller_gets_what_the_table_says(app, app_rest, new_user, method):
    for api in (app,) if method == "PlayGame" else (app, app_rest):
        errors = [attempt(api, method, caller, new_user) for caller in CALLERS]
        marks = [{"PERMISSION_DENIED": "n", "UNAUTHENTICATED": "?"}.get(e.code, e) if e else "Y" for e in errors]
        assert dict(zip(CALLERS, marks, strict=True)) == dict(zip(CALLERS, EXPECTED[method], strict=True))


def attempt(api, method, caller, new_user):
    """In a game of its own, which allows no spectators, and in which the call would otherwise succeed."""
    host, seated = new_user(), new_user()
    deals = {} if method in IN_THE_LOBBY else {"scripted_deals": [script(*SHORT_HANDS)]}
    table = Table(api, key=host, players=[OPEN] * 3, allow_spectators=False, bot_delay=timedelta(minutes=1), **deals)
    own = table.join(token=seated).credential
    if method not in IN_THE_LOBBY:
        table.join(), table.join()
    if method == "Rematch":
        table.call("EndGame", KEY)
    tokens = ["", "player_" + request_id(), own.watch_token, own.token, table.host, new_user(), seated, host, KEY]
    token = tokens[CALLERS.index(caller)]

    def call():
        if method == "WatchGame":
            with table.watch(token) as updates:
                next(updates)
        elif method == "PlayGame":
            stream = api.games.PlayGame(iter([PlayGameRequest(watch={"game_id": table.id})]), metadata=bearer(token))
            next(updates_of(stream))
            stream.cancel()
        else:
            known = METHOD[method].request_type.DESCRIPTOR.fields_by_name
            address = {"invite_code": table.created.invite_code} if method == "GetInvite" else {"game_id": table.id}
            api.call(method, token, **FIELDS.get(method, {}), **{k: v for k, v in address.items() if k in known})

    return error_of(call)
