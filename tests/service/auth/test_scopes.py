"""Every scope against every call, and what a key without `cards` can see."""

import re
from contextlib import suppress
from datetime import timedelta
from itertools import product

import pytest
from google.protobuf.json_format import MessageToJson

from president.v1.game_service_pb2 import PlayGameRequest
from president_client import PresidentError
from president_service.auth.permissions import SCOPES_FOR
from tests.support.api import METHOD, Rest, bearer, error_of, refusal, updates_of
from tests.support.identity import KEY
from tests.support.ranked import person
from tests.support.scopes import SCOPES, key
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, play, request_id, script
from tests.support.websocket import WebSocket

ANY, NONE = "any", "none"
NEEDS = {
    **dict.fromkeys(("ListPresets", "ListQueues", "CreateGuest"), ANY),
    "ReadFeed": "feed",
    **dict.fromkeys(("ListGames", "ListOpenGames", "GetInvite"), "read"),
    **dict.fromkeys(("GetGame", "WatchGame", "ListEvents", "ExportGame"), "read"),
    **dict.fromkeys(("CreateGame", "QuickJoin", "JoinGame"), "create"),
    **dict.fromkeys(("StartGame", "SetPaused", "EndGame", "SeatBot", "SetBanned"), "manage"),
    "IssueCredential": "cards",
    **dict.fromkeys(("ForgetPlayer", "DeleteGame"), "erase"),
    **dict.fromkeys(("MakeMove", "PlayGame", "SuggestMove", "SetAutoplay", "SendSignal", "LeaveGame"), NONE),
    **dict.fromkeys(("Rematch", "ReportPlayer", "ListMyGames", "ForgetMe"), NONE),
}
FOR_HOST_TOKENS = ["GetGame", "WatchGame", "ListEvents", "ExportGame", "JoinGame", "IssueCredential"]
FOR_HOST_TOKENS += ["StartGame", "SetPaused", "EndGame", "SeatBot"]
IN_THE_LOBBY = {"JoinGame", "SeatBot", "StartGame", "GetInvite"}
FIELDS = {
    "CreateGame": {"players": [OPEN] * 3},
    "QuickJoin": {"name": "Eve", "pool": "scopes"},
    "JoinGame": {"name": "Eve"},
    "MakeMove": {"turn_number": 1, "move": play("3C")},
    "SendSignal": {"kind": "wave"},
    "ReportPlayer": {"player": 2},
    "ForgetPlayer": {"external_id": "nobody"},
    "SetBanned": {"external_id": "nobody"},
    "StartGame": {"bot": "BOT_LEVEL_RANDOM"},
    "SetPaused": {"paused": True},
    "IssueCredential": {"player": 1},
}


def table_for(api, method, creator=KEY):
    """A game in which the call would succeed for the right caller."""
    if method in IN_THE_LOBBY:
        return Table(api, key=creator, players=[OPEN] * 3, bot_delay=timedelta(minutes=1))
    return Table(api, *SHORT_HANDS, key=creator, allow_signals=True)


def send(table, method, token, **fields):
    """The answer, or a stream's first message."""
    if method == "WatchGame":
        with table.watch(token, **fields) as updates:
            return next(updates)
    if method == "PlayGame":
        stream = table.api.games.PlayGame(iter([PlayGameRequest(watch={"game_id": table.id})]), metadata=bearer(token))
        return next(updates_of(stream))
    known = METHOD[method].request_type.DESCRIPTOR.fields_by_name
    address = {"invite_code": table.created.invite_code} if method == "GetInvite" else {"game_id": table.id}
    fields = FIELDS.get(method, {}) | {name: value for name, value in address.items() if name in known} | fields
    return table.api.call(method, token, **fields)


def check(error, needed, held):
    if needed == ANY or needed in held:
        assert error is None, held
    else:
        assert (error.code, error.reason) == ("PERMISSION_DENIED", "NOT_ALLOWED"), held
        assert needed == NONE or f"`{needed}`" in error.message


def test_every_call_is_in_the_table():
    assert NEEDS.keys() == METHOD.keys() >= SCOPES_FOR.keys()


