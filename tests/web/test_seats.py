"""Setting a game up, and who sits where."""

from playwright.sync_api import expect

from tests.web.games import ScriptedGame, view_of


def test_the_form_sets_up_the_game_that_it_shows(server, visit):
    ada = visit(server.http_url)
    ada.fill_in("  Ada ", "tycoon", friends=1, bots=2, bot="BOT_LEVEL_SEARCH", dealCount=5, turnSeconds=30)
    ada.page.get_by_text("House rules").click()
    ada.page.get_by_label("An eight ends the trick").uncheck()
    ada.page.get_by_label("Opening card").first.select_option(label="queen of hearts")
    ada.page.get_by_label("Jokers in each deck").select_option("0")
    ada.sees("3 changed")
    ada.click("Open the table")
    ada.invite_link()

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
    bo.click("Leave")
    bo.confirm("Leave")
    bo.sees("Choose a game")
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
    ada.page.get_by_label("Let a bot play for me").click()
    expect(ada.log).to_contain_text("(automatic)")
    ada.click("I’m back")
    expect(ada.page.get_by_label("Let a bot play for me")).not_to_be_checked()
    expect(ada.prompt).to_have_text("Waiting for Bo…")


def test_a_rematch_brings_everyone_to_one_new_game_with_the_same_host(server, visit):
    ada = visit(server.http_url)
    bo = visit(ada.host("Ada", friends=1, bots=1)).join("Bo")
    first_game = ada.game_id()
    ada.hand.first.wait_for()
    ada.click("End the game")
    ada.confirm("End the game")
    bo.click("Rematch")
    ada.click("Join the rematch")
    for visitor in (ada, bo):
        visitor.hand.first.wait_for()
    assert ada.game_id() == bo.game_id() != first_game

    ada.click("End the game")
    ada.confirm("End the game")
    expect(bo.page.locator(".standings")).to_contain_text("The host ended the game.")
