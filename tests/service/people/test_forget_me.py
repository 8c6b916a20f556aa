"""ForgetMe erases its caller, but voids no loss and escapes no report or ban."""

import pytest

from president.v1.game_pb2 import DEPARTURE_REMOVED
from president.v1.platform_service_pb2 import FEED_ENTRY_KIND_GAME_ENDED, FEED_ENTRY_KIND_PLAYER_FORGOTTEN
from tests.service.people.persons import FLAGS, SLOW_BOTS, Person, ban, forget, names, notices, rematch_of, table_of
from tests.service.people.traces import Subject, outside_the_feed, stored
from tests.support.api import refusal
from tests.support.identity import KEY
from tests.support.ranked import entries, feed, match, person
from tests.support.replicas import Replica
from tests.support.stores import Node
from tests.support.tables import BOT, OPEN, Table


def in_feed(table, someone):
    return [someone.id in str(entry) for entry in entries(table, include_notices=True)]


def own_notices(api, someone):
    told = (each for each in feed(api, include_notices=True) if each.kind == FEED_ENTRY_KIND_PLAYER_FORGOTTEN)
    return [each for each in told if each.external_id == someone.id]


def keys_game(api, someone):
    return match(
        api, players=[person("Ada"), person("Bo"), {"name": "Cy", "external_id": someone.id}], bot_delay=SLOW_BOTS
    )


def test_it_erases_its_caller_from_peoples_games_and_their_entries_and_tells_the_platform(api, there, someone):
    ada, bo = someone(), someone()
    playing, ended = (table_of(api, ada, bo, more=[BOT]) for _ in range(2))
    ended.call("EndGame", ada.token)
    there.rest.call("ForgetMe", bo.token)
    assert (names(playing)[1], names(ended)[1]) == ("Bot 2", "Former player")
    for table in (playing, ended):
        assert "P2" not in str(table.events(KEY))
        assert (any(in_feed(table, bo)), all(in_feed(table, ada))) == (False, True)
        assert refusal(table.view, 2).reason == "BAD_CREDENTIAL"
    assert not api.call("ListMyGames", bo.token).games
    (notice,) = own_notices(api, bo)
    assert (bool(notice.id), notice.HasField("time"), notice.game_id) == (True, True, "")


def test_a_keys_game_keeps_the_id_in_the_feed_up_to_its_result(api, someone):
    cy = someone()
    playing, ended = keys_game(api, cy), keys_game(api, cy)
    ended.call("EndGame", KEY)
    rematch = rematch_of(ended, 1)
    for _ in range(2):
        api.call("ForgetMe", cy.token)
    for table in (playing, ended, rematch):
        assert cy.id not in str(
            [table.view(KEY), table.events(KEY), table.call("ExportGame", KEY, include_external_ids=True)]
        )
        if table is not ended:
            table.call("EndGame", KEY)
            assert entries(table)[-1].players[2].departure == DEPARTURE_REMOVED
        result = entries(table)[-1]
        assert (result.kind, result.players[2].external_id) == (FEED_ENTRY_KIND_GAME_ENDED, cy.id)
    assert not api.call("ListGames", KEY, external_id=cy.id).games


def test_a_queues_game_keeps_it_too_but_an_apps_own_pool_does_not(start, tmp_path):
    (queues := tmp_path / "queues.toml").write_text("[ranked]\nplayers = 4\n")
    api = start(Replica, *FLAGS, "--queues", queues).rpc
    guests = {"queue": Person.guest(api), "pool": Person.guest(api)}
    for field, guest in guests.items():
        game_id = api.call("QuickJoin", guest.token, name="Ada", **{field: "ranked"}).game.game_id
        api.call("StartGame", KEY, game_id=game_id, bot="BOT_LEVEL_RANDOM")
        api.call("ForgetMe", guest.token)
    results = [entry for entry in feed(api) if entry.kind == FEED_ENTRY_KIND_GAME_ENDED]
    assert [entry.players[0].external_id for entry in results] == [guests["queue"].id, ""]


def test_reports_by_and_of_the_person_keep_their_id(api, someone):
    table = table_of(api, ada := someone(), bo := someone(), more=[BOT])
    table.call("ReportPlayer", 1, player=2)
    for each in (ada, bo):
        api.call("ForgetMe", each.token)
    (notice,) = notices(table, "PLAYER_REPORTED")
    assert (notice.external_id, notice.report.external_id) == (bo.id, ada.id)


def test_in_a_keys_game_a_person_can_be_reported_after_they_erased_themself(api, user):
    table = keys_game(api, cy := user())
    api.call("ForgetMe", cy.token)
    table.call("ReportPlayer", 1, player=3)
    assert [notice.external_id for notice in notices(table, "PLAYER_REPORTED")] == [cy.id]


def test_forget_player_then_hides_all_that_was_kept(api, user):
    table = keys_game(api, cy := user())
    table.call("ReportPlayer", 1, player=3), table.call("ReportPlayer", 3, player=1)
    api.call("ForgetMe", cy.token)
    forget(api, cy)
    table.call("EndGame", KEY)
    assert cy.id not in str(feed(api, include_notices=True))
    assert len(notices(table, "PLAYER_REPORTED")) == 2


@pytest.mark.parametrize("by_key", [False, True])
def test_erasure_lifts_no_ban(api, user, by_key):
    ban(api, ada := user())
    forget(api, ada) if by_key else api.call("ForgetMe", ada.token)
    assert refusal(table_of, api, ada, more=[BOT, BOT]).reason == "BANNED"


@pytest.mark.parametrize("was_removed", [True, False])
def test_it_lifts_no_removal_but_bars_nobody_else(api, user, was_removed):
    table = Table(api, key=KEY, players=[OPEN] * 4, listed=True)
    table.join(token=(ada := user()).token)
    if was_removed:
        table.call("SeatBot", KEY, player=1)
    api.call("ForgetMe", ada.token)
    if was_removed:
        assert "removed" in refusal(table.join, token=ada.token, invite_code="").message
    assert table.join(token=(user() if was_removed else ada).token, invite_code="").credential.player == 2


def test_a_person_who_has_never_played_is_forgotten_and_may_play_afterwards(api, someone):
    api.call("ForgetMe", (ada := someone()).token)
    table = table_of(api, ada, more=[OPEN, OPEN])
    assert in_feed(table, ada) == [True]


def test_outside_the_feed_redis_has_nothing_of_the_person_once_their_game_has_ended(start, provider):
    store, subject = start(Node, "--rdbcompression", "no"), Subject()
    api = start(Replica, "--redis-url", store.url, *FLAGS, *provider.flags).rpc
    table = Table(api, key=KEY, players=[subject.seat | subject.described, BOT, BOT], bot_delay=SLOW_BOTS)
    api.call("ForgetMe", provider.token(subject.id))
    assert subject.found_in(stored([store], outside_the_feed)) == {subject.id}
    table.call("EndGame", KEY)
    assert not subject.found_in(stored([store], outside_the_feed))