@pytest.mark.parametrize("method", NEEDS)
def test_a_call_takes_its_scope_and_no_other_and_names_it(ranked, method):
    keys = {scope: [scope] for scope in SCOPES}
    if (needed := NEEDS[method]) in SCOPES:
        keys[f"all-but-{needed}"] = [scope for scope in SCOPES if scope != needed]
    for name, held in keys.items():
        check(error_of(send, table_for(ranked, method), method, key(name)), needed, held)


@pytest.mark.parametrize("method", FOR_HOST_TOKENS)
def test_a_host_token_has_only_the_scopes_of_the_key_that_made_it(ranked, method):
    for scope in SCOPES:
        table = table_for(ranked, method, creator=key(f"create-and-{scope}"))
        check(error_of(send, table, method, table.host), NEEDS[method], ["create", scope])


def test_a_host_token_gains_no_scope_in_a_rematch(ranked):
    table = Table(ranked, *SHORT_HANDS, key=key("all-but-cards"))
    table.call("EndGame", table.host)
    table.id = table.call("Rematch", 1).game.game_id
    table.call("SetPaused", table.host, paused=True)
    assert "`cards`" in refusal(table.call, "IssueCredential", table.host, player=1).message


@pytest.mark.parametrize("transport", [Rest, WebSocket])
def test_scopes_hold_on_the_other_transports(ranked_server, ranked, transport):
    api = transport(ranked_server)
    table = table_for(ranked, "WatchGame", creator=key("create")).via(api)
    for token in (key("all-but-read"), table.host):
        assert "`read`" in refusal(send, table, "WatchGame", token).message
    api.close()


def calls_that_show_a_hand(api, spy):
    """With the key, or its game's host token. The game is paused and has a bot's seat, since those offer the most."""
    hands = ("4D 7H 9D", "4C 8H JD", "5C 10H QD")
    secret = re.compile("|".join(f'"{card}"' for hand in hands for card in hand.split()) + r'|"(player|watch)_\S{20}')
    for method, as_host in product(NEEDS.keys() - {"ListPresets", "QuickJoin"}, (False, True)):
        ada, settings = person("Ada"), {"scripted_deals": [script(*hands)], "allow_late_join": True}
        table = Table(api, key=spy, players=[ada, person("Bo"), BOT], deal_pause=timedelta(minutes=1), **settings)
        table.call("SetPaused", spy, paused=True)
        variants = {
            "JoinGame": [ada, {"player": 3}, ada | {"player": 3, "request_id": request_id()}],
            "ExportGame": [{}, {"include_unfinished_deal": True}],
            "WatchGame": [{}, {"after_sequence": 0, "include_game": True}],
            "ListEvents": [{"include_game": True}],
            "ListGames": [{"external_id": ada["external_id"]}],
        }
        # Each is sent twice, since a repeat is answered by other code.
        for fields in variants.get(method, [{}]) * 2:
            with suppress(PresidentError):
                if secret.search(MessageToJson(send(table, method, table.host if as_host else spy, **fields))):
                    yield method


def test_a_key_without_cards_learns_no_card_and_gets_no_seats_token_from_any_call(ranked):
    assert set(calls_that_show_a_hand(ranked, key("all-but-cards"))) == set()
    assert set(calls_that_show_a_hand(ranked, KEY)) == {"JoinGame", "IssueCredential", "ExportGame"}


@pytest.mark.parametrize("method", ["JoinGame", "QuickJoin"])
def test_seating_someone_again_shows_their_hand_only_with_cards_or_the_first_request_id(ranked, method):
    ada, first_id, again_id = person("Ada"), request_id(), request_id()
    if method == "JoinGame":
        place = {"game_id": Table(ranked, key=KEY, players=[OPEN, person("Bo"), person("Cy")]).id}
    else:
        slow_bots = {"players": [OPEN, BOT, BOT], "bot_delay": timedelta(minutes=1)}
        place = {"pool": request_id(), "game": slow_bots}

    def seat(name, **fields):
        return ranked.call(method, key(name), **place | ada | fields)

    first = seat("create", request_id=first_id)
    assert first.game.you.hand
    for again in ({}, {"request_id": again_id}, {"request_id": again_id}):
        answer = seat("all-but-cards", **again)
        assert answer.game.game_id == first.game.game_id
        assert not answer.HasField("credential")
        assert not answer.game.HasField("you")
    for answer in (seat("create", request_id=first_id), seat("create-and-cards")):
        assert (answer.credential, answer.game.you.hand) == (first.credential, first.game.you.hand)


