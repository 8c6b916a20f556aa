"""Taking a bot's seat at the next deal, and coming back to one's own at once."""

from datetime import timedelta

import pytest

from president.v1 import events_pb2, game_pb2
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, Table, play, request_id, script

SLOW_BOTS = {"bot_delay": timedelta(minutes=1), "deal_pause": timedelta(0)}
DEALS = [script("3C", "4C", "5C"), script("3D 7H", "4D 8H", "5D 9H")]


@pytest.fixture
def users(new_user):
    return [new_user() for _ in range(4)]


def late_table(app, users, **settings):
    """The first user is its host, in seat 1, and the second is in seat 2. Seat 3 is a bot."""
    settings = {"allow_late_join": True, "scripted_deals": DEALS} | SLOW_BOTS | settings
    table = Table(app, key=users[0], players=[{"name": "Ada"}, OPEN, BOT], **settings)
    table.join("Bo", token=users[1])
    return table


def end_first_deal(table):
    table.move(1, play("3C")), table.move(2, play("4C"))


def hands_in(events):
    return [list(event.deal_started.hand) for event in events if event.HasField("deal_started")]


def last_seat_change(table):
    return [event.seat_changed for event in table.events(KEY) if event.HasField("seat_changed")][-1]


@pytest.mark.parametrize("who", ["user", "guest", "nobody known", "the host token"])
def test_a_newcomer_watches_and_takes_the_bots_seat_at_the_next_deal(app, users, who):
    table = late_table(app, users, allow_spectators=False)
    token = {"user": users[2], "guest": app.call("CreateGuest").token, "the host token": table.host}.get(who, "")
    joined = table.join("Cy", token=token, metadata={"avatar": "owl"})
    assert (joined.credential.player, joined.game.HasField("you")) == (3, False)
    seat = table.view(1).players[2]
    assert (seat.kind, seat.newcomer.name) == (game_pb2.PLAYER_KIND_BOT, "Cy")
    assert seat.newcomer.metadata == {"avatar": "owl"}
    assert last_seat_change(table).newcomer == seat.newcomer
    for own in (3, joined.credential.watch_token):
        assert (table.view(own).HasField("you"), hands_in(table.events(own))) == (False, [[]])
    assert "next deal" in refusal(table.call, "SuggestMove", 3).message

    end_first_deal(table)
    game = table.view(3)
    assert (game.players[2].name, game.players[2].HasField("newcomer"), game.you.hand) == ("Cy", False, ["5D", "9H"])
    assert hands_in(table.events(3)) == [[], ["5D", "9H"]]


def test_a_newcomers_stream_gets_a_view_with_their_first_hand(app, app_rest, users):
    for api in (app, app_rest):
        table = late_table(api, users)
        table.join()
        with table.watch(3) as updates:
            assert not next(updates).game.HasField("you")
            end_first_deal(table)
            assert next(each.game for each in updates if each.game.deal_number == 2).you.hand == ["5D", "9H"]


def test_joining_each_bots_seat_and_leaving_shows_no_card(app, users):
    settings = {"scripted_deals": [script("3C", "4C", "5C", "6C")], "allow_late_join": True} | SLOW_BOTS
    table = Table(app, key=users[0], players=[{"name": "Ada"}, BOT, BOT, BOT], **settings)
    for player in (2, 3, 4):
        for token in ("", users[1], table.host):
            seen = [table.join(token=token, player=player), table.view(player), table.events(player)]
            seen += [table.call("IssueCredential", player), table.call("ExportGame", table.host)]
            assert not any(f'"{card}"' in str(seen) for card in ("4C", "5C", "6C"))
            assert refusal(table.call, "IssueCredential", table.host, player=player).reason == "NOT_A_PERSON"
            assert not table.call("LeaveGame", player).game.HasField("you")


def test_a_seat_is_promised_once_and_not_in_the_last_deal(app, users):
    table = late_table(app, users)
    first = table.join(token=users[2])
    assert table.join(token=users[2]).credential == first.credential
    assert [refusal(table.join, player=seat).reason for seat in (0, 3)] == ["GAME_FULL", "SEAT_TAKEN"]
    error = refusal(late_table(app, users, scripted_deals=DEALS[:1], deal_count=1).join)
    assert (error.reason, "last" in error.message) == ("GAME_FULL", True)


def test_the_host_can_refuse_a_newcomer(app, users):
    table = late_table(app, users)
    table.join("Cy", token=users[2])
    game = table.call("SeatBot", users[0], player=3, expected_name="Cy").game
    assert (game.players[2].name, game.players[2].HasField("newcomer")) == ("Bot 3", False)
    assert last_seat_change(table).change == events_pb2.SEAT_CHANGE_PROMISE_ENDED
    assert refusal(table.view, 3).reason == refusal(table.join).reason == "BAD_CREDENTIAL"
    assert "removed" in refusal(table.join, token=users[2], invite_code=game.invite_code).message
    end_first_deal(table)
    assert table.view(1).players[2].kind == game_pb2.PLAYER_KIND_BOT


def test_it_needs_the_setting_and_the_code_but_a_key_need_only_name_the_seat(app, users):
    assert refusal(late_table(app, users).join, token=users[2], invite_code="").reason == "NOT_ALLOWED"
    table = late_table(app, users, allow_late_join=False)
    assert refusal(table.join, token=users[2], player=3).reason == refusal(table.join, token=KEY).reason == "GAME_FULL"
    assert table.join(token=KEY, player=3).game.you.hand == ["5C"]
    assert hands_in(table.events(3)) == [[]]


