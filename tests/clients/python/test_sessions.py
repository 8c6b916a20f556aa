"""The SDK's sessions, sync and async, against a real server."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest

from president.v1.game_pb2 import GAME_STATUS_FINISHED, GAME_STATUS_PLAYING
from president_client import Conflict, NotAllowed, _session
from tests.clients.manual import RELEASED, blocks
from tests.support.api import Grpc, Rest
from tests.support.lockstep import Lockstep, as_json
from tests.support.processes import wait_until
from tests.support.proxy import Proxy
from tests.support.stores import losing_writes
from tests.support.tables import SHORT_HANDS, Table, play

pytestmark = pytest.mark.long

PLAYERS = [code for page in ("docs/sdks.md", RELEASED) for code in blocks(page, "python") if "current_jwt" not in code]


def test_the_view_equals_the_servers_through_cut_connections_and_a_restart(start_server, session_of):
    server = start_server()
    with closing(Grpc(server)) as rpc, Proxy(server.grpc_port) as proxy:
        game = Lockstep(rpc, proxy)
        with session_of(proxy.address, game.table, 1, after_sequence=0) as session:
            updates = ({"game": as_json(each.game), "events": list(map(as_json, each.events))} for each in session)
            game.follow(updates, session.move)
            game.play_through_a_restart(server)


def test_two_loops_over_one_session_each_get_every_event(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS)
    with Proxy(server.grpc_port) as proxy, session_of(proxy.address, table, 3) as session:
        loops = iter(session), iter(session)
        start, _ = [next(loop).game.sequence for loop in loops]
        table.move(1, play("3C"))
        assert [list(next(loop).events) for loop in loops] == [table.events(3, start)] * 2


def test_an_unknown_event_is_reported_and_the_game_is_fetched(server, rest, session_of, monkeypatch):
    monkeypatch.setattr("president_client._view._apply", lambda *_: False)
    table = Table(rest, *SHORT_HANDS)
    with session_of(server.grpc_address, table, 2) as session:
        updates = iter(session)
        next(updates)
        table.move(1, play("3C"))
        update = next(updates)
    assert update.game == table.view(2)
    assert update.events[0].HasField("cards_played")


@pytest.mark.parametrize("while_connected", [True, False])
def test_lost_moves_bring_a_reset(start_server, redis_server, session_of, while_connected):
    server = start_server("--redis-url", redis_server.url, "--heartbeat", "200ms")
    table = Table(Rest(server), *SHORT_HANDS)
    with Proxy(server.grpc_port) as proxy, session_of(proxy.address, table, 2) as session:
        updates = iter(session)
        before = next(updates).game
        with losing_writes(redis_server):
            table.move(1, play("3C"))
            assert next(updates).game.table
            if not while_connected:
                proxy.cut()
        update = next(updates)
        assert (update.reset, update.game) == (True, before)
        table.move(1, play("7H"))
        assert next(updates).game == table.view(2)


@pytest.mark.parametrize("new_moves", [1, 2])
def test_a_log_that_regrew_while_the_client_was_away_brings_a_reset(start_server, redis_server, session_of, new_moves):
    server = start_server("--redis-url", redis_server.url)
    table = Table(Rest(server), *SHORT_HANDS)
    with Proxy(server.grpc_port) as proxy, session_of(proxy.address, table, 2) as session:
        updates = iter(session)
        next(updates)
        with losing_writes(redis_server):
            table.move(1, play("3C"))
            assert next(updates).game.table
            proxy.silence()
        for player, card in [(1, "7H"), (2, "8H")][:new_moves]:
            table.move(player, play(card))
        proxy.cut()
        update = next(updates)
        assert (update.reset, update.game, list(update.events)) == (True, table.view(2), [])


def test_a_silent_connection_is_replaced(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS)
    with Proxy(server.grpc_port) as proxy, session_of(proxy.address, table, 2, timeout=1) as session:
        updates = iter(session)
        next(updates)
        proxy.silence()
        table.move(1, play("3C"))
        assert next(updates).events[0].HasField("cards_played")


def test_a_stream_with_no_heartbeat_is_reopened(start_server, session_of):
    server, retries = start_server("--heartbeat", "1h"), []
    table = Table(Rest(server), *SHORT_HANDS)
    with session_of(server.grpc_address, table, 2, silence=0.2, on_retry=lambda _, n: retries.append(n)) as session:
        first, second = islice(session, 2)
    assert (first, retries) == (second, [1])


def test_a_removed_player_is_told(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS)
    with session_of(server.grpc_address, table, 2) as session:
        updates = iter(session)
        next(updates)
        table.call("SeatBot", table.host, player=2)
        with pytest.raises(NotAllowed):
            list(updates)


@pytest.mark.parametrize("player", [2, 0], ids=["player", "spectator"])
def test_a_rematch_is_followed(server, rest, session_of, player):
    table = Table(rest, *SHORT_HANDS)
    table.finish()
    with session_of(server.grpc_address, table, player) as session, ThreadPoolExecutor() as pool:
        asked = pool.submit(lambda: time.sleep(0.2) or table.call("Rematch", 1))
        game = next(iter(session.follow_rematch())).game
    assert (game.game_id, game.you.player) == (asked.result().game.game_id, player)


def test_a_rematch_is_awaited_on_a_stream_and_can_be_declined(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS, rematch="REMATCH_BY_CONSENT")
    with Proxy(server.grpc_port) as proxy, session_of(proxy.address, table, 2) as session, ThreadPoolExecutor() as pool:
        with pytest.raises(Conflict, match="GAME_NOT_OVER"):
            session.decline_rematch()
        table.finish()

        def ask_once_it_waits():
            wait_until(lambda: b"WatchGame" in b"".join(proxy.requests), timeout=10)
            time.sleep(0.1)
            return table.call("Rematch", 1).game.game_id

        asked = pool.submit(ask_once_it_waits)
        assert session.wait_for_rematch() == asked.result()
        assert b"ListEvents" not in b"".join(proxy.requests)
        session.decline_rematch()
    assert table.call("Rematch", 3).game.status == GAME_STATUS_PLAYING


def test_a_session_that_stays_after_the_end_sees_the_offer(server, rest, session_of):
    table = Table(rest, *SHORT_HANDS)
    table.finish()
    with session_of(server.grpc_address, table, 2, after_sequence=0, stay_after_end=True) as session:
        updates = iter(session)
        assert next(updates).game.status == GAME_STATUS_FINISHED
        offered = table.call("Rematch", 1).game.game_id
        assert next(updates).game.next_game_id == offered
        assert next(iter(session.rematch())).events[0].HasField("game_created")


def test_the_servers_time_is_known_from_the_first_update(server, rest, session_of, monkeypatch):
    table = Table(rest, *SHORT_HANDS)
    wrong_clock = type("Clock", (), {"time": lambda: 0, "monotonic": time.monotonic})
    monkeypatch.setattr(_session, "time", wrong_clock)
    with session_of(server.grpc_address, table, 2) as session:
        updates = iter(session)
        created = next(updates).game.create_time.ToDatetime(UTC)
        assert created - timedelta(milliseconds=1) <= session.server_time() <= datetime.now(UTC)
        table.move(1, play("3C"))
        moved = next(updates).events[-1].time.ToDatetime(UTC)
        assert moved - timedelta(milliseconds=1) <= session.server_time() <= datetime.now(UTC)


@pytest.mark.parametrize("code", dict.fromkeys(PLAYERS), ids=lambda code: "async" if "await" in code else "sync")
def test_the_player_of_the_manual_and_of_the_release_survives_a_restart(start_server, code):
    server = start_server()
    assert len([line for line in code.splitlines() if line]) <= 16
    with Proxy(server.grpc_port) as proxy:
        proxy.requests_to_hang.add(b"MakeMove")
        code = code.replace("localhost:50051", proxy.address).replace("deal_count=1", "deal_count=1, bot_delay={}")
        with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as player:
            try:
                wait_until(lambda: not proxy.requests_to_hang)
                server.kill()
                server.start()
                output, complaints = player.communicate(timeout=120)
            finally:
                player.kill()
    assert (player.returncode, b"trying again" in complaints) == (0, True), complaints
    (game,) = Rest(server).call("ListGames").games
    assert game.status == GAME_STATUS_FINISHED
    assert output.decode().split() == [str(player.points) for player in game.players]
