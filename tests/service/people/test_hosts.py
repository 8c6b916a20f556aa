"""Who runs a table once its host has gone, and when a host token ends."""

import time

import pytest

from president.v1.events_pb2 import SEAT_CHANGE_BECAME_HOST
from tests.service.people.persons import FLAGS, SLOW_BOTS, ban, forget, rematch_of, table_of
from tests.support.api import error_of, refusal
from tests.support.identity import KEY
from tests.support.processes import wait_until
from tests.support.ranked import person
from tests.support.replicas import Replica
from tests.support.tables import BOT, OPEN, Table, people, request_id

DEPARTURES = {
    "leaves": lambda table, host: table.call("LeaveGame", host.token),
    "is removed": lambda table, host: table.call("SeatBot", KEY, player=1),
    "removes themself": lambda table, host: table.call("SeatBot", table.host, player=1),
    "is banned": lambda table, host: ban(table.api, host),
    "is erased": lambda table, host: forget(table.api, host),
    "erases themself": lambda table, host: table.api.call("ForgetMe", host.token),
}
HOST_CALLS = {"SeatBot": {"player": 2}, "SetPaused": {}, "EndGame": {}, "IssueCredential": {"player": 1}}


def reasons_for(table, token):
    return {refusal(table.call, method, token, **fields).reason for method, fields in HOST_CALLS.items()}


def last_seat_change(table):
    return [event.seat_changed for event in table.events(KEY) if event.HasField("seat_changed")][-1]


@pytest.mark.parametrize("how", DEPARTURES)
def test_a_host_who_goes_loses_their_token_and_their_pause_is_lifted(api, there, someone, how):
    ada, bo = someone(), someone()
    table = table_of(api, ada, bo, more=[BOT])
    table.call("SetPaused", ada.token, paused=True)
    DEPARTURES[how](table, ada)
    table = table.via(there.rpc)
    assert reasons_for(table, table.host) == {"BAD_CREDENTIAL"}
    assert refusal(table.join, token=table.host, player=1).reason == "BAD_CREDENTIAL"
    assert reasons_for(table, ada.token) == {"NOT_ALLOWED"}
    assert not table.view(ada.token).invite_code
    game = table.view(bo.token)
    assert (game.paused, game.host, last_seat_change(table).host) == (False, 2, 2)
    assert game.invite_code == table.view(KEY).invite_code
    assert table.call("SetPaused", bo.token, paused=True).game.paused


def test_whoever_has_sat_longest_takes_over_and_a_bare_token_comes_last(api, user):
    ada, bo, cy = user(), user(), user()
    table = table_of(api, ada, more=[OPEN] * 4)
    for player, token in ((2, ""), (4, cy.token), (3, bo.token)):
        table.join(token=token, player=player)
    hosts = [table.call("LeaveGame", leaver.token).game.host for leaver in (ada, cy, bo)]
    assert hosts == [4, 3, 2]
    assert table.join(token=ada.token).game.host == 2


def test_the_new_host_gets_their_token_from_issue_credential_and_nobody_else_does(api, user):
    table = table_of(api, ada := user(), more=[OPEN] * 3)
    table.join(), table.join()
    assert table.call("IssueCredential", 1).host_token == table.host
    assert not table.call("IssueCredential", 2).host_token
    table.call("LeaveGame", ada.token)
    assert not table.call("IssueCredential", 3).host_token
    assert refusal(table.call, "StartGame", 2).reason == "NOT_ALLOWED"
    token = table.call("IssueCredential", 2).host_token
    game = table.call("SeatBot", token, player=4).game
    assert (game.host, table.call("StartGame", token).game.host) == (2, 1)


def test_with_nobody_left_the_next_to_sit_down_is_the_host(api, user):
    table = table_of(api, ada := user(), more=[OPEN, OPEN])
    assert table.call("LeaveGame", ada.token).game.host == 0
    assert refusal(table.call, "EndGame", table.host).reason == "BAD_CREDENTIAL"
    game = table.join(token=user().token, player=3).game
    assert (game.host, game.invite_code) == (3, table.created.invite_code)


@pytest.mark.parametrize("by_key", [False, True])
def test_revoking_the_hosts_credential_ends_the_host_token(api, user, by_key):
    table = table_of(api, ada := user(), user(), more=[BOT])
    issued = table.call("IssueCredential", KEY if by_key else ada.token, player=1, revoke_old=True)
    assert reasons_for(table, table.host) == {"BAD_CREDENTIAL"}
    for token, paused in ((issued.host_token, True), (ada.token, False)):
        assert table.call("SetPaused", token, paused=paused).game.host == 1


def test_repeating_the_creation_does_not_revive_the_host_token(api, user):
    ada, request = user(), {"players": [{"name": "Ada"}, OPEN, OPEN], "request_id": request_id()}
    table = Table(api, key=ada.token, **request)
    table.call("LeaveGame", ada.token)
    again = Table(api, key=ada.token, **request)
    assert (again.id, again.created.invite_code) == (table.id, "")
    assert refusal(again.call, "EndGame", again.host).reason == "BAD_CREDENTIAL"


