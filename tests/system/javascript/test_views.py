"""A session's view, which is built from events, against the server's."""

from contextlib import closing
from itertools import chain

from tests.support.api import Grpc
from tests.support.lockstep import Lockstep, as_json
from tests.support.proxy import Proxy
from tests.support.tables import SHORT_HANDS, Table, play
from tests.system.javascript.node import kinds, view

FETCHES = "requests.filter((request) => request.endsWith('/events')).length"


def test_the_view_equals_the_servers_through_cut_connections_and_a_restart(start_server, js):
    def move(move, turn):
        js("session.move({ turnNumber, move })", turnNumber=turn, move=as_json(move))

    server = start_server()
    with closing(Grpc(server)) as rpc, Proxy(server.http_port) as proxy:
        game = Lockstep(rpc, proxy)
        first = js.open(proxy.port, game.table, 1, "{ afterSequence: 0 }")
        game.follow(chain([first], iter(js.next, None)), move)
        game.play_through_a_restart(server)
    assert js("connections") == ["connected", *["reconnecting", "connected"] * 3, "closed"]
    assert js(FETCHES) <= 4, "once for each connection: all other views were built from events"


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


def test_the_opening_deal_of_a_game_and_of_its_rematch_can_be_animated(server, rest, js):
    table = Table(rest, *SHORT_HANDS)
    steps = "events.map((event) => (shown = applyEvent(shown, event))).find((game) => game.dealNumber).you"
    events = js.open(server.http_port, table, 2, "{ afterSequence: 0 }")["events"]
    assert js(f"((shown) => {steps})()", events=events)["hand"] == ["4C", "8H", "JD"]
    table.finish()
    update = js("next(await session.rematch())")
    assert js(f"((shown) => {steps})()", events=update["events"])["hand"] == update["game"]["you"]["hand"]


def test_an_update_never_changes(server, table, js):
    first = js.open(server.http_port, table, 1)
    js("void (kept = session.game)")
    assert js("outcome((async () => kept.you.hand.reverse())())") == "TypeError"
    table.move(1, play("3C"))
    assert js.next()["game"] == view(table, 1)
    assert js("kept") == first["game"]
