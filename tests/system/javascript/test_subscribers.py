"""Any number of readers of one session, and a session in a framework's state."""

from tests.support.ports import free_port
from tests.support.tables import play
from tests.system.javascript.node import view

# As Vue and Valtio do: methods and getters run with the proxy as `this`.
DEEP_PROXY = """function wrap(value) {
    if (typeof value !== "object" || !value || Object.isFrozen(value)) return value;
    return new Proxy(value, { get: (target, key, proxy) => wrap(Reflect.get(target, key, proxy)) });
}"""


def subscribe(js, name):
    js(f"void ({name} = [], stop_{name} = session.subscribe((state) => {name}.push(state)))")


def sequences(states):
    return [event["sequence"] for state in states for event in state["events"]]


def test_every_subscriber_and_the_loop_get_every_event(server, table, js):
    js.connect(server.http_port, "{ token }", token=table.tokens[1], gameId=table.id)
    js("""void (session = client.session(gameId, { afterSequence: 0 }),
        seen = [[], []], seen.forEach((states) => session.subscribe((state) => states.push(state))))""")
    js("until(() => session.game)")
    everything = list(range(1, table.finish().sequence + 1))
    js("until(() => session.connection === 'closed')")
    first, second = js("seen")
    assert (first, sequences(first)) == (second, everything)
    assert (first[-1]["connection"], first[-1]["game"]) == ("closed", view(table, 1))
    assert (sequences([js.next()]), js.next()) == (everything, None), "unread updates are merged, to bound memory"


def test_a_late_subscriber_is_told_at_once_and_leaving_keeps_the_session_open(server, table, js):
    js.open(server.http_port, table, 2, "{ afterSequence: 0 }")
    subscribe(js, "gone")
    js("stop_gone()")
    subscribe(js, "kept")
    now = {"game": view(table, 2), "events": [], "reset": False, "connection": "connected"}
    assert js("[gone, kept, kept[0].game === session.game]") == [[now], [now], True]
    table.move(1, play("3C"))
    js("until(() => kept.length > 1)")
    assert js("[gone.length, kept[1].game]") == [1, view(table, 2)]


def test_a_subscriber_learns_of_an_outage_and_of_the_error_that_ends_the_session(js):
    js.connect(free_port(), "{ patienceMs: 300 }")
    js("void (session = client.session('any'), seen = [], session.subscribe((state) => seen.push(state)))")
    js("until(() => session.error)")
    assert js("seen.map(({ connection, error }) => [connection, error?.name])") == [
        ["reconnecting", None],
        ["closed", "Unavailable"],
    ]


def test_a_listener_that_throws_is_reported_and_stops_nobody(server, table, js):
    js.open(server.http_port, table, 2)
    js("void (uncaught = [], process.on('uncaughtException', (error) => uncaught.push(error.message)))")
    js("void session.subscribe(() => { throw new Error('oops'); })")
    subscribe(js, "seen")
    table.move(1, play("3C"))
    js("until(() => uncaught.length === 2)")
    assert js("[seen.at(-1).game, session.connection]") == [view(table, 2), "connected"]


def test_a_second_reader_of_the_updates_is_refused_and_the_first_goes_on(server, table, js):
    js.open(server.http_port, table, 2)
    js("void (read = async () => { for await (const update of session.updates) last = update; }, first = read())")
    assert js("Promise.all([read(), session.updates.next()].map(outcome))") == ["TypeError"] * 2
    table.finish()
    assert js("(await first, last.game)") == view(table, 2)


def test_a_session_works_behind_a_proxy_and_unbound(server, table, js):
    js.open(server.http_port, table, 1)
    js(f"void (session = ({DEEP_PROXY})(session))")
    js("session.move({ turnNumber: 1, move })", move=play("3C"))
    assert js.next()["game"] == js("session.game") == view(table, 1)
    assert js("(({ subscribe }) => new Promise(subscribe))(session)")["game"] == view(table, 1)
    js("(session.close(), until(() => session.connection === 'closed'))")
