"""One wrong clock deletes nothing, and moves no deadline."""

import time
from datetime import timedelta

import pytest

from president_service.runtime.timekeeper import Timekeeper
from tests.support.processes import wait_until
from tests.support.replicas import Replica

DAY_MS = 86_400_000
SKEWED_CLOCK = """
import pathlib, time
real, skew = time.time_ns, pathlib.Path(__file__).with_name("skew_ms")
time.time_ns = lambda: real() + int(skew.read_text() or 0) * 10**6
time.time = lambda: time.time_ns() / 1e9
"""


def now_ms():
    return time.time_ns() // 10**6


@pytest.mark.parametrize(("skew_ms", "from_the_start"), [(8 * DAY_MS, False), (8 * DAY_MS, True), (-8 * DAY_MS, False)])
def test_a_replica_with_a_wrong_clock_plays_on_as_usual(start, store, replica, tmp_path, skew_ms, from_the_start):
    (tmp_path / "sitecustomize.py").write_text(SKEWED_CLOCK)
    (tmp_path / "skew_ms").write_text(str(skew_ms * from_the_start))
    idle, timed = replica.create(), replica.create(turn_timeout=timedelta(minutes=10))
    skewed = start(Replica, "--redis-url", store.url, env={"PYTHONPATH": str(tmp_path)})
    (tmp_path / "skew_ms").write_text(str(skew_ms))
    time.sleep(2.5)

    before = now_ms()
    game = skewed.play(timed, 1)
    assert game.turn.number == 2
    assert before - 5000 < game.turn.deadline.ToMilliseconds() - 600_000 < now_ms() + 5000
    assert skewed.play(idle, 1).turn.number == 2
    wait_until(lambda: "clocks_differ" in skewed.output())


def test_a_jump_in_redis_alone_is_not_followed():
    keeper = Timekeeper()
    for skew_ms in (0, 8 * DAY_MS, 8 * DAY_MS, -8 * DAY_MS, 0):
        before = now_ms()
        keeper.adjust(before + skew_ms)
        assert abs(keeper.now_ms() - before) < 60_000


def test_a_redis_that_is_wrong_from_the_start_expires_nothing_and_is_forgotten_once_mended():
    keeper = Timekeeper()
    keeper.adjust(now_ms() + 8 * DAY_MS)
    assert not keeper.has_surely_passed(now_ms() + 7 * DAY_MS)
    keeper.adjust(now_ms())
    assert abs(keeper.now_ms() - now_ms()) < 60_000
    assert keeper.has_surely_passed(now_ms() - 60_000)
