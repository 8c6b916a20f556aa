"""A session's moves: each takes effect once, and its caller learns the truth about it."""

import pytest

from tests.support.processes import wait_until
from tests.support.tables import BOT, PASS, SHORT_HANDS, Table, people, play, script
from tests.system.javascript.node import view

MOVE = "outcome(session.move({ turnNumber, move }))"


def plays(table):
    return [list(event.cards_played.play.cards) for event in table.events() if event.HasField("cards_played")]


def test_a_move_goes_up_the_socket_and_a_refusal_leaves_it_open(server, table, js):
    js.open(server.http_port, table, 1)
    assert js(MOVE, turnNumber=1, move=play("AS")) == "Conflict CARD_NOT_HELD"
    assert js(MOVE, move=play("3C")) == "ok"
    assert js("session.game") == view(table, 1)
    assert js("[requests, retries, connections]") == [[], [], ["connected"]]


@pytest.mark.parametrize(
    ("preset", "deals", "action"),
    [
        ("president", [script("3C", "4C 5C", "6C 7C"), script("KC 9D 9S 3H", "3C 5C", "6C 7C")], "MOVE_ACTION_GIVE"),
        ("presidentin_koira", [script("3C 4C 5C", "AC AD AH", "7D 8D 9D", stock="3D")], "MOVE_ACTION_DRAW"),
    ],
)
def test_no_kind_of_move_needs_a_repeat_over_rest(server, rest, js, preset, deals, action):
    table = Table(rest, preset=preset, players=[*people(1), BOT, BOT], scripted_deals=deals, deal_count=len(deals))
    js.open(server.http_port, table, 1)
    js("""(async () => {
        for (let game = session.game; game; game = (await next(session))?.game) {
            const [choice] = game.you.choices;
            if (!choice || frames.at(-1).move?.turnNumber >= game.turn.number) continue;
            await session.move({ turnNumber: game.turn.number, move: moveFrom(choice) });
        }
    })()""")
    assert js("[session.game.status, requests]") == ["GAME_STATUS_FINISHED", []]
    assert action in js("frames.map((frame) => frame.move?.move.action)")


def test_a_repeat_succeeds_and_another_move_for_that_turn_is_stale(server, table, js):
    js.open(server.http_port, table, 1)
    assert [js(MOVE, turnNumber=1, move=play(card)) for card in ("3C", "3C", "7H")] == [
        "ok",
        "ok",
        "Conflict STALE_TURN",
    ]
    assert plays(table) == [["3C"]]


def test_a_move_may_spell_its_cards_as_people_do(server, table, js):
    js.open(server.http_port, table, 1)
    assert js(MOVE, turnNumber=1, move=play("♣3")) == "ok"
    assert plays(table) == [["3C"]]


def test_a_move_that_cannot_be_parsed_fails_alone(server, table, js):
    js.open(server.http_port, table, 1)
    assert js(MOVE, turnNumber=1, move={"action": "JUGGLE"}) == "InvalidRequest MALFORMED_REQUEST"
    assert js(MOVE, move=play("3C")) == "ok"
    assert js("next(session, (update) => update.events.length)")["game"] == view(table, 1)


@pytest.mark.parametrize("ends_game", [False, True])
def test_a_move_whose_answer_is_lost_takes_effect_once(proxy, rest, js, ends_game):
    table = Table(rest, *(("3C", "4C", "5C") if ends_game else SHORT_HANDS))
    table.move(1, play("3C"))
    js.open(proxy.port, table, 2)
    js("void (tap = (frame) => connections.includes('reconnecting') && frame)")
    js(f"void (moved = {MOVE})", turnNumber=2, move=play("4C"))
    wait_until(lambda: len(plays(table)) == 2)
    proxy.replies_to_lose[b":move"] = 1
    proxy.cut()
    assert js("moved") == "ok"
    assert proxy.lost_replies
    assert (plays(table), bool(table.view().end_reason)) == ([["3C"], ["4C"]], ends_game)
    assert js("next(session, (update) => update.events.length)")["game"] == view(table, 2)


