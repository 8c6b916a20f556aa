from president_client._view import apply_event
from tests.support.api import refusal
from tests.support.ranked import LONG, match
from tests.support.tables import play


def test_a_pause_reaches_every_view_through_its_events(app, app_rest):
    table = match(app, turn_timeout=LONG).via(app_rest)
    moved = table.move(1, play("3C"))
    followed = table.view(2)

    def follow():
        for event in table.events(2, followed.sequence):
            assert apply_event(followed, event)
        assert followed == table.view(2)

    assert table.call("SetPaused", table.host, paused=True).game.paused
    follow()
    error = refusal(table.move, 2, play("4C"))
    assert (error.code, error.reason) == ("FAILED_PRECONDITION", "GAME_PAUSED")
    assert table.move(1, play("3C"), turn=1).paused  # A repeat still succeeds.
    table.call("SetPaused", table.host, paused=False)
    follow()
    assert followed.turn.deadline.ToMilliseconds() >= moved.turn.deadline.ToMilliseconds()
    table.call("SetPaused", table.host, paused=True)
    table.call("EndGame", table.host)
    follow()
    assert not followed.paused
