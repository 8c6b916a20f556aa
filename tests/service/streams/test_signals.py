"""Signals, and the server's time: what streams carry besides the game."""

import time
from contextlib import closing
from datetime import timedelta

import pytest

from president_service import limits
from tests.support.api import error_from_status, error_of, refusal
from tests.support.identity import KEY
from tests.support.listeners import TRANSPORTS, Listeners, flush
from tests.support.processes import wait_until
from tests.support.replicas import two_replicas
from tests.support.tables import BOT, OPEN, Table, people, request_id
from tests.support.wire import Transport


@pytest.fixture(scope="module")
def service(tmp_path_factory, provider):
    flags = (*provider.flags, "--api-key", KEY, "--public", "--heartbeat", "1s", "--log-level", "debug")
    with two_replicas(tmp_path_factory, *flags) as started:
        yield started


@pytest.fixture
def here(service):
    return service[1]


@pytest.fixture
def there(service):
    return service[2]


@pytest.fixture
def listen():
    with closing(Listeners()) as listeners:
        yield listeners


@pytest.fixture
def table(here):
    return Table(here.rpc, key=KEY, players=people(4), allow_spectators=True, allow_signals=True)


def refusals_on(stream):
    return [error_from_status(update.signal_status) for update in stream.updates if update.HasField("signal_status")]


def test_a_signal_from_any_transport_reaches_every_stream_as_text_and_is_kept_nowhere(service, table, listen):
    store, here, there = service
    text = '\n\nid: 99\ndata: <b>"x"</b> \x00\x1b[2J \u202e 🃏 {0} %s private-words'
    streams = [listen((here, there)[player % 2], table, player, each) for player, each in enumerate(TRANSPORTS, 1)]
    streams.append(listen(there, table, table.host))
    before = table.view(KEY), table.events(KEY)

    table.via(here.rest).call("SendSignal", 1, kind="rest", text=text)
    table.via(there.rpc).call("SendSignal", 2, kind="grpc", text=text)
    streams[2].send(signal={"player": 1, "kind": "play", "text": text})
    request = {"gameId": table.id, "kind": "connect", "text": text}
    Transport("connect", "json")(there.rest.http, "SendSignal", request, table.tokens[4])
    refusal(table.call, "SendSignal", 1, kind="long", text=text * 10)

    sent = [(player, kind, text) for player, kind in enumerate(("rest", "grpc", "play", "connect"), 1)]
    for each in streams:
        each.wait(lambda: sorted(each.signals) == sent)  # noqa: B023
    assert not refusals_on(streams[2])
    assert (table.view(KEY), table.events(KEY)) == before
    late = listen(here, table, table.host, after_sequence=0)
    flush(table, 1, late)
    assert len(late.signals) == 1
    assert "SendSignal" in here.output()
    assert "private-words" not in here.output() + there.output()
    written = b"".join(path.read_bytes() for path in store.folder.rglob("*.aof"))
    assert table.id.encode() in written
    assert b"private-words" not in written


def test_presence_and_signals_leave_an_sse_cursor_alone(here, table, listen):
    sequence = table.view().sequence
    stream = listen(here, table, 1, "sse", after_sequence=sequence)
    flush(table, 2, stream)
    assert not any("id" in frame for frame in stream.frames)

    last = table.take_hint().sequence
    stream.wait(lambda: stream.events)
    flush(table, 2, stream)
    assert [frame["id"].partition("-")[0] for frame in stream.frames if "id" in frame] == [str(last)]
    assert [event.sequence for event in stream.events] == list(range(sequence + 1, last + 1))


def test_only_a_player_may_send(here, listen, provider):
    players = [{"name": "Ada", "external_id": "ada"}, {"name": "Bo"}, OPEN]
    table = Table(here.rpc, key=KEY, players=players, allow_spectators=True, allow_signals=True)
    host = listen(here, table, table.host)
    for other in ("", KEY, table.host, table.watch_tokens[1], provider.token("eve")):
        assert refusal(table.call, "SendSignal", other, kind="wave").reason == "NOT_ALLOWED"
    table.call("LeaveGame", 2)
    assert refusal(table.call, "SendSignal", 2, kind="wave").reason == "BAD_CREDENTIAL"

    flush(table, provider.token("ada"), host)
    assert [(player, kind) for player, kind, _ in host.signals] == [(1, "mark")]


@pytest.mark.parametrize("listed", [False, True])
def test_only_players_and_the_host_hear_signals_unless_the_game_is_listed(here, there, listen, provider, listed):
    players = [{"name": "Ada"}, {"name": "Bo", "external_id": (bo := request_id())}, BOT, {"name": "Di"}]
    settings = {"allow_spectators": True, "allow_signals": True, "allow_late_join": True, "listed": listed}
    table = Table(here.rpc, key=KEY, players=players, bot_delay=timedelta(minutes=1), **settings)
    table.join()
    insiders = [listen(there, table, who) for who in (1, table.watch_tokens[1], table.host, KEY)]
    outsiders = [listen(there, table, "", transport) for transport in ("sse", "grpc", "connect")]
    outsiders += [listen(there, table, who) for who in (3, provider.token("eve"), provider.token(bo))]

    def await_event():
        """A stream sends what it has in order, so by then it has sent any earlier signal."""
        for each in outsiders:
            each.wait(lambda: each.events and each.events[-1].sequence == table.view().sequence)  # noqa: B023

    table.call("LeaveGame", 2)
    await_event()
    flush(table, 1, *insiders, *outsiders if listed else ())
    for paused in (True, False):
        table.call("SetPaused", KEY, paused=paused)
        await_event()
    assert [len(each.signals) for each in outsiders] == [listed] * len(outsiders)


