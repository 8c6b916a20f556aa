"""Moves out of turn, on a real server."""

import time
from contextlib import closing
from datetime import timedelta
from functools import partial

from tests.service.runtime.test_exactly_once import race
from tests.support.api import Grpc, Rest, refusal
from tests.support.processes import wait_until
from tests.support.tables import BOT, PASS, Table, people, play

HANDS = ("3C 7C 7D", "4C 9C", "7H 7S 5C", "7H 7S 6C")
TWO_DECKS = {"preset": "american", "rules": {"decks": 2}}
SEVENS = play("7H 7S")


def after_a_pair_of_sevens(api, *hands, **request):
    """Player 2 is on turn 2, and players 3 and 4 can both complete the sevens."""
    table = Table(api, *hands or HANDS, **TWO_DECKS | request)
    table.move(1, play("7C 7D"), turn=1)
    return table


def moves_of_turn(table, number):
    movers, turn = [], 0
    for event in table.events():
        turn = event.turn_started.turn.number or turn
        if turn == number and (player := event.passed.player or event.cards_played.play.player):
            movers.append(player)
    return movers


def test_a_jump_can_be_repeated_by_its_maker_alone(any_api):
    table = after_a_pair_of_sevens(any_api)
    assert refusal(table.move, 3, play("5C"), turn=2).reason == "NOT_YOUR_TURN"
    assert [table.move(4, SEVENS, turn=2).turn.player for _ in range(2)] == [4, 4]
    assert refusal(table.move, 3, SEVENS, turn=2).reason == "STALE_TURN"
    assert refusal(table.move, 2, PASS, turn=2).reason == "STALE_TURN"


def test_of_two_jumps_the_turn_and_the_clock_on_two_replicas_one_move_is_made(start_server, shared_redis):
    redis = shared_redis()
    one, other = (start_server(*redis) for _ in range(2))
    # The clock leads player 1's seven, and is due again 200 ms later. The race moves from well before that to after it.
    hands = ("7C KC", "8C 9C", "7D 7H 7S 5C", "7D 7H 7S 6C")
    clock = {"turn_timeout": timedelta(milliseconds=200), "deal_pause": timedelta()}
    with closing(Rest(one)) as rest, closing(Grpc(other)) as rpc:
        for early_ms in (200, 100, *range(30, -31, -3)):
            table = Table(rest, *hands, **TWO_DECKS, **clock)
            deadline = wait_until(partial(deadline_of_turn_2, table))
            time.sleep(max(0, deadline - early_ms / 1000 - time.time()))

            outcomes = race(3, partial(answer_turn_2, table, table.via(rpc)))

            (mover,) = moves_of_turn(table, 2)
            # If the clock passed for player 2, their own pass may be stale too.
            assert set(outcomes) - {"STALE_TURN"} in ([{mover}, set()] if mover == 2 else [{mover}])


def deadline_of_turn_2(table):
    turns = [event.turn_started.turn for event in table.events()]
    return next((turn.deadline.ToMilliseconds() / 1000 for turn in turns if turn.number == 2), None)


def answer_turn_2(here, there, number):
    table, player, move = [(here, 3, play("7D 7H 7S")), (there, 4, play("7D 7H 7S")), (there, 2, PASS)][number]
    table.move(player, move, turn=2)
    return player


def test_only_its_holder_learns_of_a_chance_to_jump_in(api):
    def seen_by(table, token):
        game = table.view(token)
        return game.you.interrupts, game.turn, [event.turn_started for event in table.events(token)]

    can, cannot = (after_a_pair_of_sevens(api, *HANDS[:3], last) for last in ("7H 7S 6C", "8H 8S 6C"))
    for viewer in (lambda table: 1, lambda table: 2, lambda table: 3, lambda table: table.host, lambda table: ""):
        assert seen_by(can, viewer(can)) == seen_by(cannot, viewer(cannot))
    assert (len(can.view(4).you.interrupts), len(can.view(4).you.choices)) == (1, 0)
    assert can.events(4)[-1].turn_started.interrupts == can.view(4).you.interrupts


def test_a_bot_jumps_in_on_a_person_who_does_not_move(rest):
    table = after_a_pair_of_sevens(rest, players=[*people(3), BOT])
    assert table.call("ListEvents", after_sequence=table.view().sequence, wait=timedelta(seconds=20)).events
    assert moves_of_turn(table, 2) == [4]
