"""Ways to dodge a loss, through the API. `tests/service/game/test_forfeits.py` has the rules' corners."""

from datetime import timedelta

import pytest

from president.v1 import game_pb2 as pb
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED
from president_client import move_from
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import LONG, RANKED, feed
from tests.support.tables import AT_ONCE, SHORT_HANDS, Table, people, request_id, script

# Seat 1 leads, and its cards win whoever plays them.
HANDS = ("3C AC AD", "4C 8C", "5C 9C", "6C 10C", "7C JC")
SECOND = timedelta(seconds=1)


def match(api, count, **settings):
    ids = [request_id() for _ in range(count)]
    players = [{"name": "P", "external_id": each} for each in ids]
    usual = {"rules": {"hand_size": 5}, "forfeit_after": 1, "turn_timeout": LONG, "end_when_abandoned": True}
    table = Table(api, *HANDS[:count], key=KEY, players=players, deal_pause=AT_ONCE, **RANKED | usual | settings)
    table.ids = ids
    return table


def ending(api, game_id):
    (entry,) = (each for each in feed(api) if each.game_id == game_id and each.kind == FEED_ENTRY_KIND_GAME_ENDED)
    return entry


def result(table, absent):
    while (game := table.view(KEY)).HasField("turn"):
        if (player := game.turn.player) not in absent:
            table.move(player, move_from(table.view(player).you.choices[0]), game.turn.number)
    return ending(table.api, table.id)


DODGES = {
    "leaving": lambda table, _: table.call("LeaveGame", 1),
    "erasing oneself": lambda table, users: table.api.call("ForgetMe", users.token(table.ids[0])),
    "a ban": lambda table, _: table.api.call("SetBanned", KEY, external_id=table.ids[0], banned=True),
    "removal": lambda table, _: table.call("SeatBot", KEY, player=1),
}


@pytest.mark.parametrize("count", [2, 3, 4, 5])
@pytest.mark.parametrize("dodge", DODGES)
def test_the_feed_names_a_dodger_and_places_them_last(ranked, provider, dodge, count):
    table = match(ranked, count)
    DODGES[dodge](table, provider)
    entry = result(table, absent=[1])
    assert [player.external_id for player in entry.players] == table.ids
    assert [player.forfeited for player in entry.players] == [True] + [False] * (count - 1)
    assert entry.players[0].place == count > max(player.place for player in entry.players[1:])
    assert entry.end_reason == (pb.END_REASON_FORFEIT if count == 2 else pb.END_REASON_COMPLETED)
    assert table.call("ExportGame", KEY).record.holders[0].forfeited


@pytest.mark.parametrize("count", [3, 4, 5])
def test_leaving_with_an_accomplice_voids_nothing(ranked, count):
    table = match(ranked, count)
    table.call("LeaveGame", 1)
    table.call("LeaveGame", 2)
    assert [player.place for player in result(table, absent=[1, 2]).players[:2]] == [count, count - 1]


def test_a_staller_forfeits_with_or_without_autoplay_and_cannot_come_back(ranked, provider):
    tables = [match(ranked, 2, turn_timeout=SECOND, allow_autoplay=allowed) for allowed in (False, True)]
    for table in tables:
        wait_until(lambda table=table: table.view(KEY).end_reason == pb.END_REASON_FORFEIT)
        assert [(each.forfeited, each.place) for each in ending(ranked, table.id).players] == [(True, 2), (False, 1)]
        assert refusal(table.call, "JoinGame", provider.token(table.ids[0])).reason == "NOT_ALLOWED"


def test_the_loser_of_a_queues_game_cannot_void_it_or_take_their_id_out_of_its_result(ranked, provider):
    ids = [request_id(), request_id()]
    loser, winner = tokens = [provider.token(each) for each in ids]
    (game_id,) = {ranked.call("QuickJoin", token, name="P", queue="duel").game.game_id for token in tokens}
    for method in ("EndGame", "SetPaused", "SeatBot"):
        assert refusal(ranked.call, method, loser, game_id=game_id).reason == "NOT_ALLOWED"
    for _ in range(2):
        ranked.call("ForgetMe", loser)
    ranked.call("LeaveGame", winner, game_id=game_id)
    entry = ending(ranked, game_id)
    assert (entry.queue, entry.end_reason) == ("duel", pb.END_REASON_FORFEIT)
    assert {player.external_id: player.place for player in entry.players} == dict(zip(ids, (2, 1), strict=True))


def test_with_no_custom_games_a_player_cannot_script_their_hand_to_get_a_hint(ranked, new_user):
    request = {"players": people(3), "scripted_deals": [script(*SHORT_HANDS)]}
    assert "no custom games" in refusal(ranked.call, "CreateGame", new_user(), **request).message


def test_held_tables_have_no_clock_until_they_are_started_together(ranked):
    tables = [match(ranked, 3, hold=True) for _ in range(2)]
    for table in tables:
        view = table.view(1)
        assert (view.status, view.HasField("turn"), list(view.you.hand)) == (pb.GAME_STATUS_WAITING, False, [])
    for table in tables:
        game = table.call("StartGame", KEY).game
        assert game.turn.deadline.ToDatetime() == game.update_time.ToDatetime() + LONG
        assert table.view(1).you.hand == HANDS[0].split()


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"forfeit_after": -1}, "forfeit_after"),
        ({"away_turn_timeout": SECOND, "turn_timeout": None}, "away_turn_timeout needs a turn_timeout"),
        ({"away_turn_timeout": -SECOND}, "away_turn_timeout"),
    ],
)
def test_bad_ranked_settings_are_refused_by_name(ranked, settings, problem):
    error = refusal(match, ranked, 3, **settings)
    assert (error.reason, problem in error.message.replace("`", "")) == ("MALFORMED_REQUEST", True)
