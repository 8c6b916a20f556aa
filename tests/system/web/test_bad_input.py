"""Whatever goes wrong gets a clear message and a way on."""

import pytest
from playwright.sync_api import expect

from tests.system.web.games import ScriptedGame

HANDS = ["3C 7H", "5C", "6C"]
MARKUP = "<img src=x onerror=alert(1)>{name}&amp;[31m"
KEY = "a-key-for-this-test-only-0123456789"


def test_markup_and_terminal_escapes_in_a_name_stay_text(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"])
    ada = visit(game.invite_link, hurried=True).join(MARKUP)
    expect(ada.seat(MARKUP).locator(".name")).to_have_text(MARKUP)
    ada.play("3C")
    game.move(2, "4C")
    for place in (".standings h2", ".scores", ".log"):
        expect(ada.page.locator(place)).to_contain_text(MARKUP)
    expect(ada.page.locator("img")).to_have_count(0)


@pytest.mark.parametrize("game_id", ["0000000000AA", "%3Cb%3E/../x"])
def test_a_link_to_no_game_leads_to_a_new_one(server, visit, game_id):
    ada = visit(f"{server.http_url}/#game={game_id}&invite=0000000000").allow_failed_requests()
    ada.sees("There is no such game")
    ada.page.get_by_role("link", name="New game").click()
    ada.sees("Choose a game")


def test_a_link_is_accepted_as_people_paste_it(server, visit):
    link = ScriptedGame(server, HANDS).invite_link
    visit(link.lower() + ").").join("Ada").wait_for_turn()


def test_removing_a_player_tells_them_and_kills_the_old_link(server, visit):
    ada = visit(server.http_url)
    old_link = ada.host("Ada", friends=2, bots=0)
    bo = visit(old_link).allow_failed_requests().join("Bo")
    ada.click("Replace Bo with a bot")
    ada.confirm("Replace")
    bo.sees("You no longer have a seat")

    bo.page.goto(old_link)
    bo.ask_for_seat("Bo")
    bo.sees("This invite link no longer works")
    expect(ada.page.get_by_label("Send this link")).not_to_have_value(old_link)
    bo.page.goto(ada.invite_link())
    bo.join("Bo")


def test_a_full_game_can_be_watched(server, visit):
    game = ScriptedGame(server, HANDS)
    late = visit(game.invite_link)
    late.sees("You are invited")
    visit(game.invite_link).join("Ada")
    late.sees("Every seat in this game is taken")
    late.click("Just watch")
    expect(late.prompt).to_contain_text("You are watching")


def test_a_refused_move_says_why_and_keeps_the_turn(server, visit):
    game = ScriptedGame(server, ["4C KH", "5C", "3C 9S"])
    ada = visit(game.invite_link).allow_failed_requests().join("Ada")
    game.move(3, "9S")
    ada.play("4C")
    expect(ada.notice).to_contain_text("That does not beat the table.")
    ada.play("KH")
    expect(ada.prompt).to_have_text("Waiting for Bo…")
    expect(ada.notice).to_have_count(0)


def test_a_server_with_keys_creates_no_game_but_honours_invitations(start_server, visit):
    server = start_server("--api-key", KEY)
    ada = visit(server.http_url).allow_failed_requests()
    ada.fill_in("Ada")
    ada.click("Deal the cards")
    expect(ada.notice).to_contain_text("only its owner start games, with an API key")

    game = ScriptedGame(server, HANDS, key=KEY)
    ada.page.goto(game.watch_link)
    ada.sees("This game allows no spectators")
    ada.page.goto(game.invite_link)
    ada.join("Ada").wait_for_turn()
