"""Tables that need no host, through the API. `tests/service/game` has the details."""

from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from tests.support.api import refusal
from tests.support.processes import wait_until
from tests.support.tables import AT_ONCE, BOT, OPEN, SHORT_HANDS, Table, people, play


def test_a_lobby_starts_itself_with_heuristic_bots_or_ends_if_it_is_empty(api):
    soon = timedelta(milliseconds=50)
    seated, empty = (Table(api, players=[first, OPEN, OPEN], start_after=soon) for first in (*people(1), OPEN))
    game = seated.created.game
    assert game.start_time.ToDatetime() - game.create_time.ToDatetime() == soon
    wait_until(lambda: seated.view().status == pb.GAME_STATUS_PLAYING)
    assert [player.bot for player in seated.view().players] == [0, pb.BOT_LEVEL_HEURISTIC, pb.BOT_LEVEL_HEURISTIC]
    assert wait_until(lambda: empty.view().end_reason) == pb.END_REASON_ABANDONED


def test_the_server_passes_for_those_with_no_play(api):
    table = Table(api, "3C 2S", "4C 8H", "5C 10H", auto_pass=True, rules={"two_clears": False})
    for player, card in ((1, "3C"), (2, "4C"), (3, "10H")):
        table.move(player, play(card))
    table.move(1, play("2S"))
    wait_until(lambda: sum(event.passed.automatic for event in table.events()) == 2)
    assert not any(player.away for player in table.view().players)


def test_a_rematch_by_consent_keeps_its_seats_for_the_players(api):
    table = Table(api, *SHORT_HANDS, rematch="REMATCH_BY_CONSENT")
    table.call("EndGame", table.host)
    first = table.call("Rematch", 3)
    assert (first.game.seats_reserved, first.game.status, first.game.you.player) == (True, pb.GAME_STATUS_WAITING, 3)
    assert table.call("Rematch", 3) == first
    assert refusal(api.call, "JoinGame", table.host, game_id=first.game.game_id, name="Eve").reason == "GAME_FULL"
    assert table.call("Rematch", 1).game.game_id == first.game.game_id
    started = api.call("StartGame", table.host, game_id=first.game.game_id, bot="BOT_LEVEL_RANDOM").game
    assert [player.name for player in started.players] == ["P1", "Bot 2", "P3"]
    assert [player.name for player in table.call("Rematch", 2).game.players] == ["P1", "P2", "P3"]
    assert table.call("Rematch", 1).game.you.hand


def test_a_page_of_events_has_the_view_once_it_is_up_to_date(api):
    table = Table(api, *SHORT_HANDS)
    assert table.call("ListEvents", 1, include_game=True).game == table.view(1)
    assert not table.call("ListEvents", 1, include_game=True, page_size=1).HasField("game")
    assert not table.call("ListEvents", 1).HasField("game")


@pytest.mark.parametrize(
    "setting",
    [{"start_after": timedelta(days=2)}, {"start_after": -timedelta(seconds=1)}, {"fill_with": 9}, {"rematch": 9}],
)
def test_a_bad_setting_is_named(rpc, setting):
    error = refusal(Table, rpc, players=[OPEN, BOT, BOT], **{"start_after": AT_ONCE} | setting)
    assert (error.reason, error.message.split()[0]) == ("MALFORMED_REQUEST", *setting)
