"""One person has one seat, and nobody can spoil a listed table for the others."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from president.v1.game_pb2 import END_REASON_ABANDONED, GAME_STATUS_WAITING
from president_service import limits
from tests.service.people.persons import SLOW_BOTS, Person, names, rematch_of, table_of
from tests.support.api import error_of, refusal
from tests.support.identity import KEY
from tests.support.ranked import person
from tests.support.tables import BOT, OPEN, Table, request_id


def is_listed(table):
    return table.id in {game.game_id for game in table.api.call("ListOpenGames", page_size=200).games}


def is_crowding(error):
    return (error.reason, "half" in error.message) == ("NOT_ALLOWED", True)


def test_lobbies_with_nobody_in_them_are_not_listed(new_address):
    api = new_address()
    empty = [Table(api, players=[BOT, OPEN, OPEN], listed=True) for _ in range(5)]
    assert not any(map(is_listed, empty))
    empty[0].join()
    assert is_listed(empty[0])


@pytest.mark.parametrize("method", ["LeaveGame", "SeatBot"])
def test_a_listed_lobby_ends_when_its_last_person_goes(api, user, method):
    table = table_of(api, user(), user(), more=[OPEN, OPEN], listed=True)
    table.call("LeaveGame", 1)
    assert is_listed(table)
    table.call("LeaveGame", 2) if method == "LeaveGame" else table.call("SeatBot", KEY, player=2)
    assert (is_listed(table), table.view().end_reason) == (False, END_REASON_ABANDONED)


def test_a_keys_lobby_is_listed_with_nobody_in_it(api, user):
    table = Table(api, key=KEY, players=[OPEN] * 3, listed=True)
    assert is_listed(table)
    table.join(token=user().token)
    table.call("LeaveGame", 1)
    assert (is_listed(table), table.view(KEY).status) == (True, GAME_STATUS_WAITING)


@pytest.mark.parametrize(
    ("who", "most"),
    [("a user", limits.PERSON_STAYS), ("nobody known", limits.PERSON_STAYS), ("new guests", limits.ADDRESS_STAYS)],
)
def test_whoever_joins_and_leaves_without_end_is_refused_alone(api, new_address, user, who, most):
    table = table_of(api, ada := user(), more=[OPEN] * 3, listed=True)
    pest, token, stays = table.via(new_address()), user().token if who == "a user" else "", 0
    while not (error := error_of(pest.join, token=Person.guest(api).token if who == "new guests" else token)):
        pest.call("LeaveGame", 2)
        stays += 1
    assert table.via(new_address()).join().credential.player == 2
    assert pest.join(token=user().token).credential.player == 3
    assert (error.reason, stays) == ("TOO_MANY_SEAT_CHANGES", most)
    assert table.call("SeatBot", ada.token).game.turn.number


def test_a_player_who_uses_up_their_changes_leaves_the_host_theirs(api, user):
    table = table_of(api, ada := user(), user(), more=[OPEN, OPEN])
    for change in range(limits.SEAT_CHANGES):
        table.call("SetAutoplay", 2, enabled=change % 2 == 0)
    assert refusal(table.call, "SetAutoplay", 2, enabled=True).reason == "TOO_MANY_SEAT_CHANGES"
    assert table.call("SeatBot", ada.token, player=2).game.players[1].name == "Bot 2"


def test_a_key_cannot_seat_one_person_twice(api):
    ada = person("Ada")
    error = refusal(Table, api, key=KEY, players=[ada, OPEN, ada | {"name": "Twin"}])
    assert (error.reason, error.message.split()[0]) == ("MALFORMED_REQUEST", "players[2].external_id")
    for others in ([OPEN, OPEN], [BOT, BOT]):
        table = Table(api, key=KEY, players=[ada, *others], bot_delay=SLOW_BOTS)
        assert table.join(token=KEY, player=2, **ada | {"name": "Twin"}).credential == table.created.credentials[0]
        assert "Twin" not in names(table)


@pytest.mark.parametrize("others", [[OPEN] * 5, [BOT] * 5], ids=["in the lobby", "in play"])
def test_joins_that_race_on_two_replicas_give_a_person_one_seat(here, there, user, someone, others):
    table, bo = table_of(here.rpc, user(), more=others, allow_late_join=True), someone()
    tables = [table.via(replica.rpc) for replica in (here, there)] * 3
    with ThreadPoolExecutor(len(tables)) as pool:
        tokens = set(pool.map(lambda each: each.join("Bo", token=bo.token).credential.token, tables))
    seats = [player for player in table.view().players if "Bo" in (player.name, player.newcomer.name)]
    assert len(tokens) == len(seats) == 1


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
@pytest.mark.parametrize("as_guests", [False, True])
def test_one_address_gets_half_the_seats_of_a_listed_table_even_with_the_code(new_address, user, seats, as_guests):
    def token():
        return Person.guest(api).token if as_guests else ""

    api = new_address()
    table = Table(api, key=token(), players=[{"name": "Ada"}, *[OPEN] * (seats - 1)], listed=True)
    for _ in range(seats // 2 - 1):
        table.join(token=token())
    for code in ("", table.created.invite_code):
        assert is_crowding(refusal(table.join, token=token(), invite_code=code))
    assert refusal(table.join, token=table.host).reason == "NOT_ALLOWED"
    table.join(token=user().token)
    table.via(new_address()).join(token=token())


def test_a_signed_in_host_cannot_fill_their_table_by_leaving_out_their_credential(new_address, user):
    table = table_of(new_address(), user(), more=[OPEN] * 3, listed=True)
    table.join(), table.join()
    assert is_crowding(refusal(table.join))


def test_a_private_table_a_key_and_a_loopback_server_are_exempt(new_address, rpc):
    api = new_address()
    for table, token in (
        (Table(api, players=[OPEN] * 3), ""),
        (Table(api, key=KEY, players=[OPEN] * 3, listed=True), KEY),
        (Table(rpc, players=[OPEN] * 3, listed=True), ""),
    ):
        assert [table.join(token=token).credential.player for _ in range(3)] == [1, 2, 3]


def test_a_promised_seat_counts_and_so_does_one_that_was_left_in_play(new_address):
    api = new_address()
    ada = Person.guest(api)
    table = table_of(api, ada, more=[BOT] * 3, listed=True, allow_late_join=True)
    table.join(player=2)
    assert is_crowding(refusal(table.join, player=3))
    table.call("LeaveGame", ada.token)
    assert is_crowding(refusal(table.join, player=3))
    assert table.call("JoinGame", ada.token).game.you.player == 1
    table.call("LeaveGame", 2)
    table.join(player=3)


def test_coming_back_from_a_crowded_address_is_refused(new_address):
    home, away = new_address(), new_address()
    table, bo = table_of(home, Person.guest(home), more=[OPEN, BOT], listed=True), Person.guest(away)
    table.via(away).join(token=bo.token)
    table.call("LeaveGame", bo.token)
    assert is_crowding(refusal(table.call, "JoinGame", bo.token))
    assert table.via(away).call("JoinGame", bo.token).game.you.player == 2


def test_dropping_the_open_seats_cannot_leave_one_address_most_of_the_game(new_address, user):
    api = new_address()
    table = table_of(api, ada := Person.guest(api), Person.guest(api), user(), more=[OPEN], listed=True)
    assert is_crowding(refusal(table.call, "StartGame", ada.token))
    assert len(table.call("StartGame", ada.token, bot="BOT_LEVEL_RANDOM").game.players) == 4


def test_a_quick_match_seats_one_address_at_several_tables(new_address):
    api, request = new_address(), {"name": "Ada", "pool": request_id(), "game": {"players": [OPEN] * 4}}
    ids = [api.call("QuickJoin", token, **request).game.game_id for token in ("", Person.guest(api).token, "")]
    assert ids[0] == ids[1] != ids[2]
    assert new_address().call("QuickJoin", **request).game.game_id == ids[0]


def test_the_rule_holds_in_a_rematch_of_a_listed_game(new_address, user):
    api = new_address()
    table = table_of(api, ada := Person.guest(api), user(), more=[BOT], listed=True, allow_late_join=True)
    table.call("EndGame", ada.token)
    rematch = rematch_of(table, 1)
    code = rematch.view(ada.token).invite_code
    assert is_crowding(refusal(rematch.join, invite_code=code))
    rematch.call("StartGame", ada.token)
    assert is_crowding(refusal(rematch.join, invite_code=code))


def test_a_rematchs_invitation_is_no_way_past_the_rule(new_address, user):
    api = new_address()
    table = table_of(api, ada := user(), Person.guest(api), user(), more=[BOT], listed=True, allow_late_join=True)
    table.call("EndGame", ada.token)
    rematch = rematch_of(table, 1)
    code = rematch.call("StartGame", ada.token).game.invite_code
    for player in (3, 4):
        rematch.join(invite_code=code, player=player)
    assert is_crowding(refusal(table.call, "Rematch", 2))
