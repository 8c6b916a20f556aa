"""`president play` in a game that is paused, or that allows no hints or autoplay."""

from datetime import timedelta

from president.v1.game_pb2 import Game
from president_cli.terminal.aids import forbidden_commands
from tests.support.tables import BOT, SHORT_HANDS, Table, people


def test_no_move_is_asked_for_or_taken_during_a_pause(play, rest):
    table = Table(rest, *SHORT_HANDS)
    ada = play(table.id, "--token", table.tokens[1], piped=False)
    ada.expect("Your move> ")
    table.call("SetPaused", table.host, paused=True)
    ada.expect("The host pauses the game")
    ada.type("3c", "look")
    ada.expect(r"(?s)The game is paused, until the host resumes it.*Deal 1 of 1 · paused")
    table.call("SetPaused", table.host, paused=False)
    ada.expect("The host resumes the game")
    assert ada.output.partition("The host resumes")[0].count("Your move") == 1
    ada.expect(r"(?s)1\) 3♣.*Your move> ")
    ada.type("3c")
    ada.expect("P1 plays 3♣")


def test_a_script_that_arrives_during_a_pause_loses_no_line(play, rest):
    table = Table(rest, *SHORT_HANDS)
    table.call("SetPaused", table.host, paused=True)
    ada = play(table.id, "--token", table.tokens[1])
    ada.type("3c")
    ada.expect("Deal 1 of 1 · paused")
    table.call("SetPaused", table.host, paused=False)
    ada.expect("P1 plays 3♣")


def test_hints_and_autoplay_are_not_offered_where_they_are_not_allowed(play, rest):
    table = Table(rest, *SHORT_HANDS, allow_hints=False, allow_autoplay=False)
    ada = play(table.id, "--token", table.tokens[1])
    ada.type("help", "hnit", "atuo", "hint", "ok", "auto")
    offered = ada.expect(r"(?s)On your turn(.*?)(This game allows no hints.*){2}This game allows no autoplay")[1]
    assert ("look" in offered, "hint" in offered, "auto" in offered) == (True, False, False)


def test_each_setting_forbids_its_own_commands():
    assert forbidden_commands(Game(allow_hints=True, allow_autoplay=True)) == {}
    assert list(forbidden_commands(Game(allow_hints=True, allow_autoplay=False))) == ["auto"]
    assert list(forbidden_commands(Game(allow_hints=False, allow_autoplay=True))) == ["hint", "h", "ok"]


def test_without_autoplay_no_bot_is_said_to_play_and_the_person_is_still_asked(play, rest):
    clock = {"turn_timeout": timedelta(seconds=1), "allow_autoplay": False}
    table = Table(rest, players=[*people(1), BOT, BOT], **clock)
    table.call("SetPaused", table.host, paused=True)
    ada = play(table.id, "--token", table.tokens[1])
    ada.expect("paused")
    table.call("SetPaused", table.host, paused=False)
    ada.expect(r"(?s)P1 is away\..*Make a move to be back.*Your move> ")
    assert "a bot plays" not in ada.output
    assert "Type auto" not in ada.output