def test_seating_someone_in_a_running_game_takes_cards(ranked):
    table = Table(ranked, key=KEY, players=[person("Ada"), BOT, BOT], bot_delay=timedelta(minutes=1))
    assert "`cards`" in refusal(table.call, "JoinGame", key("all-but-cards"), player=2, **person("Eve")).message
    assert table.call("JoinGame", key("cards"), player=2, **person("Eve")).game.you.hand


def test_removing_a_player_does_not_let_a_key_without_cards_take_their_hand(ranked):
    ada, spy = person("Ada"), key("all-but-cards")
    table = Table(ranked, key=KEY, players=[ada, person("Bo"), person("Cy")], bot_delay=timedelta(minutes=1))
    code = table.call("SeatBot", spy, player=1).game.invite_code
    assert "`cards`" in refusal(table.call, "JoinGame", spy, **ada).message
    assert refusal(table.call, "JoinGame", name="Eve", player=1, invite_code=code).reason == "GAME_FULL"


def test_a_key_without_cards_cannot_get_a_credential_by_removing_someone_from_a_lobby_and_seating_them_again(ranked):
    ada, bo, spy = person("Ada"), person("Bo"), key("all-but-cards")
    table = Table(ranked, key=KEY, players=[ada, bo, person("Cy")], hold=True)
    table.call("SeatBot", spy, player=1)
    assert "`cards`" in refusal(table.call, "JoinGame", spy, player=1, **ada).message
    assert table.call("JoinGame", key("create-and-cards"), player=1, **ada).credential.token
    table.call("LeaveGame", 2)
    assert table.call("JoinGame", key("create"), **bo).credential.token


def test_a_key_without_cards_cannot_take_the_seat_that_a_rematch_keeps_for_someone(ranked):
    bo = person("Bo")
    table = Table(ranked, key=KEY, players=[person("Ada"), bo, person("Cy")], rematch="REMATCH_BY_CONSENT")
    table.call("EndGame", KEY)
    table.id = table.call("Rematch", 1).game.game_id
    assert "`cards`" in refusal(table.call, "JoinGame", key("all-but-cards"), **bo).message


def test_the_unfinished_deal_takes_cards_and_a_pause_and_is_logged(ranked_server, ranked):
    table = Table(ranked, *SHORT_HANDS, key=KEY)

    def hands(name, **fields):
        record = table.call("ExportGame", key(name), include_unfinished_deal=True, **fields).record
        return tuple(" ".join(hand.cards) for hand in record.unfinished_deal.hands)

    assert refusal(hands, "create-and-read").reason == refusal(hands, "all-but-feed").reason == "GAME_NOT_OVER"
    table.call("SetPaused", KEY, paused=True)
    assert "`cards`" in refusal(hands, "all-but-cards").message
    assert "`read`" in refusal(hands, "cards", include_external_ids=True).message
    assert hands("cards") == SHORT_HANDS
    table.call("EndGame", KEY)
    assert hands("read") == SHORT_HANDS
    assert [line["key"] for line in ranked_server.logged("hands_shown", game_id=table.id)] == ["cards"]


def test_labels_and_ids_take_read_and_the_invite_code_takes_create(ranked):
    ada = person("Ada")
    table = Table(ranked, key=KEY, players=[ada, OPEN, OPEN, OPEN], labels={"cup": "spring"})

    def secrets_in(answer):
        secrets = {"label": "spring", "id": ada["external_id"], "code": table.created.invite_code}
        return {name for name, secret in secrets.items() if secret in MessageToJson(answer)}

    assert secrets_in(table.call("SeatBot", key("manage"))) == set()
    assert secrets_in(table.call("JoinGame", key("create"), **ada)) == {"code"}
    for method in ("GetGame", "ListEvents"):
        assert secrets_in(table.call(method, key("all-but-create"))) == {"label", "id"}
