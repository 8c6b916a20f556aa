from datetime import timedelta

import grpc
import pytest

from president.v1.game_service_pb2 import GetGameRequest
from president_service import limits
from tests.support.api import error_from_json, error_from_rpc, refusal
from tests.support.tables import OPEN, PASS, SHORT_HANDS, Table, people, play, script

THREE = {"players": people(3)}


@pytest.mark.parametrize(
    ("fields", "reason", "named"),
    [
        ({}, "INVALID_PLAYER_COUNT", "not 0"),
        ({"preset": "presidentin_koira", "players": people(7)}, "INVALID_PLAYER_COUNT", "not 7"),
        (THREE | {"preset": "poker"}, "UNKNOWN_PRESET", "presidentin_koira"),
        (THREE | {"rules": {"jokers": 3}}, "INVALID_RULES", "jokers"),
        (THREE | {"rules": {"runs": True, "decks": 2}}, "INVALID_RULES", "runs does not go with decks"),
        (THREE | {"rules": {"lead_card": "1X"}}, "UNKNOWN_CARD", "1X"),
        (THREE | {"rules": {"rank_order": 0}}, "MALFORMED_REQUEST", "RANK_ORDER_ACE_HIGH"),
        (THREE | {"deal_count": 101}, "MALFORMED_REQUEST", "deal_count"),
        (THREE | {"deal_count": -1}, "MALFORMED_REQUEST", "deal_count"),
        (THREE | {"bot_delay": timedelta(seconds=-1)}, "MALFORMED_REQUEST", "bot_delay"),
        (THREE | {"turn_timeout": timedelta(days=7, seconds=1)}, "MALFORMED_REQUEST", "turn_timeout"),
        (THREE | {"request_id": "short"}, "MALFORMED_REQUEST", "request_id"),
        (THREE | {"labels": {"a=b": ""}}, "MALFORMED_REQUEST", "labels"),
        (THREE | {"labels": {"a": "x" * 257}}, "MALFORMED_REQUEST", "labels"),
        (THREE | {"labels": {str(n): "" for n in range(33)}}, "MALFORMED_REQUEST", "labels"),
        (THREE | {"scripted_deals": [script("3C", "3C", "4C")]}, "INVALID_SCRIPTED_DEAL", "3C"),
        ({"players": [{"name": "x" * 65}, OPEN, OPEN]}, "MALFORMED_REQUEST", "players[0].name"),
        ({"players": [OPEN, {"name": " "}, OPEN]}, "MALFORMED_REQUEST", "players[1].name"),
        ({"players": [OPEN, OPEN, {"bot": 9}]}, "MALFORMED_REQUEST", "BOT_LEVEL_RANDOM"),
        ({"players": [OPEN] * 50_000}, "MALFORMED_REQUEST", "more values than any call takes"),
        (THREE | {"deal_count": 1, "scripted_deals": [{}] * 3000}, "MALFORMED_REQUEST", "more values"),
        (THREE | {"scripted_deals": [{"hands": [{}] * 100}] * 100}, "MALFORMED_REQUEST", "more values"),
        (THREE | {"scripted_deals": [{"stock": [""] * 300}] * 100}, "MALFORMED_REQUEST", "more values"),
        (THREE | {"preset": "x" * limits.REQUEST_BYTES}, "TOO_LARGE", "256 KiB"),
    ],
)
def test_a_bad_game_is_refused_alike_on_both_transports(rest, rpc, fields, reason, named):
    refused = refusal(rest.call, "CreateGame", **fields)
    assert refused.args == refusal(rpc.call, "CreateGame", **fields).args
    assert refused.reason == reason
    assert named in refused.message


