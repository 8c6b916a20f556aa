"""Whatever goes wrong gets a clear message and a way on."""

import pytest
from playwright.sync_api import expect

from tests.support.tables import OPEN
from tests.system.web.games import ScriptedGame, WebGame, saved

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
    ada.button("Play now").wait_for()


def test_a_link_is_accepted_as_people_paste_it(server, visit):
    link = ScriptedGame(server, HANDS).invite_link
    visit(link.lower() + ").").join("Ada").wait_for_turn()


def test_a_revoked_invite_link_is_refused_at_once(server, visit):
    game = WebGame(server, players=[{"name": "Ada"}, {"name": "Bo"}, OPEN])
    game.call("SeatBot", game.host, player=2)
    late = visit(game.invite_link).allow_failed_requests()
    late.sees("This invite link no longer works")
    expect(late.page.get_by_role("textbox")).to_have_count(0)


def test_a_game_that_ended_in_its_lobby_says_so_once(server, visit):
    ada = visit(server.http_url)
    ada.host("Ada", friends=2)
    ada.click("End the game")
    ada.confirm("End the game")
    expect(ada.page.get_by_role("main")).to_have_text(
        "This game ended before it started.The host ended the game.New game"
    )


def test_damaged_storage_leaves_a_way_on(server, visit):
    damaged = saved(server, guest="guest_damaged", games=[None, 3], blocked="x", name=7, language="xx", preset=[])
    ada = visit(server.http_url, **damaged).allow_failed_requests()
    ada.click("Play now")
    expect(ada.notice).to_contain_text("Choose “Forget me”")
    with ada.page.expect_navigation():
        ada.from_menu("Forget me")
        ada.confirm("Forget me")
    ada.host("Ada", friends=1)


def test_a_screen_that_cannot_be_fetched_can_be_tried_again(server, visit):
    ada = visit(server.http_url).allow_failed_requests()
    ada.page.route("**/screens/setup.js", lambda route: route.abort(), times=1)
    ada.set_up().click("Try again")
    ada.sees("Choose a game")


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
