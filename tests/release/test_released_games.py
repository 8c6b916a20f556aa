"""Tallies, records and erasure work for games that the release played, in whole or in part."""

import subprocess
from contextlib import closing
from itertools import cycle

import pytest
from google.protobuf.json_format import MessageToJson

from president.v1.game_pb2 import DEPARTURE_LEFT, GAME_STATUS_FINISHED
from tests.service.erasure.traces import Subject, answers, outside_the_feed, stored
from tests.support.api import Grpc, Rest
from tests.support.identity import KEY
from tests.support.processes import PRESIDENT
from tests.support.ranked import entries, person
from tests.support.tables import AT_ONCE, OPEN, Table


@pytest.fixture(scope="module")
def apis(servers):
    with closing(Grpc(servers["released"])) as old, closing(Grpc(servers["current"])) as new:
        yield old, new


def game(api, *players):
    return Table(api, key=KEY, players=[person("Ada"), person("Bo"), *players], deal_count=1, deal_pause=AT_ONCE)


def test_moves_and_departures_are_counted_whichever_replica_took_them(apis):
    old, new = apis
    table = game(old, OPEN, person("Cy"))
    table.call("StartGame", KEY)
    for api in (old, new, old, old, new, old):
        table.tokens[3] = table.created.credentials[2].token
        table.via(api).take_hint()
    table.call("LeaveGame", 3)
    table = table.via(new)
    table.call("SetPaused", KEY, paused=True)
    table.call("EndGame", KEY)

    record = table.call("ExportGame", KEY, include_unfinished_deal=True).record
    movers = [record.holders[move.holder - 1] for move in record.unfinished_deal.moves]
    players = entries(table)[-1].players
    assert [each.moves for each in players] == [sum(mover.player == n for mover in movers) for n in (1, 2, 3)]
    assert sum(each.moves - each.automatic_moves for each in players) == 6
    assert [each.departure for each in players] == [0, 0, DEPARTURE_LEFT]
    assert (table.view(1).allow_hints, table.view(1).allow_autoplay) == (True, True)


def test_a_person_is_erased_from_the_releases_games(apis, redis):
    (old, new), subject = apis, Subject()
    playing, left, ended = (game(old, subject.seat) for _ in range(3))
    left.call("LeaveGame", 3)
    ended.finish()
    lobbies = [game(creator, OPEN, OPEN) for creator in (old, new, old, new)]
    for lobby, later in zip(lobbies, (None, None, new, new), strict=True):
        lobby.via(old).join(token=KEY, **subject.seat)
        lobby.via(old).call("LeaveGame", 3)
        if later:
            lobby.via(later).call("SeatBot", KEY)
    tables = [playing, left, ended, *lobbies]
    assert subject.found_in(answers(new, lobbies[:1])) == {subject.name, subject.id}

    new.call("ForgetPlayer", KEY, external_id=subject.id)

    assert not subject.found_in(answers(new, tables) + stored([redis], outside_the_feed))
    for table, api in zip(tables, cycle(apis)):
        if table in lobbies:
            table.call("StartGame", KEY, bot="BOT_LEVEL_RANDOM")
        del table.tokens[3]
        assert table.via(api).finish().status == GAME_STATUS_FINISHED
        assert replayed(MessageToJson(table.via(new).call("ExportGame", KEY)))
    assert not subject.found_in(stored([redis], outside_the_feed))


def test_a_record_that_the_release_exports_replays(apis, servers):
    table = game(apis[0], person("Cy"))
    table.finish()
    with closing(Rest(servers["released"])) as rest:
        assert replayed(rest.http.get(f"/v1/games/{table.id}:export", headers={"authorization": f"Bearer {KEY}"}).text)


def replayed(record):
    result = subprocess.run([PRESIDENT, "replay", "-"], input=record, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stderr
    return "The record follows the rules: 1 of 1" in result.stdout