@pytest.mark.parametrize(
    ("fields", "code", "reason"),
    [
        ({"turn_number": 1, "move": PASS}, "FAILED_PRECONDITION", "LEADER_MUST_PLAY"),
        ({"turn_number": 1, "move": play("4C")}, "FAILED_PRECONDITION", "CARD_NOT_HELD"),
        ({"turn_number": 1, "move": play("3C 7H")}, "FAILED_PRECONDITION", "NOT_A_SET"),
        ({"turn_number": 1, "move": play("11H")}, "INVALID_ARGUMENT", "UNKNOWN_CARD"),
        ({"turn_number": 1, "move": play("3C " * 109)}, "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
        ({"turn_number": 1, "move": {"cards": ["3C"]}}, "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
        ({"turn_number": 1}, "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
        ({"move": play("3C")}, "INVALID_ARGUMENT", "MALFORMED_REQUEST"),
    ],
)
def test_a_bad_move_is_refused_alike_on_both_transports_and_changes_nothing(rest, rpc, fields, code, reason):
    table = Table(rest, *SHORT_HANDS)
    before = table.view(1)
    refused = refusal(table.call, "MakeMove", 1, **fields)
    assert refused.args == refusal(rpc.call, "MakeMove", table.tokens[1], game_id=table.id, **fields).args
    assert (refused.code, refused.reason) == (code, reason)
    assert table.view(1) == before


@pytest.mark.parametrize("game_id", ["000000000000", "nonsense", "{0}", "é" * 12])
def test_an_unknown_game_is_not_found(api, game_id):
    assert refusal(api.call, "GetGame", game_id=game_id).reason == "GAME_NOT_FOUND"


@pytest.mark.parametrize(
    ("body", "named"),
    [
        (b'{"players": [', "line 1, column 14"),
        (b"[]", "the body must be a JSON object"),
        (b"\xff\x00\xfe", "not JSON"),
        *(('{"preset": "Å"}'.encode(each), "not JSON in UTF-8") for each in ("utf-16", "utf-16-le", "latin-1")),
        (b"[" * 100_000, "nested"),
        (b"[" * 19_000, "nested far deeper"),
        (b'{"dealCount": ' + b"9" * 5000 + b"}", "number"),
        (b'{"player": []}', "no field 'player'; its fields are: preset, rules, players"),
        (b'{"rules": {"joker": 1}}', "rules has no field 'joker'"),
        (b'{"rules": []}', "rules must be a JSON object"),
        (b'{"players": [null]}', "players[0] must be a JSON object"),
        (b'{"players": [{"bot": "CLEVER"}]}', "players[0].bot must be one of BOT_LEVEL_RANDOM, BOT_LEVEL_HEURISTIC"),
        (b'{"players": [{"name": "\\ud800"}]}', "players[0].name"),
        (b'{"dealCount": 1.5}', "dealCount must be a whole number"),
        (b'{"dealCount": "1e999999999"}', "dealCount must be a whole number"),
        (b'{"labels": {"a": 1}}', "labels['a'] must be a string"),
        (b'{"scriptedDeals": [{}, {"hands": [{"cards": ["3C", 4]}]}]}', "scriptedDeals[1].hands[0].cards[1] must be"),
        (b'{"dealCount": true}', "dealCount must be a whole number"),
        (b'{"dealCount": NaN}', "dealCount must be a whole number"),
        (b'{"dealCount": 1, "dealCount": 2}', "twice"),
        (b'{"dealCount": 1, "deal_count": 2}', "twice"),
        (b'{"botDelay": 5}', 'botDelay must be seconds written as a string, such as "30s"'),
        (b'{"allowSpectators": "no"}', "allowSpectators must be true or false"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_body_is_named(rest, body, named):
    response = rest.http.post("/v1/games", content=body)
    refused = error_from_json(response.json())
    assert (response.status_code, refused.reason) == (400, "MALFORMED_REQUEST")
    assert named in refused.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_body_is_read_however_it_was_saved(rest, encoding):
    body = '{"players": [{"name": "Åsa"}, {}, {}],\r\n"deal_count": "2", "rules": null}\r\n'.encode(encoding)
    game = rest.http.post("/v1/games", content=body).json()["game"]
    assert (game["players"][0]["name"], game["dealCount"]) == ("Åsa", 2)


@pytest.mark.parametrize("ten", ["10", "10.0", "1e1", "+1E+1", "100e-1"])
def test_a_whole_number_is_read_in_any_notation_from_a_body_or_a_query(rest, ten):
    created = rest.json("POST", "/v1/games", json={"players": [{"name": "Ada"}] * 3, "dealCount": ten})
    assert created["game"]["dealCount"] == 10
    table = Table(rest, *SHORT_HANDS)
    table.finish()
    page = rest.json("GET", f"/v1/games/{table.id}/events", table.host, params={"pageSize": ten})
    assert len(page["events"]) == 10


def test_the_largest_game_is_accepted_whatever_its_strings_hold(api):
    deck = [rank + suit for rank in [*"23456789JQKA", "10"] for suit in "CDHS"] * 2 + ["JK"] * 4
    marks = ',{["' * 64
    created = api.call(
        "CreateGame",
        rules={"decks": 2, "jokers": 2},
        players=[{"name": marks[:64], "external_id": f"{seat:02}{marks[:125]}\\"} for seat in range(14)],
        labels={f"{label:02}{marks[:61]}\\": marks for label in range(limits.LABELS)},
        scripted_deals=[{"dealer": 1, "hands": [{"cards": deck[seat::14]} for seat in range(14)]}] * limits.DEALS,
    )
    assert created.game.deal_count == limits.DEALS


def test_a_body_of_unknown_length_is_cut_off_at_the_limit(rest):
    assert rest.http.post("/v1/games", content=(b" " * 65536 for _ in range(5))).status_code == 413


@pytest.mark.parametrize(
    ("verb", "path", "status", "reason"),
    [
        ("GET", "/v1/nothing", 404, "ROUTE_NOT_FOUND"),
        ("POST", "/v1/games/000000000000:dance", 404, "ROUTE_NOT_FOUND"),
        ("GET", "/table/%2e%2e/%2e%2e/app.py", 404, "ROUTE_NOT_FOUND"),
        ("GET", "/table/%00", 404, "ROUTE_NOT_FOUND"),
        ("GET", "/v1/games/000000000000:move", 405, "METHOD_NOT_ALLOWED"),
        ("GET", "/v1/games/000000000000/events?after=3", 400, "MALFORMED_REQUEST"),
        ("GET", "/v1/games/000000000000:watch?after_sequence=-1", 400, "MALFORMED_REQUEST"),
    ],
)
def test_a_wrong_url_gets_an_error_like_any_other(rest, verb, path, status, reason):
    response = rest.http.request(verb, path)
    assert (response.status_code, error_from_json(response.json()).reason) == (status, reason)


@pytest.mark.parametrize("data", [b"\xff", GetGameRequest(game_id="0" * 12).SerializeToString() + b"\x78\x01"])
def test_binary_that_is_broken_or_has_unknown_fields_is_refused(rpc, data):
    with pytest.raises(grpc.RpcError) as raised:
        rpc.channel.unary_unary("/president.v1.GameService/GetGame")(data)
    assert error_from_rpc(raised.value).reason == "MALFORMED_REQUEST"
