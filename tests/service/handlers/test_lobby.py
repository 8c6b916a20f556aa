from datetime import timedelta

import pytest

from president.v1 import events_pb2, game_pb2, rules_pb2
from tests.support.api import refusal
from tests.support.tables import BOT, OPEN, PASS, SHORT_HANDS, Table, people, play, script


def test_a_game_has_sensible_defaults(api):
    game = api.call("CreateGame", players=people(3)).game
    assert (game.preset, game.deal_count, game.allow_spectators, game.scripted) == ("president", 3, True, False)
    assert (game.bot_delay.ToMilliseconds(), game.deal_pause.ToMilliseconds()) == (600, 2400)
    assert not game.HasField("turn_timeout")
    assert game.status == game_pb2.GAME_STATUS_PLAYING


def test_rules_override_the_preset_even_with_zero_and_come_back_whole(api):
    presets = {each.name: each for each in api.call("ListPresets").presets}
    game = Table(api, preset=" Presidentin-Koira", rules={"jokers": 0, "lead_card": "h10"}, players=people(3)).view()
    expected = presets["presidentin_koira"].rules
    expected.jokers, expected.lead_card = 0, "10H"
    assert game.rules == expected
    assert len(game.rules.ListFields()) == len(rules_pb2.Rules.DESCRIPTOR.fields)


def test_ids_and_codes_are_accepted_as_people_type_them(api):
    table = Table(api, players=[OPEN] * 3)

    def typed(code):
        return f"{code[:4]}-{code[4:]}".lower().replace("0", "o").replace("1", "l")

    joined = api.call("JoinGame", game_id=typed(table.id), invite_code=typed(table.created.invite_code), name=" Åsa ")
    assert (joined.game.game_id, joined.game.players[0].name) == (table.id, "Åsa")


@pytest.mark.parametrize("form", ["{}\xa0{}", "{}\u3000{}", "{}–{}", "\u200e{}\u200b{}", "“{}{}”.", "full width"])
def test_ids_and_codes_are_accepted_as_they_are_pasted(rest, form):
    table = Table(rest, players=[OPEN] * 3)

    def pasted(code):
        return form.format(code[:5], code[5:]) if "{" in form else "".join(chr(ord(each) + 0xFEE0) for each in code)

    code = pasted(table.created.invite_code)
    assert rest.call("GetInvite", invite_code=code).game.game_id == table.id
    assert rest.call("JoinGame", game_id=pasted(table.id), invite_code=code, name="Åsa").game.game_id == table.id


@pytest.mark.parametrize(
    ("typed", "kept"), [("a\nb", "ab"), ("\u202eabc", "abc"), ("\x1b[2J\x9b\u2028", "[2J"), ("\u2067 Ada\0 ", "Ada")]
)
def test_controls_and_direction_overrides_are_dropped_from_a_name(rest, typed, kept):
    table = Table(rest, players=[{"name": typed}, {"name": typed} | BOT, OPEN, OPEN])
    assert [player.name for player in table.join(typed).game.players[:3]] == [kept] * 3


@pytest.mark.parametrize("name", [" ", "\u200b", "\u200d\ufe0f", "\u3164", "\u2800 \u2060", "\u202e", "\xad\u3000\xad"])
def test_a_blank_name_is_refused(rest, name):
    assert "cannot be blank" in refusal(Table(rest, players=[OPEN] * 3).join, name).message


@pytest.mark.parametrize("name", ["\u2065", "\ufff0", "\ufffc", "\U000e0080", "\U000e0fff", "\U0001d159"], ids=ascii)
def test_a_name_that_is_drawn_with_no_width_is_refused(rest, name):
    assert "cannot be blank" in refusal(Table(rest, players=[OPEN] * 3).join, name).message


@pytest.mark.parametrize("name", ["\U0001fae9", "\U00031350", "\uf8ff"], ids=["emoji", "ideograph", "private use"])
def test_a_name_may_be_a_character_that_is_newer_than_python(rest, name):
    assert Table(rest, players=[OPEN] * 3).join(name).game.players[0].name == name


