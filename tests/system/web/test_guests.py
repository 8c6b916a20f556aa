"""Everyone at the table is a guest, whose games, seats and powers the service knows."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, script
from tests.system.web.games import ScriptedGame, WebGame, saved, view_of

pytestmark = pytest.mark.long


def test_a_second_device_asks_first_and_then_has_the_same_games_and_powers(server, visit):
    laptop = visit(server.http_url)
    invite_link = laptop.host("Ada", friends=2)
    assert sorted(laptop.page.evaluate("Object.keys(localStorage)")) == [
        f"president.{name}" for name in ("guest", "name", "preset")
    ]
    laptop.from_menu("Play on another device")
    laptop.sees("Whoever has it can see your cards")
    link = laptop.page.get_by_label("Your private link").input_value()

    own = WebGame(server, players=[OPEN] * 3).guest("Bo")
    phone = visit(link, **saved(server, guest=own)).allow_failed_requests()
    phone.sees("Play as Ada on this device?")
    phone.sees("loses its own seat in 1 unfinished game")
    assert (phone.page.url, phone.saved("guest")) == (f"{server.http_url}/", own)
    phone.click("Play on this device")
    phone.my_games.get_by_role("link").click()
    assert phone.invite_link() == invite_link
    phone.click("Fill up with bots and start")
    for device in (laptop, phone):
        device.hand.first.wait_for()

    phone.page.goto(link[:-3])
    phone.sees("This link is incomplete")


def test_forget_me_erases_the_name_here_and_on_the_server(server, rest, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"])
    ada = game.seat(visit).allow_failed_requests()
    token = ada.saved("guest")
    ada.from_menu("Forget me")
    ada.confirm("Forget me")
    expect(ada.page.get_by_label("Your name")).to_have_value("")
    assert ada.page.evaluate("localStorage.length") == 0
    assert "Ada" not in str(game.events())
    assert rest.call("ListMyGames", token).games == []


@pytest.mark.parametrize(
    ("cause", "words"),
    [("removal", "The host removed you"), ("ban", "owner banned you"), ("missed turns", "You missed too many turns")],
)
def test_a_seat_lost_with_the_tab_closed_is_told_once_with_its_cause(server, rest, visit, cause, words):
    clock = {"forfeit_after": 1, "turn_timeout": timedelta(seconds=1)} if cause == "missed turns" else {}
    game = WebGame(server, players=[OPEN, BOT, BOT], allow_spectators=cause != "ban", **clock)
    token = game.guest("Ada")
    if cause == "removal":
        game.call("SeatBot", game.host, player=1)
    elif cause == "ban":
        rest.call("SetBanned", external_id=game.view(game.host).players[0].external_id, banned=True)
    wait_until(lambda: not rest.call("ListMyGames", token).games)

    ada = visit(server.http_url, **saved(server, guest=token)).allow_failed_requests()
    expect(ada.my_games).to_contain_text(words)
    ada.my_games.get_by_role("link").click()
    expect(ada.page.get_by_role("alert").filter(has_text=words)).to_be_visible()
    with ada.page.expect_response("**/v1/me/games*"):
        ada.go_home()
    expect(ada.my_games).to_have_count(0)


def test_a_removed_stranger_stays_out_and_the_seats_open_again(server, visit):
    ada = visit(server.http_url)
    ada.fill_in("Ada", friends=2, bots=1)
    ada.page.get_by_label("Anyone may take an open seat").check()
    ada.click("Open the table")
    link = f"{ada.invite_link().partition('&')[0]}&invite="
    bo = visit(link).join("Bo")
    ada.click("Remove Bo")
    ada.confirm("Remove")
    expect(bo.notice).to_contain_text("The host removed you")
    ada.sees("Waiting for 2 more players")
    ada.click("Remove Bot 4")
    ada.sees("Waiting for 3 more players")
    expect(bo.button("Take a seat")).to_have_count(0)
    expect(bo.page.get_by_role("link", name="New game")).to_be_visible()
    bo.page.goto(link)
    expect(bo.page.locator(".dead-end")).to_contain_text("The host removed you")


def test_the_host_leaves_a_new_one_takes_over_and_the_old_one_comes_back(server, visit):
    ada = visit(server.http_url)
    bo = visit(ada.host("Ada", friends=1, bots=1)).join("Bo")
    link = bo.page.url
    ada.hand.first.wait_for()
    ada.from_menu("Leave")
    ada.confirm("Leave")
    expect(bo.notice).to_contain_text("You are now the host.")
    expect(bo.log).to_contain_text("Ada leaves · Bo is now the host")
    bo.from_menu("Pause")

    ada.button("Play now").wait_for()
    ada.page.goto(link)
    ada.click("Take your seat")
    ada.hand.first.wait_for()
    expect(ada.prompt).to_have_text("The game is paused.")
    expect(ada.button("Resume")).to_have_count(0)


def test_a_newcomer_to_an_open_table_watches_until_the_next_deal(server, visit):
    settings = {"listed": True, "allow_late_join": True, "deal_count": 2, "rules": {"hand_size": 3}}
    game = WebGame(server, players=[{"name": "Bo"}, OPEN, BOT], **settings)
    game.call("SeatBot", game.host)
    bo = game.resume(visit, as_host=True)
    bo.click("Menu")
    ada = visit(bo.page.get_by_label("a friend can take over from a bot").input_value(), hurried=True)
    bo.confirm("Close")
    ada.page.get_by_label("Take over the seat and points of").select_option("3")
    ada.ask_for_seat("Ada")
    for _ in range(2):
        expect(ada.prompt).to_have_text("You take the seat of Bot 3 at the next deal.")
        expect(ada.hand).to_have_count(0)
        ada.page.reload()
    expect(bo.seat("Bot 3")).to_contain_text("Next: Ada")
    expect(bo.button("Remove Ada")).to_be_visible()
    ada.sees("You take the seat")
    game.finish(deals=1)
    ada.hand.first.wait_for()
    expect(bo.seat("Ada")).to_be_visible()


def test_a_rematch_is_declined_and_emotes_go_on_after_the_end(server, visit):
    game = WebGame(server, players=[OPEN] * 3, rematch="REMATCH_BY_CONSENT", scripted_deals=[script("3C", "4C", "5C")])
    tokens = [game.guest(name) for name in ("Ada", "Bo", "Cy")]
    game.call("EndGame", game.host)
    ada, bo = (visit(game.watch_link, **saved(server, guest=token)) for token in tokens[:2])
    expect(bo.page.get_by_role("main").get_by_role("heading", name="The game is over")).to_have_count(1)
    expect(bo.prompt).to_be_empty()
    ada.click("Say something")
    ada.confirm("Good game!")
    expect(bo.page.locator(".standings li", has_text="Ada")).to_contain_text("Good game!")

    game.call("Rematch", tokens[2])
    expect(ada.prompt).to_contain_text("Ready for a rematch: Cy.")
    bo.click("No thanks")
    bo.button("Play now").wait_for()
    ada.click("Join the rematch")
    ada.hand.first.wait_for()
    assert [player["name"] for player in view_of(server, ada.game_id())["players"]] == ["Ada", "Bot 2", "Cy"]
    expect(bo.my_games).to_have_count(0)