def test_an_open_seat_comes_before_a_bots_unless_that_is_named(app, users):
    table = Table(app, key=KEY, players=[BOT, OPEN, OPEN], allow_late_join=True)
    assert [table.join().credential.player, table.join(player=1).credential.player] == [2, 1]


def test_a_seats_token_gets_no_second_seat(app, users):
    table = late_table(app, users)
    before = table.view(KEY)
    assert table.join(token=1, player=3).credential == table.created.credentials[0]
    assert refusal(table.join, token=table.watch_tokens[1]).reason == "NOT_ALLOWED"
    assert table.view(KEY) == before


def test_a_listed_game_in_play_takes_only_users(app, users):
    table = late_table(app, users, listed=True, scripted_deals=[])
    assert refusal(table.join).reason == "NOT_ALLOWED"
    assert table.join(token=users[2], invite_code="").credential.player == 3


def test_the_result_stays_with_whoever_began_in_the_seat(app, provider, users):
    began, came = request_id(), request_id()
    users[1], users[2] = provider.token(began), provider.token(came)
    table = late_table(app, users, allow_spectators=False)
    table.call("LeaveGame", users[1])
    table.join("Cy", token=KEY, player=2, external_id=came)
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
    assert (game.you.player, game.players[1].name, game.you.hand) == (2, "Bo", ["4C"])
    assert hands_in(table.events(users[1])) == [["4C"]]
    assert refusal(table.view, old_token).reason == "BAD_CREDENTIAL"
    table.call("LeaveGame", users[1])
    table.join(token=KEY, player=2)
    assert refusal(table.call, "JoinGame", users[1]).reason == "NOT_ALLOWED"


@pytest.mark.parametrize("others", [[BOT, BOT], [OPEN, OPEN]], ids=["in play", "in the lobby"])
def test_one_who_comes_back_has_their_name_and_metadata_unless_they_send_new_ones(app, users, others):
    table = Table(app, key=KEY, players=[OPEN, *others], **SLOW_BOTS)
    table.join("Bo", token=users[1], metadata={"avatar": "fox"})
    for sent, kept in (
        ({}, ("Bo", "fox")),
        ({"name": "Bob"}, ("Bob", "fox")),
        ({"metadata": {"avatar": "owl"}}, ("Bob", "owl")),
    ):
        table.call("LeaveGame", users[1])
        seat = table.join(token=users[1], **{"name": ""} | sent).game.players[0]
        assert (seat.name, seat.metadata["avatar"]) == kept


def test_coming_back_ends_a_promise_of_the_seat(app, users):
    table = late_table(app, users)
    table.call("LeaveGame", users[1])
    newcomer = table.join(player=2).credential.token
    game = table.call("JoinGame", users[1]).game
    assert (game.you.hand, game.players[1].HasField("newcomer")) == (["4C"], False)
    assert refusal(table.view, newcomer).reason == "BAD_CREDENTIAL"


def test_a_late_joiner_gets_a_leavers_seat_last(app, users):
    table = late_table(app, users)
    table.call("LeaveGame", users[1])
    assert [table.join(token=user).credential.player for user in users[2:]] == [3, 2]


@pytest.mark.parametrize("by_key", [False, True])
def test_a_user_gets_a_second_hand_only_in_the_next_deal(app, provider, users, by_key):
    users[1] = provider.token(bo := request_id())
    table = late_table(app, users)
    table.call("LeaveGame", users[1])
    table.join(token=KEY, player=2)
    joined = table.join(player=3, **{"token": KEY, "external_id": bo} if by_key else {"token": users[1]})
    assert not joined.game.HasField("you")
    end_first_deal(table)
    assert hands_in(table.events(users[1])) == [[], ["5D", "9H"]]


def test_one_who_has_held_another_hand_cannot_take_their_first_seat_back_in_that_deal(app, users):
    settings = {"scripted_deals": DEALS, "allow_late_join": True, "deal_pause": timedelta(0)}
    table = Table(app, key=KEY, players=[{"name": "Ada"}, OPEN, BOT], rules={"exchange_count": 0}, **settings)
    table.join(token=users[1])
    table.call("LeaveGame", users[1])
    table.join(token=users[1], player=3)
    table.move(1, play("3C"))
    wait_until(lambda: table.view(users[1]).you.player == 3)
    table.call("LeaveGame", users[1])
    assert not table.join(token=users[1], player=2).game.HasField("you")


def test_a_removed_persons_seat_goes_to_a_newcomer_only_at_the_next_deal(app, users):
    table = late_table(app, users)
    table.join(token=KEY, player=3)
    code = table.call("SeatBot", users[0], player=3).game.invite_code
    assert not table.join(token=users[2], invite_code=code).game.HasField("you")
    end_first_deal(table)
    assert table.view(users[2]).you.hand == ["5D", "9H"]


@pytest.mark.parametrize("others", [[BOT, BOT], [OPEN, OPEN]], ids=["in play", "in the lobby"])
def test_a_removed_user_stays_out_until_a_key_seats_them(app, provider, users, others):
    bo, players = provider.token(user := request_id()), [OPEN, *others, {"name": "Ada"}]
    table = Table(app, key=users[0], players=players, listed=True, allow_late_join=True, **SLOW_BOTS)
    table.join(token=bo, request_id=(once := request_id()))
    code = table.call("SeatBot", users[0], player=1).game.invite_code
    assert "removed" in refusal(table.join, token=bo, invite_code=code).message
    assert refusal(table.join, token=bo, request_id=once).reason == "BAD_CREDENTIAL"
    table.join(token=KEY, player=2, external_id=user)
    assert table.call("JoinGame", bo).credential.player == 2