@pytest.mark.parametrize("creator", ["key", "user", "anonymous"])
@pytest.mark.parametrize("asked", [None, True, False])
def test_signals_are_allowed_unless_a_key_made_the_game_or_it_says_otherwise(here, listen, provider, creator, asked):
    token = {"key": KEY, "user": provider.token("ada"), "anonymous": ""}[creator]
    table = Table(here.rpc, key=token, players=people(3), allow_signals=asked)
    is_allowed = creator != "key" if asked is None else asked
    error = error_of(table.call, "SendSignal", 2, kind="wave")
    assert (table.created.game.allow_signals, error is None) == (is_allowed, is_allowed)
    assert is_allowed or (error.reason == "NOT_ALLOWED" and "allow_signals" in error.message)
    listen(here, table, 2).sees(2)


def test_a_signal_over_its_limits_is_refused_and_a_play_stream_goes_on(here, table, listen):
    stream = listen(here, table, table.view().turn.player, "play")
    bad = [("kind", {}), ("kind", {"kind": "k" * 33}), ("text", {"kind": "chat", "text": "🃏" * 281})]
    errors = [refusal(table.via(here.rest).call, "SendSignal", 1, **signal) for _, signal in bad]
    assert [(error.reason, error.message.split()[0]) for error in errors] == [("MALFORMED_REQUEST", f) for f, _ in bad]

    for _, signal in bad:
        stream.send(signal=signal)
    stream.send(signal={"kind": "🃏" * 32, "text": "🃏" * 280})
    stream.wait(lambda: stream.signals)
    assert [signal[1:] for signal in stream.signals] == [("🃏" * 32, "🃏" * 280)]
    assert [error.message for error in refusals_on(stream)] == [error.message for error in errors]
    hint = table.call("SuggestMove", table.view().turn.player)
    stream.send(move={"turn_number": hint.turn_number, "move": hint.move})
    stream.wait(lambda: stream.events)


def test_a_seat_has_one_rate_on_all_replicas_and_transports(here, there, listen):
    def attempt():
        """False if this machine was too slow to send them all in one window."""
        table = Table(here.rpc, players=people(3))
        stream, began = listen(there, table, 1, "play"), time.monotonic()
        tables = [table.via(client) for client in (here.rpc, there.rest)]
        errors = [error_of(tables[n % 2].call, "SendSignal", 1, kind=str(n)) for n in range(limits.SIGNALS + 1)]
        stream.send(signal={"kind": "more"})
        stream.wait(lambda: refusals_on(stream) or (1, "more", "") in stream.signals)
        if time.monotonic() - began > limits.SIGNAL_WINDOW.total_seconds():
            return False
        assert errors[:-1] == [None] * limits.SIGNALS
        for error in (errors[-1], *refusals_on(stream)):
            assert error.reason == "RATE_LIMITED"
            assert 0 < error.retry_after <= limits.SIGNAL_WINDOW.total_seconds()
        flush(table, 2, stream)
        assert [kind for _, kind, _ in stream.signals] == [*map(str, range(limits.SIGNALS)), "mark"]
        return True

    wait_until(attempt)


def test_a_repeated_request_id_is_heard_once_but_silences_no_other_player(here, there, table, listen):
    streams, signal = [listen(here, table, 1), listen(there, table, 1)], {"kind": "wave", "request_id": request_id()}
    for replica, player in ((here, 1), (there, 1), (here, 1), (here, 2)):
        table.via(replica.rpc).call("SendSignal", player, **signal)
    for _ in range(2):
        table.call("SendSignal", 3, kind="wave")
    flush(table, 4, *streams)
    assert [[player for player, _, _ in each.signals] for each in streams] == [[1, 2, 3, 3, 4]] * 2


def test_the_servers_time_comes_with_get_game_each_first_view_and_heartbeats(here, table, listen):
    began = time.time()
    times = [table.via(client).call("GetGame").server_time for client in (here.rpc, here.rest)]
    plain = [listen(here, table, 1, each, include_signals=False, include_game=True) for each in TRANSPORTS]
    resumed = [listen(here, table, after_sequence=at, include_game=True) for at in (0, table.view().sequence)]
    for each in plain:
        each.wait(lambda: each.updates)  # noqa: B023
    table.take_hint()

    for each in plain + resumed:
        each.wait(lambda: sum(update.HasField("game") for update in each.updates) == 2)  # noqa: B023
        each.wait(lambda: any(update.heartbeat for update in each.updates))  # noqa: B023
        first, second = (update for update in each.updates if update.HasField("game"))
        assert not second.HasField("server_time")
        times += [first.server_time, *(update.server_time for update in each.updates if update.heartbeat)]
    assert all(began - 1 < each.ToMilliseconds() / 1000 < time.time() + 1 for each in times)


def test_the_servers_time_comes_with_a_first_view_that_is_not_the_first_message(here, listen, provider):
    table, ada = Table(here.rpc, players=[OPEN] * 3), provider.token("ada")
    stream = listen(here, table, ada, after_sequence=table.view().sequence)
    table.join(token=ada)
    stream.sees(1)
    assert [update.HasField("server_time") for update in stream.updates if update.HasField("game")] == [True]