@pytest.mark.parametrize("creator", [KEY, ""], ids=["a key", "nobody known"])
def test_the_token_of_a_creator_who_is_no_person_never_ends(api, creator):
    table = Table(
        api, key=creator, players=[person("Ada") if creator else {"name": "Ada"}, *people(2)], bot_delay=SLOW_BOTS
    )
    table.call("SetPaused", table.host, paused=True)
    assert not table.call("IssueCredential", 2, revoke_old=True).host_token
    table.call("LeaveGame", 1)
    game = table.view(table.host)
    assert (game.host, game.paused) == (0, True)
    assert table.call("EndGame", table.host).game.end_reason


@pytest.mark.parametrize("act", [ban, forget])
def test_a_creator_with_no_seat_is_the_host_until_they_are_banned_or_erased(api, user, act):
    ada, bo, cy = user(), user(), user()
    table = Table(api, key=ada.token, players=[OPEN] * 3)
    table.join(token=bo.token), table.join(token=cy.token)
    assert table.call("LeaveGame", bo.token).game.host == 0
    table.call("SeatBot", table.host)
    act(api, ada)
    changed = last_seat_change(table)
    assert (changed.change, changed.player, changed.host) == (SEAT_CHANGE_BECAME_HOST, 2, 2)
    assert reasons_for(table, table.host) == {"BAD_CREDENTIAL"}
    assert reasons_for(table, ada.token) == {"NOT_ALLOWED"}


def test_the_host_tokens_stream_ends_with_it_though_nobody_takes_over(here, user, listen):
    table = Table(here.rpc, key=(ada := user()).token, players=[BOT] * 3, bot_delay=SLOW_BOTS)
    table.call("SetPaused", ada.token, paused=True)
    stream = listen(here, table, table.host)
    ban(here.rpc, ada)
    # Sooner than a heartbeat, which would check the token anyway.
    assert wait_until(lambda: stream.error, timeout=10).reason == "BAD_CREDENTIAL"
    assert not table.view().paused


def test_an_erased_hosts_token_ends_in_a_finished_game_and_in_its_rematch(api, user):
    table = table_of(api, ada := user(), bo := user(), more=[BOT])
    table.call("EndGame", ada.token)
    rematch = rematch_of(table, 2)
    rematch.call("SetPaused", table.host, paused=True)
    forget(api, ada)
    for game in (table, rematch):
        assert (refusal(game.view, table.host).reason, game.view(bo.token).host) == ("BAD_CREDENTIAL", 2)


@pytest.mark.parametrize("is_seated", [True, False])
@pytest.mark.parametrize("kind", ["REMATCH_AT_ONCE", "REMATCH_BY_CONSENT"])
def test_a_host_who_is_banned_after_the_end_does_not_run_the_rematch(api, user, kind, is_seated):
    ada, bo, cy = user(), user(), user()
    table = Table(
        api,
        key=ada.token,
        players=[{"name": "Ada"} if is_seated else BOT, OPEN, OPEN],
        rematch=kind,
        bot_delay=SLOW_BOTS,
    )
    table.join(token=bo.token), table.join(token=cy.token)
    table.call("EndGame", ada.token)
    ban(api, ada)
    rematch = rematch_of(table, 2)
    assert refusal(rematch.call, "EndGame", ada.token).reason == "NOT_ALLOWED"
    assert refusal(rematch.call, "EndGame", table.host).reason == "BAD_CREDENTIAL"
    assert rematch.view(2).host == 2


def test_a_host_who_starts_a_rematch_without_accepting_it_is_told_of_success(api, user):
    for by_token in (False, True):
        table = table_of(api, ada := user(), user(), more=[BOT], rematch="REMATCH_BY_CONSENT")
        table.call("EndGame", ada.token)
        rematch = rematch_of(table, 2)
        assert rematch.call("StartGame", table.host if by_token else ada.token).game.host == 2


def test_a_revoked_token_stays_revoked_when_its_player_accepts_a_rematch_again(api):
    table = Table(api, players=people(3), rematch="REMATCH_BY_CONSENT")
    table.call("EndGame", table.host)
    rematch_of(table, 1)
    rematch = rematch_of(table, 2)
    renewed = rematch.call("IssueCredential", 2, revoke_old=True).credential.token
    rematch.call("LeaveGame", renewed)
    assert rematch_of(table, 2).view(2).you.player == 2
    for ended in (2, renewed):
        assert refusal(rematch.view, ended).reason == "BAD_CREDENTIAL"


def test_a_pause_lifts_once_its_host_has_been_offline_for_long(start, store, provider, user, listen):
    waits = {"host_check_ms": 100, "host_absence_ms": 1500}
    here, there = (start(Replica, "--redis-url", store.url, *FLAGS, *provider.flags, waits=waits) for _ in range(2))
    ada = user()
    attended, deserted = (table_of(here.rpc, ada, user(), more=[BOT]) for _ in range(2))
    without_seat = Table(here.rpc, key=ada.token, players=[BOT] * 3, bot_delay=SLOW_BOTS)
    stream = listen(there, attended, ada.token)
    listen(there, deserted, 2)
    began = time.monotonic()
    for table in (attended, without_seat, deserted):
        table.call("SetPaused", ada.token, paused=True)
    wait_until(lambda: not deserted.view().paused)
    assert time.monotonic() - began >= 1.5
    assert (attended.view().paused, deserted.view().host) == (True, 1)
    stream.close()
    wait_until(lambda: not attended.view().paused)
    assert without_seat.view().paused
    assert error_of(attended.call, "SetPaused", attended.host, paused=True) is None
