"""Setting a game up, and who sits where."""

import pytest
from playwright.sync_api import expect

from tests.support.tables import OPEN
from tests.system.web.games import ScriptedGame, WebGame, view_of

pytestmark = pytest.mark.long


def test_the_form_sets_up_the_game_that_it_shows_on_enter(server, visit):
    ada = visit(server.http_url)
    ada.fill_in("  Ada ", "tycoon", friends=1, bots=2, bot="BOT_LEVEL_SEARCH", dealCount=5, turnSeconds=30)
    ada.page.get_by_text("House rules").click()
    ada.page.get_by_label("An eight ends the trick").uncheck()
    ada.page.get_by_label("Opening card").first.select_option(label="queen of hearts")
    ada.page.get_by_label("Jokers in each deck").select_option("0")
    ada.sees("3 changed")
    ada.page.get_by_label("Your name").press("Enter")
    ada.invite_link()
    expect(ada.page.get_by_label("Bot skill")).to_have_value("BOT_LEVEL_SEARCH")

    view = view_of(server, ada.game_id())
    assert (view["preset"], view["dealCount"], view["turnTimeout"]) == ("tycoon", 5, "30s")
    assert [view["rules"][name] for name in ("eightClears", "leadCard", "jokers")] == [False, "QH", 0]
    assert [player["name"] for player in view["players"]][:2] == ["Ada", ""]
    assert [player["bot"] for player in view["players"]][2:] == ["BOT_LEVEL_SEARCH"] * 2


def test_the_host_seats_a_bot_and_starts_without_the_rest(server, visit):
    ada = visit(server.http_url)
    bo = visit(ada.host("Ada", friends=3, bots=1)).join("Bo")
    ada.sees("Waiting for 2 more players")
    ada.click("Seat a bot")
    bo.sees("Waiting for one more player")
    ada.click("Start with those who are here")
    expect(bo.page.locator(".seat .name")).to_have_text(["Bo", "Bot 3", "Bot 5", "Ada"])
    expect(bo.button("End the game")).to_have_count(0)


def test_a_player_who_leaves_is_replaced_by_a_bot(server, visit):
    ada = visit(server.http_url)
    bo = visit(ada.host("Ada", friends=2, bots=0)).join("Bo")
    ada.click("Fill up with bots and start")
    bo.hand.first.wait_for()
    bo.from_menu("Leave")
    bo.confirm("Leave")
    bo.button("Play now").wait_for()
    expect(bo.page.locator(".resume")).to_have_count(0)
    expect(ada.seat("Bot 2")).to_be_visible()


def test_the_first_screen_leads_back_to_a_game(server, visit):
    ada = visit(ScriptedGame(server, ["3C 4D", "5C", "6C"]).invite_link).join("Ada")
    ada.page.get_by_role("link", name="Start page").click()
    ada.page.get_by_role("navigation").get_by_role("link").click()
    ada.wait_for_turn()
    assert ada.cards() == "3C 4D"


def test_a_bot_plays_for_someone_who_is_away(server, visit):
    ada = visit(ScriptedGame(server, ["3C 9D", "5C", "6C"], bot_delay={}).invite_link).join("Ada")
    ada.click("Menu")
    ada.page.get_by_label("Let a bot play for me").click()
    ada.confirm("Close")
    expect(ada.log).to_contain_text("(automatic)")
    expect(ada.notice).to_have_count(0)
    ada.click("I’m back")
    ada.click("Menu")
    expect(ada.page.get_by_label("Let a bot play for me")).not_to_be_checked()
    expect(ada.prompt).to_have_text("Waiting for Bo…")


