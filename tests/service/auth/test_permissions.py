"""Every kind of caller against every call."""

import re
from datetime import timedelta

import pytest

from president.v1.game_service_pb2 import PlayGameRequest
from president_service.auth.permissions import ROLE_FOR, SCOPES_FOR
from president_service.settings import Scope
from tests.support.api import METHOD, bearer, error_of, updates_of
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, play, request_id, script
from tests.support.tools import ROOT

CALLERS = [
    *("nobody", "wrong token", "watch token", "player token", "host token"),
    *("user", "seated user", "host user", "key"),
    *("guest", "seated guest", "seated host guest", "damaged guest token"),
    *("newcomer", "newcomer's token"),
    *("banned user", "banned player's token", "former host", "former host's token"),
]
# One mark for each caller, grouped as above. Y: it succeeds. n: NOT_ALLOWED. ?: BAD_CREDENTIAL. B: BANNED.
EXPECTED = {
    "ListPresets": "YYYYY YYYY YYY? YY YYYY",
    "ListQueues": "YYYYY YYYY YYY? YY YYYY",
    "CreateGuest": "YYYYY YYYY YYY? YY YYYY",
    "GetInvite": "YYYYY YYYY YYY? YY YYYY",
    "CreateGame": "????? YYYY nnn? Y? B?Y?",
    "QuickJoin": "????? YYYY nnn? Y? B?Y?",
    "ListOpenGames": "????? YYYY nnn? Y? Y?Y?",
    "ListMyGames": "????? YYYn YYY? Y? Y?Y?",
    "ForgetMe": "????? YYYn YYY? Y? Y?Y?",
    "ListGames": "????? nnnY nnn? n? n?n?",
    "DeleteGame": "????? nnnY nnn? n? n?n?",
    "ReadFeed": "????? nnnY nnn? n? n?n?",
    "ForgetPlayer": "????? nnnY nnn? n? n?n?",
    "SetBanned": "????? nnnY nnn? n? n?n?",
    "GetGame": "n?YYY nYYY nYY? YY n?n?",
    "WatchGame": "n?YYY nYYY nYY? YY n?n?",
    "ListEvents": "n?YYY nYYY nYY? YY n?n?",
    "ExportGame": "n?YYY nYYY nYY? YY n?n?",
    "JoinGame": "n?nYY nYYY nYY? YY B?n?",
    "MakeMove": "n?nYn nYnn nYY? nn n?n?",
    "SuggestMove": "n?nYn nYnn nYY? nn n?n?",
    "SetAutoplay": "n?nYn nYnn nYY? nn n?n?",
    "SendSignal": "n?nYn nYnn nYY? nn n?n?",
    "ReportPlayer": "n?nYn nYnn nYY? nn n?n?",
    "Rematch": "n?nYn nYnn nYY? nn n?n?",
    "PlayGame": "n?nYn nYnn nYY? YY n?n?",
    "LeaveGame": "n?nYn nYnn nYY? YY n?n?",
    "SeatBot": "n?nnY nnYY nnY? nn n?n?",
    "StartGame": "n?nnY nnYY nnY? nn n?n?",
    "EndGame": "n?nnY nnYY nnY? nn n?n?",
    "SetPaused": "n?nnY nnYY nnY? nn n?n?",
    "IssueCredential": "n?nYn nYnY nYY? YY n?n?",
}
MARKS = {"NOT_ALLOWED": "n", "BAD_CREDENTIAL": "?", "BANNED": "B"}
IN_THE_LOBBY = {"JoinGame", "SeatBot", "StartGame", "ExportGame"}
FIELDS = {
    "CreateGame": {"players": [OPEN] * 3},
    "QuickJoin": {"name": "Eve"},
    "JoinGame": {"name": "Eve"},
    "MakeMove": {"turn_number": 1, "move": play("3C")},
    "SendSignal": {"kind": "wave"},
    "ForgetPlayer": {"external_id": "nobody"},
    "SetBanned": {"external_id": "nobody"},
    "ReportPlayer": {"player": 2},
    "StartGame": {"bot": "BOT_LEVEL_RANDOM"},
    "IssueCredential": {"player": 1},
}


