"""Taking a bot's seat in play, and coming back to one's own."""

from datetime import timedelta

import pytest

from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.tables import BOT, OPEN, SHORT_HANDS, Table, play, request_id, script

SLOW_BOTS = {"bot_delay": timedelta(minutes=1), "deal_pause": timedelta(0)}


@pytest.fixture
def users(new_user):
    return [new_user() for _ in range(4)]


def late_table(app, users, *hands, **settings):
    """The first user is its host, in seat 1, and the second is in seat 2. Seat 3 is a bot."""
    settings = {"allow_late_join": True, "scripted_deals": [script(*hands or SHORT_HANDS)]} | SLOW_BOTS | settings
    table = Table(app, key=users[0], players=[{"name": "Ada"}, OPEN, BOT], **settings)
    table.join("Bo", token=users[1])
    return table


def test_a_late_joiner_takes_the_bots_cards_and_its_turn(app, users):
    table = late_table(app, users)
    table.move(1, play("3C")), table.move(2, play("4C"))
    game = table.join("Cy", token=users[2]).game
    assert (game.you.player, list(game.you.hand), game.players[2].name) == (3, ["5C", "10H", "QD"], "Cy")
    assert table.move(users[2], play("5C")).turn.player == 1
    assert refusal(table.join).reason == "GAME_FULL"


def test_it_needs_the_setting_and_the_code_but_a_key_need_only_name_the_seat(app, users):
    assert refusal(late_table(app, users).join, token=users[2], invite_code="").reason == "NOT_ALLOWED"
    table = late_table(app, users, allow_late_join=False)
    assert refusal(table.join, token=users[2], player=3).reason == refusal(table.join, token=KEY).reason == "GAME_FULL"
    assert table.join(token=KEY, player=3).game.you.hand


def test_an_open_seat_comes_before_a_bots_unless_that_is_named(app, users):
    table = Table(app, key=KEY, players=[BOT, OPEN, OPEN], allow_late_join=True)
    assert [table.join().credential.player, table.join(player=1).credential.player] == [2, 1]


def test_no_token_of_the_game_joins_it_in_play(app, users):
    table = late_table(app, users)
    for token in (table.host, 1, table.watch_tokens[1]):
        assert refusal(table.join, token=token).reason == "NOT_ALLOWED"


def test_a_listed_game_in_play_takes_only_users(app, users):
    table = late_table(app, users, listed=True, scripted_deals=[])
    assert refusal(table.join).reason == "NOT_ALLOWED"
    assert table.join(token=users[2], invite_code="").credential.player == 3


def test_the_result_stays_with_whoever_began_in_the_seat(app, provider, users):
    began, came = request_id(), request_id()
    users[1], users[2] = provider.token(began), provider.token(came)
    table = late_table(app, users, allow_spectators=False)
    table.call("LeaveGame", users[1])
    table.join("Cy", token=users[2], player=2)
    assert table.view(KEY).players[1].external_id == began
    assert refusal(table.view, users[1]).reason == "NOT_ALLOWED"
    assert [len(app.call("ListMyGames", user).games) for user in users[1:3]] == [0, 1]
    table.call("EndGame", KEY)
    rematch = table.call("Rematch", users[2]).game
    assert app.call("GetGame", KEY, game_id=rematch.game_id).game.players[1].external_id == came


def test_a_user_who_left_comes_back_with_no_code_while_a_bot_has_the_seat(app, users):
    table = late_table(app, users, allow_late_join=False)
    old_token = table.tokens[2]
    table.call("LeaveGame", users[1])
    table.call("SeatBot", users[0], player=2, bot="BOT_LEVEL_RANDOM")
    game = table.call("JoinGame", users[1]).game
    assert (game.you.player, game.players[1].name, list(game.you.hand)) == (2, "Bo", ["4C", "8H", "JD"])
    assert refusal(table.view, old_token).reason == "BAD_CREDENTIAL"
    table.call("LeaveGame", users[1])
    table.join(token=KEY, player=2)
    assert refusal(table.call, "JoinGame", users[1]).reason == "NOT_ALLOWED"


def test_a_late_joiner_gets_a_leavers_seat_last(app, users):
    table = late_table(app, users)
    table.call("LeaveGame", users[1])
    assert [table.join(token=user).credential.player for user in users[2:]] == [3, 2]


def test_a_user_gets_a_second_hand_only_in_the_next_deal(app, users):
    table = late_table(app, users, "3C", "4C", "5C")
    table.call("LeaveGame", users[1])
    assert "another hand" in refusal(table.join, token=users[1], player=3).message
    table.join(token=users[2], player=2)
    assert "another hand" in refusal(table.join, token=users[1]).message
    table.move(1, play("3C")), table.move(2, play("4C"))
    assert table.join(token=users[1]).game.deal_number == 2


def test_only_a_key_fills_a_removed_persons_seat_in_that_deal(app, users):
    for joiner in (KEY, users[2]):
        table = late_table(app, users, "3C", "4C", "5C")
        table.join(token=KEY, player=3)
        table.call("SeatBot", users[0], player=3)
        code = table.call("SeatBot", users[0], player=3, bot="BOT_LEVEL_RANDOM").game.invite_code
        assert "was removed" in refusal(table.join, token=users[2], invite_code=code).message
        if joiner != KEY:
            table.move(1, play("3C")), table.move(2, play("4C"))
        assert table.join(token=joiner, invite_code=code, player=3).credential.player == 3


@pytest.mark.parametrize("players", [[OPEN, BOT, BOT], [OPEN] * 3], ids=["in play", "in the lobby"])
def test_a_removed_user_stays_out_until_a_key_seats_them(app, provider, users, players):
    bo = provider.token(user := request_id())
    table = Table(app, key=users[0], players=players, listed=True, allow_late_join=True, **SLOW_BOTS)
    table.join(token=bo, request_id=(once := request_id()))
    code = table.call("SeatBot", users[0], player=1).game.invite_code
    assert "removed" in refusal(table.join, token=bo, invite_code=code).message
    assert refusal(table.join, token=bo, request_id=once).reason == "BAD_CREDENTIAL"
    table.join(token=KEY, player=2, external_id=user)
    assert table.call("JoinGame", bo).credential.player == 2
