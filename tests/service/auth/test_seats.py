"""What a user's token does in a game."""

import pytest

from president.v1.game_pb2 import GAME_STATUS_PLAYING
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, people, play, request_id


def test_the_creator_is_the_first_named_person_and_the_host(app, provider):
    ada = provider.token(user := request_id())
    table = Table(app, key=ada, players=[BOT, {"name": "Ada"}, {"name": "Guest"}, OPEN])
    assert (table.created.game.you.player, table.view(ada).invite_code) == (2, table.created.invite_code)
    assert [player.external_id for player in table.view(KEY).players] == ["", user, "", ""]
    assert table.call("StartGame", ada).game.you.hand == table.view(2).you.hand != []


def test_a_user_acts_for_a_seat_that_a_key_gave_them_and_sees_nothing_of_the_platforms(app, provider):
    ada = provider.token(user := request_id())
    players = [{"name": "Ada", "external_id": user}, {"name": "Bo", "external_id": "id-of-bo"}, {"name": "Cy"}]
    table = Table(app, *SHORT_HANDS, key=KEY, players=players, labels={"league": "spring"})
    seen = [table.move(ada, play("3C")), table.events(ada), app.call("ListMyGames", ada).games[0]]
    assert list(seen[0].you.hand) == ["7H", "9D"]
    assert not any(secret in str(seen) for secret in ("id-of-bo", "spring", table.created.invite_code))


@pytest.mark.parametrize("field", [{"labels": {"a": "b"}}, {"players": [{"name": "A", "external_id": "x"}, BOT, BOT]}])
def test_a_user_sets_none_of_the_platforms_fields(app, new_user, field):
    assert refusal(Table, app, key=new_user(), **{"players": people(3)} | field).reason == "NOT_ALLOWED"


def test_joining_again_gives_the_same_seat_with_no_code_or_name(app, new_user):
    table, bo = Table(app, key=new_user(), players=[{"name": "Ada"}, OPEN, BOT], bot_delay={"seconds": 60}), new_user()
    first = table.join("Bo", token=bo)
    again = table.call("JoinGame", bo, player=3)
    assert (again.game.status, again.game.sequence) == (GAME_STATUS_PLAYING, first.game.sequence)
    assert again.credential == first.credential


def test_a_new_user_needs_a_name(app, new_user):
    table = Table(app, key=new_user(), players=[OPEN] * 3)
    assert refusal(table.join, "", token=new_user()).message.startswith("name must have")


def test_a_user_gets_their_own_credential_without_revoking_it_even_as_host(app, new_user):
    table = Table(app, key=(ada := new_user()), players=people(3))
    assert table.call("IssueCredential", ada).credential == table.created.credentials[0]


def test_only_a_key_takes_a_users_credential_and_the_user_plays_on(app, new_user):
    table, bo = Table(app, key=(ada := new_user()), players=[{"name": "Ada"}, OPEN, {"name": "Guest"}]), new_user()
    once = request_id()
    table.join("Bo", token=bo, request_id=once)
    for host in (ada, table.host):
        assert refusal(table.call, "IssueCredential", host, player=2).reason == "NOT_ALLOWED"
        assert table.call("IssueCredential", host, player=3).credential.player == 3
    issued = table.call("IssueCredential", KEY, player=2).credential
    assert table.view(issued.token).you == table.view(bo).you
    assert table.join("Bo", token=bo, request_id=once).credential == issued


def test_a_user_is_host_and_player_in_the_rematch(app, new_user):
    table, bo = Table(app, key=(ada := new_user()), players=[{"name": "Ada"}, OPEN, BOT]), new_user()
    table.join("Bo", token=bo, metadata={"avatar": "fox"})
    table.call("EndGame", ada)
    game = table.call("Rematch", bo).game
    assert (game.you.player, game.players[1].metadata, game.invite_code) == (2, {"avatar": "fox"}, "")
    assert app.call("EndGame", ada, game_id=game.game_id).game.you.player == 1


def test_metadata_is_public_text_that_goes_with_its_person(app_rest, new_user):
    odd = {"<b>\n\x1b[2J": "'{0}%s\u202e🃏", "": ""}
    table = Table(app_rest, key=new_user(), players=[BOT | {"metadata": {"face": "robot"}}, OPEN, OPEN])
    table.join(token=(bo := new_user()), metadata=odd)
    assert [player.metadata for player in table.view().players] == [{"face": "robot"}, odd, {}]
    table.call("LeaveGame", bo)
    assert [event.seat_changed.metadata for event in table.events()[1:]] == [{"face": "robot"}, odd, {}]
    assert not table.view().players[1].metadata


def test_metadata_may_be_a_kibibyte_of_utf_8(app, new_user):
    full, over = {"ab": "é" * 511}, {"abc": "é" * 511}
    table = Table(app, key=KEY, players=[{"name": "Ada", "metadata": full}, OPEN, OPEN])
    errors = [
        refusal(table.join, metadata=over),
        refusal(app.call, "QuickJoin", new_user(), name="Bo", metadata=over),
        refusal(Table, app, key=KEY, players=[OPEN, OPEN, BOT | {"metadata": over}]),
    ]
    assert [error.message.partition(" of keys")[0] for error in errors] == [
        *["metadata has 1025 bytes"] * 2,
        "players[2].metadata has 1025 bytes",
    ]