@pytest.mark.parametrize("name", ["<img onerror=x>", "👩\u200d👩\u200d👧 .", "می\u200cخواهم.", "𝔘" * 64, "{0} %s", "0"])
def test_a_name_is_kept_as_it_is(api, name):
    table = Table(api, players=[{"name": f"{name[:-1]}."}, OPEN, OPEN])
    with table.watch() as updates:
        assert next(updates).game.players[0].name == f"{name[:-1]}."


def test_joining_takes_the_invite_code_or_the_host(api):
    table = Table(api, players=[OPEN] * 3)
    assert refusal(table.join, invite_code="").reason == "NOT_ALLOWED"
    assert refusal(table.join, invite_code="ZZZZZZZZZZ").reason == "BAD_CREDENTIAL"
    assert table.call("JoinGame", table.host, name="Host", player=2).credential.player == 2
    assert refusal(table.join, player=2).reason == "SEAT_TAKEN"
    assert refusal(table.join, player=4).reason == "MALFORMED_REQUEST"
    assert refusal(table.move, table.join().credential.player, PASS, turn=1).reason == "GAME_NOT_PLAYING"


def test_leaving_opens_the_seat_or_once_playing_gives_it_to_a_bot(api):
    table = Table(api, players=[*people(2), OPEN], bot_delay=timedelta(minutes=1))
    assert table.call("LeaveGame", 1).game.players[0].kind == game_pb2.PLAYER_KIND_OPEN
    table.join(), table.join()
    left = table.call("LeaveGame", 2).game.players[1]
    assert (left.kind, left.bot) == (game_pb2.PLAYER_KIND_BOT, game_pb2.BOT_LEVEL_HEURISTIC)
    assert refusal(table.join).reason == "GAME_FULL"


def test_removing_a_person_renews_the_invite_code(api):
    table = Table(api, players=[*people(1), OPEN, OPEN])
    renewed = table.call("SeatBot", table.host, player=1, bot="BOT_LEVEL_RANDOM").game.invite_code
    assert refusal(table.join).reason == "BAD_CREDENTIAL"
    assert table.join(invite_code=renewed).credential.player == 2


def test_starting_early_fills_or_drops_the_open_seats(api):
    filled = Table(api, players=[*people(1), OPEN, OPEN])
    game = filled.call("StartGame", filled.host, bot="BOT_LEVEL_RANDOM").game
    assert [player.bot for player in game.players] == [0, game_pb2.BOT_LEVEL_RANDOM, game_pb2.BOT_LEVEL_RANDOM]
    assert refusal(filled.call, "StartGame", filled.host).reason == "GAME_ALREADY_STARTED"

    dropped = Table(api, players=[OPEN, *people(2), OPEN, *people(1)])
    assert list(dropped.call("StartGame", dropped.host).game.seating) == [1, 2, 3]
    assert [dropped.view(old_number).you.player for old_number in (2, 3, 5)] == [1, 2, 3]


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        ({"players": [BOT, BOT, OPEN]}, "INVALID_PLAYER_COUNT"),
        (
            {"players": [BOT, BOT, BOT, OPEN], "scripted_deals": [script("3C", "4C", "5C", "6C")]},
            "INVALID_SCRIPTED_DEAL",
        ),
    ],
)
def test_a_start_that_would_leave_the_wrong_number_changes_nothing(api, game, reason):
    table = Table(api, **game)
    before = table.view()
    assert refusal(table.call, "StartGame", table.host).reason == reason
    assert table.view() == before


def test_ending_early_keeps_the_finished_deals(api):
    table = Table(api, "3C", "4C", "5C", deal_count=2)
    table.move(1, play("3C"))
    table.move(2, play("4C"))
    game = table.call("EndGame", table.host).game
    assert (game.status, game.end_reason) == (game_pb2.GAME_STATUS_ABORTED, game_pb2.END_REASON_HOST)
    assert [player.points for player in game.players] == [2, 1, 0]
    assert not game.HasField("turn")
    assert not table.view(3).you.choices
    assert refusal(table.call, "EndGame", table.host).reason == "GAME_NOT_PLAYING"