def test_a_move_on_a_dead_socket_goes_over_rest_and_the_socket_is_replaced(proxy, table, js):
    js.open(proxy.port, table, 1, "{ timeoutMs: 500 }")
    proxy.silence()
    assert js(MOVE, turnNumber=1, move=play("3C")) == "ok"
    assert js("next(session, (update) => update.events.length)")["game"] == view(table, 1)
    assert plays(table) == [["3C"]]


@pytest.mark.parametrize(
    ("rival", "outcome"),
    [("automatic", "Conflict STALE_TURN"), ("another move", "Conflict STALE_TURN"), ("the same move", "ok")],
)
def test_the_events_of_a_rivals_move_are_not_taken_for_an_answer(server, rest, js, rival, outcome):
    table = Table(rest, "3C KH 9D", "4C 8H", "5C 10H")
    table.move(1, play("KH" if rival == "automatic" else "3C"))
    js.open(server.http_port, table, 2)
    js("void (held = [], tap = (frame) => void held.push(JSON.parse(frame)))")
    if rival == "automatic":
        table.call("SetAutoplay", 2, enabled=True)
    else:
        table.move(2, PASS if rival == "the same move" else play("4C"))
    js("until(() => held.some(({ events }) => events.at(-1)?.turnStarted))")

    # The rival's events arrive just after the move has gone, in place of its own answer.
    js("void (tap = () => JSON.stringify({ events: held.flatMap((message) => message.events) }))")
    assert js(MOVE, turnNumber=2, move=PASS) == outcome
    assert js("frames.at(-1).move") == {"turnNumber": 2, "move": PASS}


def test_a_watcher_cannot_move(server, table, js):
    js.open(server.http_port, table, table.watch_tokens[1])
    assert js(MOVE, turnNumber=1, move=play("3C")) == "NotAllowed NOT_ALLOWED"
    assert js("session.connection") == "connected"


def test_a_selection_fits_with_all_required_cards_and_enough_of_the_pool(js):
    choice = {"required": ["JK"], "pool": ["9D", "9D", "9S"], "pick": 2, "positionCount": 0}
    fitting = ["9D JK 9D", "JK 9S 9D"]
    selections = [*fitting, "JK 9S 9S", "JK 9D", "JK 9D 9D 9S", "9D 9D 9S", "JK JK 9D"]
    fit = js("selections.filter((cards) => fits(choice, cards.split(' ')))", choice=choice, selections=selections)
    assert fit == fitting
    assert js("[moveFrom(choice).cards, moveFrom(choice, ['9S', 'JK', '9D']).cards]") == [
        ["JK", "9D", "9D"],
        ["9S", "JK", "9D"],
    ]
    assert js("outcome((async () => moveFrom(choice, []))())") == "RangeError"


def test_a_draw_takes_different_positions_within_the_hand(js):
    choice = {"action": "MOVE_ACTION_DRAW", "required": [], "pool": [], "pick": 2, "positionCount": 3}
    verdicts = js("[[2, 0], [1, 1], [0, 3], [0]].map((positions) => fits(choice, positions))", choice=choice)
    assert verdicts == [True, False, False, False]
    assert js("[moveFrom(choice).positions, moveFrom(choice, [2, 0]).positions]") == [[0, 1], [2, 0]]


def test_a_jump_and_a_discard_go_up_the_socket_and_a_lost_race_is_stale(server, rest, js):
    hands = ("3C 7C 7D", "4C 9C", "7H 7S 10C 10D 10H 4D 5D", "7H 7S 6C")
    for rival_is_first, outcome in (True, "Conflict STALE_TURN"), (False, "ok"):
        table = Table(rest, *hands, preset="american", rules={"decks": 2, "ten_discards": True})
        table.move(1, play("7C 7D"))
        js.open(server.http_port, table, 3)
        if rival_is_first:
            table.move(4, play("7H 7S"))
        assert js(MOVE, turnNumber=2, move=play("7H 7S")) == outcome
    js("requests.length = 0")
    assert js(MOVE, turnNumber=3, move=play("10C")) == "ok"
    assert js(MOVE, turnNumber=4, move={"action": "MOVE_ACTION_DISCARD", "cards": ["4D"]}) == "ok"
    assert js("[session.game, requests]") == [view(table, 3), []]
