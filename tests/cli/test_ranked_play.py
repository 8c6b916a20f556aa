"""`president play` in a game that is paused or held, has forfeits, or allows no hints or autoplay."""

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
    ada.expect("The pause is over")
    assert ada.output.partition("The pause is over")[0].count("Your move") == 1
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
    ada.expect(r"(?s)P1 is away\..*Make a move to be back\. Until then, you have 1 s for each turn.*Your move> ")
    assert "a bot plays" not in ada.output
    assert "Type auto" not in ada.output


def test_a_forfeit_is_announced_asked_about_and_placed_last(play, rest):
    table = Table(rest, *SHORT_HANDS, forfeit_after=3)
    ada, bob = (play(table.id, "--token", table.tokens[player], piped=False) for player in (1, 2))
    ada.expect("(?s)You forfeit this game if you leave it, or miss 3 turns in a row.*Your move> ")
    bob.expect("Table")
    table.call("LeaveGame", 3)
    bob.expect("P3 forfeits, and a bot takes the seat")
    bob.type("look")
    bob.expect("Bot 3 .* forfeited")
    ada.type("leave", "y")
    ada.expect(r"(?s)Give up your seat, and forfeit the game\?.*You have left")
    bob.expect(r"Game over, by forfeit.*\nP2 \(you\) +0 points *\n(Bot \d +0 points +forfeited *\n){2}")


def test_a_player_who_forfeits_by_missing_turns_is_told_so(play, rest):
    table = Table(rest, *SHORT_HANDS, forfeit_after=1, turn_timeout=timedelta(seconds=1))
    table.call("SetPaused", table.host, paused=True)
    ada = play(table.id, "--token", table.tokens[1])
    ada.expect("(?s)or miss a turn.*paused")
    table.call("SetPaused", table.host, paused=False)
    ada.expect("you have forfeited the game")
    assert ada.exit_code() == 1


def test_a_held_table_says_that_it_waits_for_its_start(play, rest):
    table = Table(rest, *SHORT_HANDS, hold=True)
    ada = play(table.id, "--token", table.tokens[2])
    ada.expect("Waiting for the start: P1, P2, P3\nThe table is held")
    table.call("StartGame", table.host)
    ada.expect("Deal 1 of 1")
