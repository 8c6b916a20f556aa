"""A session's view, which is built from events, against the server's."""

from contextlib import ExitStack, closing
from functools import partial
from itertools import chain

import pytest

from president_engine import PRESETS
from tests.support.api import Grpc
from tests.support.lockstep import Lockstep, as_json, play_through_a_restart
from tests.support.proxy import Proxy
from tests.support.tables import OPEN, SHORT_HANDS, Table, people, play
from tests.system.javascript.node import Node, kinds, view

FETCHES = "requests.filter((request) => request.endsWith('/events')).length"


def test_the_view_equals_the_servers_through_cut_connections_and_a_restart(start_server):
    def move(js, move, turn):
        js("session.move({ turnNumber, move })", turnNumber=turn, move=as_json(move))

    server, games = start_server(), {}
    with ExitStack() as stack:
        rpc = stack.enter_context(closing(Grpc(server)))
        for preset in PRESETS:
            js, proxy = stack.enter_context(closing(Node())), stack.enter_context(Proxy(server.http_port))
            game = games[js] = Lockstep(rpc, proxy, preset)
            first = js.open(proxy.port, game.table, 1, "{ afterSequence: 0 }")
            game.follow(chain([first], iter(js.next, None)), partial(move, js))
        play_through_a_restart(server, games.values())

        for js in games:
            assert js("connections") == ["connected", *["reconnecting", "connected"] * 3, "closed"]
            assert js(FETCHES) <= 4, "once for each connection: all other views were built from events"


@pytest.mark.parametrize("viewer", ["player", "host", "spectator"])
def test_the_view_follows_a_lobby_a_pause_and_an_early_end(server, rest, js, viewer):
    table = Table(rest, players=[OPEN, *people(2), OPEN, OPEN], turn_timeout={"seconds": 600})
    token = {"player": 3, "host": table.host, "spectator": ""}[viewer]
    assert js.open(server.http_port, table, token)["game"] == view(table, token)
    for change in (
        lambda: table.join(player=5, metadata={"avatar": "fox"}),
        lambda: table.call("LeaveGame", 5),
        lambda: table.join(player=4),
        lambda: table.join(player=5),
        lambda: table.call("StartGame", table.host),
        lambda: table.call("SetPaused", table.host, paused=True),
        lambda: table.call("SeatBot", table.host, player=4),
        lambda: table.call("EndGame", table.host),
    ):
        change()
        assert js.next()["game"] == view(table, token)
    assert (js.next(), js(FETCHES)) == (None, 0)


def test_the_view_follows_the_clock_through_a_pause(server, rest, js):
    table = Table(rest, *SHORT_HANDS, turn_timeout={"seconds": 600})
    js.open(server.http_port, table, 1)
    for paused in True, False:
        table.call("SetPaused", table.host, paused=paused)
        game = js.next()["game"]
        assert (game, "deadline" in game["turn"]) == (view(table, 1), not paused)


@pytest.mark.parametrize(
    ("rules", "kind"),
    [({"jack_reverses": True}, "rankOrderReversed"), ({"follow_rank": "FOLLOW_RANK_EQUAL_SKIPS"}, "turnSkipped")],
)
def test_the_view_follows_the_rarest_events(server, rest, js, rules, kind):
    table, seen = Table(rest, "3C JC", "4C JD", "5C 6C", "7C 8C", rules=rules), []
    js.open(server.http_port, table, 3)
    for player, card in (1, "JC"), (2, "JD" if kind == "turnSkipped" else "4C"):
        table.move(player, play(card))
        update = js.next()
        assert update["game"] == view(table, 3)
        seen += kinds(update)
    assert (kind in seen, js(FETCHES)) == (True, 0)


def test_an_unknown_event_is_reported_and_the_game_is_fetched(server, table, js):
    js.open(server.http_port, table, 2)
    js("void (tap = (frame) => frame.replace('cardsPlayed', 'cardsJuggled'))")
    table.move(1, play("3C"))
    update = js.next()
    assert (update["game"], kinds(update), js(FETCHES)) == (view(table, 2), ["cardsPlayed", "turnStarted"], 1)


def test_a_fetch_that_goes_past_the_socket_repeats_no_event(server, table, js):
    js.open(server.http_port, table, 3)
    # The first frame is held back until the second has come, and then has an unknown event.
    js("void (held = [], tap = (frame) => held.push(frame) === 2 && held[0].replace('cardsPlayed', 'cardsJuggled'))")
    table.move(1, play("3C"))
    table.move(2, play("4C"))
    assert kinds(js.next()) == ["cardsPlayed", "turnStarted"] * 2
    js("""void (tap = (frame) =>
        JSON.stringify({ events: [held[1], frame].flatMap((each) => JSON.parse(each).events) }))""")
    table.move(3, play("5C"))
    update = js.next()
    assert (update["game"], kinds(update), js(FETCHES)) == (view(table, 3), ["cardsPlayed", "turnStarted"], 1)


def test_events_can_be_shown_one_at_a_time(server, rest, js):
    table = Table(rest, "3C 2S 9D", "4C 8H", "5C 10H", rules={"two_clears": True})
    before = js.open(server.http_port, table, 1)["game"]
    table.move(1, play("3C"))
    table.move(2, play("4C"))
    table.move(3, play("5C"))
    table.move(1, play("2S"))
    updates = [js.next() for _ in range(4)]
    events = [event for update in updates for event in update["events"]]

    views = js("events.map((event) => (game = applyEvent(game, event)))", game=before, events=events)

    assert [len(each["table"]) for each in views[-3:]] == [4, 0, 0]
    assert views[-1] == view(table, 1)
    assert js("applyEvent(game, events[1])", game=before) is None, "it is not the next event"
    assert js("applyEvent(game, { sequence: game.sequence + 1, cardsJuggled: {} })") is None
    rematch = js("applyEvent(game, { sequence: game.sequence + 1, rematchCreated: { nextGameId: 'NEXT' } })")
    assert rematch == before | {"sequence": before["sequence"] + 1, "nextGameId": "NEXT"}


def test_an_update_never_changes(server, table, js):
    first = js.open(server.http_port, table, 1)
    js("void (kept = session.game)")
    assert js("outcome((async () => kept.you.hand.reverse())())") == "TypeError"
    table.move(1, play("3C"))
    assert js.next()["game"] == view(table, 1)
    assert js("kept") == first["game"]
