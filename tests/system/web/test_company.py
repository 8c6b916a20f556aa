"""Finding people to play with, and being at a table with them."""

import pytest
from playwright.sync_api import expect

from tests.support.tables import OPEN
from tests.system.web.games import ScriptedGame, WebGame

pytestmark = pytest.mark.long

HANDS = ["3C 7H", "5C", "6C"]


def test_people_who_press_play_now_meet(start_server, visit):
    server = start_server("--public")
    ada, bo = visit(server.http_url), visit(server.http_url)
    for visitor in (ada, bo):
        visitor.page.locator("select[name=preset]").select_option("dutch")
        visitor.page.get_by_label("Your name").fill("Ada")
    ada.play_now("Ada")
    bo.play_now("Bo")
    ada.sees("with bots in the open seats")
    expect(ada.seat("Bo")).to_be_visible()
    expect(bo.hand).to_have_count(13)


@pytest.mark.parametrize("spectators", [True, False])
def test_an_open_table_is_joined_from_the_first_screen(server, visit, spectators):
    ada, host = visit(server.http_url), f"Host {spectators}"
    ada.fill_in(host, friends=1)
    ada.page.get_by_label("Anyone may take an open seat").check()
    ada.page.get_by_label("Allow spectators").set_checked(spectators)
    ada.click("Open the table")
    bo = visit(server.http_url).allow_failed_requests()
    bo.page.get_by_role("link", name=host).click()
    bo.join("Bo")
    expect(ada.seat("Bo")).to_be_visible()


def test_a_code_is_accepted_as_people_type_it(server, visit):
    ada = visit(server.http_url)
    link = ada.host("Ada", friends=2, bots=0)
    bo = visit(server.http_url).allow_failed_requests()
    bo.find("ABCDE-12345")
    expect(bo.notice).to_contain_text("No game has that code")
    code = ada.page.locator(".invite-code b").inner_text().lower()
    bo.find(f" {chr(ord(code[0]) + 0xFEE0)}{code[1:]} ")  # The first character in full width.
    bo.join("Bo")
    visit(server.http_url).find(link).join("Cy").hand.first.wait_for()


def test_the_table_shows_who_is_connected_and_their_emotes(server, visit):
    game = ScriptedGame(server, HANDS)
    ada = game.seat(visit)
    expect(ada.seat("Bo")).to_contain_text("Not connected")
    bo = game.resume(visit, 2, locale="sv")
    expect(ada.seat("Bo")).not_to_contain_text("Not connected")

    for kind in ("emote", "chat"):
        game.call("SendSignal", 3, kind=kind, text="<img src=x onerror=alert(1)>")
    ada.click("Say something")
    ada.click("Well played!")
    expect(bo.page.locator(".emote")).to_have_text(["Snyggt!"])
    expect(bo.page.locator(".emote, img")).to_have_count(0)


def test_the_host_pauses_and_resumes(server, visit):
    game = ScriptedGame(server, HANDS)
    ada, bo = game.seat(visit), game.resume(visit, 2, as_host=True)
    bo.from_menu("Pause")
    expect(ada.prompt).to_have_text("The game is paused.")
    expect(ada.button("Resume")).to_have_count(0)
    bo.click("Resume")
    ada.wait_for_turn()


def ended_game(server, **request):
    game = WebGame(server, players=[{"name": name} for name in ("Ada", "Bo", "Cy")], **request)
    game.call("EndGame", game.host)
    return game


def test_a_rematch_by_consent_shows_who_has_accepted_and_goes_on_without_the_rest(server, visit):
    game = ended_game(server, rematch="REMATCH_BY_CONSENT")
    ada, bo, cy = game.resume(visit, 1, as_host=True), game.resume(visit, 2), game.resume(visit, 3)
    bo.click("Rematch")
    expect(bo.page.locator(".lobby-seats small")).to_have_text(["No answer yet", "Has accepted", "No answer yet"])
    expect(bo.page.locator(".lobby-seats .name")).to_have_text(["Ada", "Bo", "Cy"])
    expect(ada.prompt).to_contain_text("Ready for a rematch: Bo. It starts in")
    ada.click("Join the rematch")
    expect(cy.prompt).to_contain_text("Ready for a rematch: Ada, Bo.")
    ada.click("Fill up with bots and start")
    bo.hand.first.wait_for()
    expect(cy.prompt).to_have_text("A rematch has begun!")
    cy.click("Join the rematch")
    cy.hand.first.wait_for()


@pytest.mark.parametrize("way", ["first screen", "address"])
def test_a_host_who_has_left_the_end_screen_finds_their_seat_in_the_rematch(server, visit, way):
    game = ended_game(server, allow_spectators=False)
    ada = game.resume(visit, as_host=True).allow_failed_requests()
    ada.page.get_by_role("link", name="New game").click()
    next_id = game.call("Rematch", 2).game.game_id
    if way == "address":
        ada.page.goto(f"{server.http_url}/#game={next_id}")
        ada.click("Take your seat")
    else:
        ada.page.get_by_role("link", name="Rematch").click()
        ada.click("Join the rematch")
    ada.hand.first.wait_for()
    assert (ada.game_id(), ada.saved("games")[0]["hostToken"]) == (next_id, game.host)


def test_a_replaced_player_is_not_offered_the_rematch(server, visit):
    game = ScriptedGame(server, ["5C 7H", "3C 4C", "6C"])
    ada = game.seat(visit)
    game.call("SeatBot", game.host, player=1)
    expect(ada.notice).to_contain_text("The host removed you")
    game.call("EndGame", game.host)
    game.call("Rematch", 2)
    ada.sees("Watch the rematch")
    expect(ada.page.locator(".afterwards").get_by_role("button")).to_have_count(0)


def test_the_first_screen_tells_all_unfinished_games_apart_and_shows_three_at_first(server, visit):
    ada = visit(server.http_url)
    for number in range(6):
        game = WebGame(server, players=[OPEN, {"name": f"Friend {number}"}, OPEN])
        ada.page.goto(game.invite_link)
        ada.sees(f"Friend {number}")
        ada.join("Ada")
    ada.page.goto(ScriptedGame(server, HANDS).invite_link)
    ada.sees("Bo, Cy")
    ada.join("Ada").page.get_by_role("link", name="Start page").click()
    expect(ada.my_games).to_have_count(3)
    ada.click("Show all 7")
    links = ada.page.get_by_role("navigation").get_by_role("link")
    expect(links).to_contain_text(["Your turn", *(f"Friend {number}" for number in reversed(range(6)))])

    ada.my_games.last.get_by_role("button", name="Leave").click()
    ada.confirm("Leave")
    expect(ada.my_games).to_have_count(6)
    ada.page.reload()
    ada.sees("Show all 6")
