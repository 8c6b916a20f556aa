"""What the web table of 0.1.0 saved in a browser, and its links, still open."""

import json

from playwright.sync_api import expect

from tests.support.tables import BOT, OPEN, Table, request_id
from tests.system.web.games import ScriptedGame, saved


def storage_of_0_1_0(created):
    credential = created.credentials[0]
    game = {
        "time": 1798872830193,
        "hostToken": created.host_token,
        "inviteCode": created.invite_code,
        "credential": {"player": 1, "token": credential.token, "watchToken": credential.watch_token},
        "preset": "president",
        "gameId": created.game.game_id,
    }
    return {"president.preset": '"president"', "president.name": '"Ada"', "president.games": json.dumps([game])}


def test_a_saved_seat_and_an_invite_link_still_open(server, rest, visit):
    table = Table(rest, players=[{"name": "Ada"}, OPEN, OPEN, BOT])
    ada = visit(server.http_url)
    ada.page.evaluate("(saved) => Object.assign(localStorage, saved)", storage_of_0_1_0(table.created))
    ada.page.reload()
    ada.page.locator(f'a[href$="#game={table.id}"]').click()

    link = f"{server.http_url}/#game={table.id}&invite={table.created.invite_code}"
    assert ada.invite_link() == link
    visit(link).join("Bo")
    ada.click("Fill up with bots and start")
    expect(ada.hand).to_have_count(13)


def test_a_link_that_moves_a_seat_works_once(server, visit):
    game = ScriptedGame(server, ["3C 7H", "5C", "6C"])
    game.join("Ada")
    laptop = game.resume(visit).allow_failed_requests()
    laptop.wait_for_turn()
    link = f"{game.watch_link}&seat={game.tokens[1]}&host={game.host}"
    phone = visit(link)
    phone.click("Play on this device")
    phone.wait_for_turn()
    assert (phone.cards(), phone.page.url) == ("3C 7H", game.watch_link)
    phone.from_menu("Pause")
    laptop.sees("it was moved to another device")
    expect(laptop.prompt).to_have_text("The game is paused.")
    expect(laptop.hand).to_have_count(0)

    laptop.page.goto(link)
    laptop.click("Play on this device")
    laptop.sees("This link has been used already")
    assert laptop.saved("games") == []


def test_a_join_that_was_saved_unanswered_gets_its_seat(server, visit):
    game = ScriptedGame(server, ["3C", "5C", "6C"])
    game.join("Ada", request_id=(sent := request_id()))
    joining = {"name": "Ada", "inviteCode": game.created.invite_code, "requestId": sent}
    visit(game.invite_link, **saved(server, games=[{"gameId": game.id, "joining": joining}])).wait_for_turn()
