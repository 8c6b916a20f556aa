"""A session's moves: each takes effect once, and its caller learns the truth about it."""

import pytest

from tests.support.processes import wait_until
from tests.support.tables import SHORT_HANDS, Table, play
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


def test_the_move_that_ends_the_game_is_answered_on_the_socket(server, rest, js):
    table = Table(rest, "3C", "4C", "5C")
    table.move(1, play("3C"))
    js.open(server.http_port, table, 2)
    assert js(MOVE, turnNumber=2, move=play("♣4")) == "ok"
    assert js("[session.game.status, requests]") == ["GAME_STATUS_FINISHED", []]


def test_a_repeat_succeeds_and_another_move_for_that_turn_is_stale(server, table, js):
    js.open(server.http_port, table, 1)
    assert [js(MOVE, turnNumber=1, move=play(card)) for card in ("3C", "3C", "7H")] == [
        "ok",
        "ok",
        "Conflict STALE_TURN",
    ]
    assert (plays(table), js("requests")) == ([["3C"]], [])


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


def test_a_watcher_cannot_move(server, table, js):
    js.open(server.http_port, table, table.watch_tokens[1])
    assert js(MOVE, turnNumber=1, move=play("3C")) == "NotAllowed NOT_ALLOWED"
    assert js("session.connection") == "connected"