def test_every_call_is_in_the_table():
    assert EXPECTED.keys() == METHOD.keys()


def test_the_manual_has_the_same_table_as_the_code():
    section = (ROOT / "docs/api.md").read_text().partition("### Calls\n")[2].partition("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| ")][1:]
    documented = {
        call: (role.strip().lower(), {Scope[name.upper()] for name in re.findall(r"`(\w+)`", scopes)})
        for calls, role, scopes in rows
        for call in re.findall(r"`(\w+)`", calls)
    }
    assert documented == {call: (role, set(SCOPES_FOR.get(call, ()))) for call, role in ROLE_FOR.items()}


@pytest.mark.parametrize("method", EXPECTED)
def test_each_caller_gets_what_the_table_says(app, app_rest, provider, method):
    for api in (app,) if method == "PlayGame" else (app, app_rest):
        errors = [attempt(api, method, *arrange(app, provider, method, caller)) for caller in CALLERS]
        marks = [MARKS.get(error.reason, error) if error else "Y" for error in errors]
        expected = EXPECTED[method].replace(" ", "")
        assert dict(zip(CALLERS, marks, strict=True)) == dict(zip(CALLERS, expected, strict=True))


def arrange(app, provider, method, caller):
    """A game with no spectators, in which the call would succeed but for its caller, and that caller's credential."""
    host, seated, outsider = (provider.token(each) for each in (request_id(), request_id(), request_id()))
    if "guest" in caller:
        seated = outsider = app.call("CreateGuest").token
    is_lobby = method in IN_THE_LOBBY and "newcomer" not in caller
    settings = {} if method in IN_THE_LOBBY else {"scripted_deals": [script(*SHORT_HANDS, "6C")]}
    settings |= {"allow_spectators": False, "allow_late_join": True, "bot_delay": timedelta(minutes=1)}
    has_left = caller.startswith("former host") or caller == "seated host guest"
    table = Table(app, key=host, players=[OPEN, OPEN, OPEN, {"name": "Ada"} if has_left else BOT], **settings)
    own = table.join(token=seated).credential
    if has_left:
        # Here a guest may create no game, and so becomes a host only in the place of another.
        table.call("LeaveGame", host)
        table.call("SeatBot", KEY, player=4)
    if not is_lobby:
        table.join(), table.join()
    token = {
        "nobody": "",
        "wrong token": "player_" + request_id(),
        "watch token": own.watch_token,
        "player token": own.token,
        "key": KEY,
        "guest": app.call("CreateGuest").token,
        "damaged guest token": seated[:-1],
        **dict.fromkeys(("user", "newcomer"), outsider),
        **dict.fromkeys(("seated user", "seated guest", "seated host guest", "banned user"), seated),
        **dict.fromkeys(("host user", "former host"), host),
        **dict.fromkeys(("host token", "former host's token"), table.host),
        "banned player's token": own.token,
    }.get(caller)
    if "newcomer" in caller:
        promised = table.join(token=outsider).credential.token
        token = token or promised
    if "banned" in caller:
        app.call("SetBanned", KEY, external_id=table.view(KEY).players[0].external_id, banned=True)
    if method == "Rematch":
        table.call("EndGame", KEY)
    return table, token


def attempt(api, method, table, token):
    table = table.via(api)
    fields = FIELDS.get(method, {}) | ({"pool": request_id()} if method == "QuickJoin" else {})
    if method == "GetInvite":
        fields = {"invite_code": table.view(KEY).invite_code}
    if method == "IssueCredential" and (seat := table.view(KEY).players[3]).HasField("newcomer"):
        fields = {"player": seat.number}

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
            api.call(method, token, **fields, **{"game_id": table.id} if "game_id" in known else {})

    return error_of(call)
