from datetime import timedelta

from president.v1 import events_pb2, game_pb2
from tests.support.api import refusal
from tests.support.processes import wait_until
from tests.support.tables import BOT, PASS, SHORT_HANDS, Table, people, play

BRIEF = timedelta(milliseconds=30)


def finished_log(table):
    wait_until(lambda: table.view().status == game_pb2.GAME_STATUS_FINISHED)
    return table.events()


def moves_in(log):
    """Each as (player, cards, automatic)."""
    moves = []
    for event in log:
        if event.HasField("cards_played"):
            played = event.cards_played
            moves.append((played.play.player, " ".join(played.play.cards), played.automatic))
        elif event.HasField("passed"):
            moves.append((event.passed.player, "", event.passed.automatic))
    return moves


def test_a_timeout_passes_or_else_makes_the_weakest_move(rest):
    log = finished_log(Table(rest, *SHORT_HANDS, turn_timeout=BRIEF))
    assert moves_in(log)[:3] == [(1, "3C", True), (2, "", True), (3, "", True)]


def test_a_timeout_never_fires_before_its_deadline(rest):
    log = finished_log(Table(rest, *SHORT_HANDS, turn_timeout=BRIEF))
    turns = [event for event in log if event.HasField("turn_started")][:3]
    for turn in turns:
        deadline = turn.turn_started.turn.deadline.ToMilliseconds()
        assert deadline == turn.time.ToMilliseconds() + 30
        assert log[turn.sequence].time.ToMilliseconds() >= deadline


def test_two_timeouts_in_a_row_mark_a_player_away(rest):
    log = finished_log(Table(rest, *SHORT_HANDS, turn_timeout=BRIEF))
    away = next(event for event in log if event.seat_changed.away)
    assert (away.seat_changed.player, away.seat_changed.change) == (1, events_pb2.SEAT_CHANGE_WENT_AWAY)
    assert len(moves_in(log[: away.sequence])) == 3


def test_a_move_that_the_server_made_is_not_the_players_to_repeat(rest):
    table = Table(rest, *SHORT_HANDS, turn_timeout=BRIEF)
    finished_log(table)
    assert refusal(table.move, 2, PASS, turn=2).reason == "GAME_NOT_PLAYING"


def test_a_bot_plays_for_a_player_on_autoplay_and_says_so(rest):
    table = Table(rest, *SHORT_HANDS, players=[*people(1), BOT, BOT])
    assert table.call("SetAutoplay", 1, enabled=True).game.players[0].away
    assert {(player, automatic) for player, _, automatic in moves_in(finished_log(table))} == {
        (1, True),
        (2, False),
        (3, False),
    }


def test_moving_or_turning_autoplay_off_brings_a_player_back(rest):
    table = Table(rest, *SHORT_HANDS, bot_delay=timedelta(minutes=1))
    for player in (1, 2):
        table.call("SetAutoplay", player, enabled=True)
    assert [player.away for player in table.move(1, play("3C")).players] == [False, True, False]
    assert not table.call("SetAutoplay", 2, enabled=False).game.players[1].away


def test_a_new_deal_holds_back_the_clock_even_if_someone_moves(rest):
    table = Table(rest, *SHORT_HANDS, turn_timeout=timedelta(seconds=20), deal_pause=timedelta(minutes=10))
    first = table.view()
    assert first.turn.deadline.ToMilliseconds() == first.create_time.ToMilliseconds() + 620_000
    assert table.move(1, play("3C")).turn.deadline == first.turn.deadline


def test_bots_wait_for_the_pause_and_their_delay(rest):
    log = finished_log(Table(rest, "3C", "4C", "5C", players=[BOT] * 3, bot_delay=BRIEF))
    first, second, *_ = (event.time.ToMilliseconds() for event in log if event.HasField("cards_played"))
    assert first >= log[0].time.ToMilliseconds() + 4 * 30 + 30
    assert second >= first + 30


def test_a_timeout_shorter_than_a_millisecond_is_still_a_clock(rest):
    table = Table(rest, *SHORT_HANDS, turn_timeout=timedelta(microseconds=400))
    assert table.view().turn_timeout.ToMilliseconds() == 1
    assert moves_in(finished_log(table))[0] == (1, "3C", True)
