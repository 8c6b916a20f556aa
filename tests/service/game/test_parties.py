"""A quick match that waits for a party, and the ghosts at one."""

from datetime import timedelta

from president.v1 import game_pb2 as pb
from president_service.game import joining
from president_service.game.change import Attendance, Change
from president_service.game.clock import next_due_ms
from president_service.game.due import do_what_is_due
from tests.service.game.games import OPEN, START, changed, create, join, names, occupant_in, person

QUICK = {"start_after": timedelta(seconds=10), "fill_with": pb.BOT_LEVEL_RANDOM}


def test_a_party_that_is_not_whole_in_five_minutes_ends():
    game = changed(create("Ada", *[OPEN] * 5, party_size=3, **QUICK), join, 0, "Bo", at=START + 60_000)
    assert next_due_ms(game) == START + 300_000
    assert changed(game, do_what_is_due, at=START + 300_000).snapshot.shared.end_reason == pb.END_REASON_ABANDONED


def test_the_countdown_begins_when_the_party_is_whole():
    game = changed(create("Ada", *[OPEN] * 3, party_size=2, **QUICK), join, 0, "Bo", at=START + 60_000)
    assert next_due_ms(game) == START + 70_000
    assert names(changed(game, do_what_is_due, at=START + 70_000)) == ["Ada", "Bo", "Bot 3", "Bot 4"]


def test_a_ghost_whose_replica_died_is_dropped_before_the_deal():
    game = create("Ada", "Ghost", OPEN, **QUICK)
    game.snapshot.is_live = True
    attendance = Attendance(connected=set(), gone={occupant_in(game, 2).id})
    joining.join(filled := Change(game, START, attendance), person("Cy"), 0, by_key=False)
    assert (names(filled), filled.is_waiting) == (["Ada", "", "Cy"], True)
    do_what_is_due(due := Change(game, next_due_ms(game), attendance))
    assert names(due) == ["Ada", "Bot 2", "Bot 3"]
