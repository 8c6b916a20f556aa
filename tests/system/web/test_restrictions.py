"""What a game's creator has forbidden, or its host has paused, is not offered."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.system.web.games import ScriptedGame

RANKED = {"allow_hints": False, "allow_autoplay": False, "rematch": "REMATCH_OFF"}


def test_a_ranked_game_offers_no_help_and_takes_no_move_while_paused(server, visit):
    game = ScriptedGame(server, ["3C", "5C", "6C"], turn_timeout=timedelta(hours=1), **RANKED)
    ada = visit(game.invite_link).join("Ada")
    countdown = ada.page.get_by_role("timer")
    ada.wait_for_turn()
    expect(countdown).to_be_visible()
    expect(ada.button("Hint")).to_have_count(0)
    ada.click("Menu")
    expect(ada.page.get_by_label("Let a bot play for me")).to_have_count(0)
    ada.confirm("Close")
    ada.choose("3C")
    ada.page.keyboard.press("h")

    game.call("SetPaused", game.host, paused=True)
    expect(ada.prompt).to_have_text("The game is paused.")
    expect(ada.log).to_contain_text("The host pauses the game")
    expect(countdown).to_have_count(0)
    expect(ada.button("Play")).to_be_disabled()
    ada.page.keyboard.press("Enter")

    game.call("SetPaused", game.host, paused=False)
    expect(ada.log).to_contain_text("The game goes on")
    expect(countdown).to_be_visible()
    ada.send()
    game.move(2, "5C")
    ada.sees("Ada wins!")
    expect(ada.button("Rematch")).to_have_count(0)
    assert [url for url in ada.urls if ":move" in url or ":suggestMove" in url] == []
    expect(ada.notice).to_have_count(0)


def test_without_autoplay_no_bot_is_said_to_play_for_someone_who_is_away(server, visit):
    hands = ["3C 4C 5C 6C 7C 8C 9C", "3D 4D 5D 6D 7D 8D 9D", "3H 4H 5H 6H 7H 8H 9H"]
    game = ScriptedGame(server, hands, hands, turn_timeout=timedelta(seconds=1), **RANKED)
    ada = visit(game.invite_link).join("Ada")
    expect(ada.log.get_by_text("Ada is away")).to_have_text("Ada is away")
    expect(ada.seat("Ada")).to_contain_text("Away")
    expect(ada.page.get_by_text("A bot is playing for you.")).to_have_count(0)
    expect(ada.button("I’m back")).to_have_count(0)
