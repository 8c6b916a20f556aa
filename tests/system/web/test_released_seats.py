"""What the web table of 0.1.0 saved in a browser, and its links, still open."""

import json

from playwright.sync_api import expect

from tests.support.tables import BOT, OPEN, Table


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
