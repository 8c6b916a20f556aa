"""The host opens a lobby's seat again, and a person learns why they have lost theirs."""

from datetime import timedelta

import pytest

from president.v1 import game_pb2
from president.v1 import game_service_pb2 as pb
from tests.support.api import refusal
from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, Table, people


@pytest.fixture
def guest(rest):
    return rest.call("CreateGuest").token


def losses(rest, guest):
    lost = rest.call("ListMyGames", guest, include_lost_seats=True).lost_seats
    return [(each.game_id, each.player, each.cause) for each in lost]


def test_the_host_opens_the_seats_of_a_person_and_a_bot(rest, guest):
    table = Table(rest, players=[{"name": "Ada"}, OPEN, BOT, OPEN])
    table.join("Eve", guest)
    assert (
        refusal(table.call, "SeatBot", table.host, player=2, leave_open=True, expected_name="Bo").reason == "SEAT_TAKEN"
    )
    for player in (2, 3, 3):
        game = table.call("SeatBot", table.host, player=player, leave_open=True).game
    assert [each.kind for each in game.players[1:]] == [game_pb2.PLAYER_KIND_OPEN] * 3
    assert refusal(table.join, "Eve", guest, invite_code=game.invite_code).reason == "NOT_ALLOWED"
    assert table.join("Bo", invite_code=game.invite_code).credential.player == 2


def test_only_a_named_seat_of_a_plain_lobby_opens(rest):
    table = Table(rest, players=people(3), rematch="REMATCH_BY_CONSENT")
    for fields in ({}, {"player": 2} | BOT):
        assert refusal(table.call, "SeatBot", table.host, leave_open=True, **fields).reason == "MALFORMED_REQUEST"
    assert refusal(table.call, "SeatBot", table.host, player=2, leave_open=True).reason == "GAME_ALREADY_STARTED"
    table.call("EndGame", table.host)
    rematch = table.call("Rematch", 2).game.game_id
    assert refusal(rest.call, "SeatBot", table.host, game_id=rematch, player=2, leave_open=True).reason == "NOT_ALLOWED"


def test_a_person_is_told_that_they_left_or_were_removed_until_they_are_back(rest, guest):
    table = Table(rest, players=[{"name": "Ada"}, OPEN, OPEN], allow_spectators=False)
    table.join("Eve", guest)
    table.call("LeaveGame", guest)
    assert losses(rest, guest) == [(table.id, 2, pb.SEAT_LOSS_LEFT)]
    table.join("Eve", guest)
    assert losses(rest, guest) == []
    table.call("SeatBot", table.host, player=2)
    assert losses(rest, guest) == [(table.id, 2, pb.SEAT_LOSS_REMOVED)]
    assert rest.call("ListMyGames", guest).lost_seats == []
    assert losses(rest, rest.call("CreateGuest").token) == []


def test_a_person_is_told_of_a_ban(rest, guest):
    table = Table(rest, players=[{"name": "Ada"}, OPEN, OPEN])
    table.join("Eve", guest)
    rest.call("SetBanned", external_id=table.view().players[1].external_id, banned=True)
    assert losses(rest, guest) == [(table.id, 2, pb.SEAT_LOSS_BANNED)]


def test_a_person_is_told_of_missed_turns(rest, guest):
    table = Table(rest, players=[OPEN, BOT, BOT], forfeit_after=1, turn_timeout=timedelta(seconds=1))
    table.join("Eve", guest)
    assert wait_until(lambda: losses(rest, guest)) == [(table.id, 1, pb.SEAT_LOSS_MISSED_TURNS)]