def test_a_rematch_brings_everyone_to_one_new_game_with_the_same_host(server, visit):
    ada = visit(server.http_url)
    bo = visit(ada.host("Ada", friends=1, bots=1)).join("Bo")
    first_game = ada.game_id()
    ada.hand.first.wait_for()
    ada.from_menu("End the game")
    ada.confirm("End the game")
    bo.click("Rematch")
    ada.click("Join the rematch")
    for visitor in (ada, bo):
        visitor.hand.first.wait_for()
    assert ada.game_id() == bo.game_id() != first_game

    ada.from_menu("End the game")
    ada.confirm("End the game")
    expect(bo.page.locator(".standings")).to_contain_text("The host ended the game.")


def test_the_log_keeps_the_names_that_players_had_at_the_time(server, visit):
    game = ScriptedGame(server, ["4C 5C", "3C 9C 10C", "6C 7C"])
    ada = game.seat(visit)
    game.move(2, "9C")
    game.call("LeaveGame", 2)
    for _ in range(2):
        expect(ada.log.get_by_role("listitem")).to_contain_text(["Bo sits down", "Bo plays 9", "Bo leaves"])
        expect(ada.seat("Bot 2")).to_be_visible()
        ada.page.reload()


def test_a_second_tab_on_the_invitation_shows_the_seat_that_the_first_took(server, visit):
    game = WebGame(server, players=[OPEN] * 3)
    first = visit(game.invite_link)
    second = visit(game.invite_link, beside=first)
    second.sees("You are invited")
    first.join("Ada")
    expect(second.page.locator(".lobby-seats li", has_text="Ada")).to_contain_text("you")
    expect(second.button("Take a seat")).to_have_count(0)


def test_a_replacement_spares_whoever_has_taken_the_seat_meanwhile(server, visit):
    game = WebGame(server, players=[{"name": "Ada"}, {"name": "Ben"}, OPEN])
    ada = game.resume(visit, as_host=True).allow_failed_requests()
    ada.click("Remove Ben")
    game.call("LeaveGame", 2)
    game.join("Cleo")
    ada.confirm("Remove")
    expect(ada.notice).to_contain_text("That seat has changed hands")
    assert game.view().players[1].name == "Cleo"


def test_without_spectators_nobody_is_offered_what_cannot_work(server, visit):
    game = WebGame(server, players=[{"name": name} for name in ("Ada", "Bo", "Cy")], allow_spectators=False)
    late = visit(game.invite_link).allow_failed_requests()
    late.sees("Every seat in this game is taken")
    expect(late.page.get_by_role("textbox")).to_have_count(0)

    bo = game.resume(visit, 2).allow_failed_requests()
    bo.hand.first.wait_for()
    game.call("SeatBot", game.host, player=2)
    expect(bo.page.locator(".dead-end")).to_contain_text("You no longer have a seat")
    for visitor in (late, bo):
        expect(visitor.page.locator(".dead-end .buttons")).to_have_text("New game")

    ada = game.resume(visit, as_host=True)
    ada.from_menu("Leave")
    ada.confirm("Leave")
    ada.page.get_by_role("navigation").get_by_role("link").click()
    ada.from_menu("End the game")
    ada.confirm("End the game")
    ada.sees("The host ended the game.")


def test_the_hosts_address_invites_and_a_spectators_says_how_to_sit(server, visit):
    ada = visit(server.http_url)
    link = ada.host("Ada", friends=2, bots=0)
    assert ada.page.url == link
    bo = visit(link.partition("&")[0])
    bo.sees("To take a seat, you need the host’s invite link or code")
    bo.find(link).join("Bo")
    ada.sees("Waiting for one more player")
    expect(ada.button("Start with those who are here")).to_have_count(0)


def test_every_tab_of_the_host_shows_the_renewed_invitation(server, visit):
    game = WebGame(server, players=[{"name": "Ada"}, {"name": "Ben"}, OPEN])
    first = game.resume(visit, as_host=True)
    second = visit(game.watch_link, beside=first)
    assert second.invite_link() == game.invite_link
    code = game.call("SeatBot", game.host, player=2).game.invite_code
    for tab in (first, second):
        expect(tab.page.get_by_label("Send this link")).to_have_value(f"{game.watch_link}&invite={code}")