HOST_CALLS = {"SeatBot": {"player": 1}, "StartGame": {}, "EndGame": {}, "IssueCredential": {"player": 1}}
PLAYER_CALLS = {
    "LeaveGame": {},
    "SetAutoplay": {"enabled": True},
    "Rematch": {},
    "SuggestMove": {},
    "MakeMove": {"turn_number": 1, "move": play("3C")},
}


def test_each_call_is_refused_to_those_it_is_not_for(api):
    table = Table(api, *SHORT_HANDS)
    before, watcher = table.view(1), table.created.credentials[0].watch_token
    for calls, outsider in ((HOST_CALLS, 2), (PLAYER_CALLS, table.host)):
        for method, fields in calls.items():
            for token in ("", watcher, outsider):
                assert refusal(table.call, method, token, **fields).reason == "NOT_ALLOWED", (method, token)
    assert table.view(1) == table.view(watcher) == before


def test_a_bad_credential_is_never_a_spectator(api):
    table, other = Table(api, *SHORT_HANDS), Table(api, *SHORT_HANDS)
    watcher = table.created.credentials[0].watch_token
    for token in ("junk", other.tokens[1], other.host, table.tokens[1][:-1], watcher.replace("watch_", "player_")):
        refused = refusal(table.view, token)
        assert (refused.code, refused.reason) == ("UNAUTHENTICATED", "BAD_CREDENTIAL")


def test_a_game_may_allow_no_spectators(api):
    table = Table(api, *SHORT_HANDS, allow_spectators=False)
    for method in ("GetGame", "ListEvents", "ExportGame"):
        assert refusal(table.call, method).reason == "NOT_ALLOWED"
    with table.watch() as updates:
        assert refusal(next, updates).reason == "NOT_ALLOWED"
    assert not table.call("LeaveGame", 2).HasField("game")


def test_only_a_watch_token_may_go_in_a_url(rest):
    table = Table(rest, *SHORT_HANDS)
    watcher = table.created.credentials[0].watch_token
    assert rest.http.get(f"/v1/games/{table.id}", params={"watch_token": watcher}).json()["game"]["you"]["player"] == 1
    for token in (table.tokens[1], table.host):
        assert rest.http.get(f"/v1/games/{table.id}:watch", params={"watch_token": token}).status_code == 401


def test_a_player_gets_a_credential_for_a_new_device_and_may_revoke_the_old(api):
    table = Table(api, *SHORT_HANDS)
    sequence = table.view().sequence
    second = table.call("IssueCredential", 1).credential
    assert table.view(second.token) == table.view(1)
    assert table.view().sequence == sequence
    third = table.call("IssueCredential", 1, revoke_old=True).credential
    assert table.view(third.token).you.player == 1
    for old in (second.token, second.watch_token):
        assert refusal(table.view, old).reason == "BAD_CREDENTIAL"


def test_the_host_cannot_look_at_a_hand_unseen(api):
    table = Table(api, *SHORT_HANDS, players=[*people(2), BOT])
    assert not table.view(table.host).HasField("you")
    assert refusal(table.call, "IssueCredential", table.host, player=3).reason == "NOT_A_PERSON"
    table.call("IssueCredential", table.host, player=2, revoke_old=False)
    assert refusal(table.view, 2).reason == "BAD_CREDENTIAL"
    assert table.events()[-1].seat_changed.change == events_pb2.SEAT_CHANGE_CREDENTIAL_ISSUED_BY_HOST


def test_a_bot_replaces_only_the_person_who_was_expected(api):
    table = Table(api, players=[*people(2), OPEN])
    assert refusal(table.call, "SeatBot", table.host, player=2, expected_name="P1").reason == "SEAT_TAKEN"
    assert table.call("SeatBot", table.host, player=2, expected_name="P2").game.players[1].name == "Bot 2"
