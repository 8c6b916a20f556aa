"""Two people and a bot play shuffled games from the first screen to the standings, by clicking."""

import pytest
from playwright.sync_api import expect

from tests.support.processes import wait_until
from tests.system.web.visitor import PHONE

pytestmark = pytest.mark.long

BOT = 3


def click_cards(visitor, move):
    if move["action"] == "MOVE_ACTION_PASS":
        visitor.page.locator(".pass").click()
        return
    visitor.choose(" ".join(move["cards"]))
    for position in move["positions"]:
        visitor.page.locator(".blind .slot").nth(position).click()
    visitor.send()


def next_human_turn(rest, path, after):
    """The view once a person is to move in a later turn, or the game is over."""

    def arrived():
        view = rest.json("GET", path)["game"]
        return ("turn" not in view or (view["turn"]["number"] > after and view["turn"]["player"] != BOT)) and view

    return wait_until(arrived)


@pytest.mark.parametrize("preset", ["president", "presidentin_koira"])
def test_two_people_and_a_bot_play_two_deals(server, rest, visit, preset):
    ada = visit(server.http_url, hurried=True)
    invite_link = ada.host("Ada", preset, friends=1, bots=1, dealCount=2, botDelay="0s")
    bo = visit(invite_link, hurried=True, **PHONE).join("Bo")
    path = f"/v1/games/{ada.game_id()}"
    bo_token = bo.saved("guest")

    moves = 0
    view = next_human_turn(rest, path, after=0)
    while turn := view.get("turn"):
        visitor = (ada, bo)[turn["player"] - 1]
        on_turn = visitor.page.locator(f'[data-sequence="{view["sequence"]}"] .my-turn .prompt')
        on_turn.wait_for()
        if (moves := moves + 1) in (5, 6):
            hand = visitor.cards()
            visitor.page.reload()
            on_turn.wait_for()
            assert visitor.cards() == hand
            expect(visitor.page.locator(".log")).to_contain_text("Deal 1:")
        if visitor is ada:
            ada.follow_the_hint()
        else:
            click_cards(bo, rest.json("GET", f"{path}:suggestMove", bo_token)["move"])
        view = next_human_turn(rest, path, after=turn["number"])

    assert (view["status"], len(view["results"])) == ("GAME_STATUS_FINISHED", 2)
    for visitor in (ada, bo):
        for player in view["players"]:
            row = visitor.page.locator(".standings li", has=visitor.page.get_by_text(player["name"], exact=True))
            expect(row).to_contain_text(f"{player['points']} point")

    secrets = [bo_token, ada.saved("guest")]
    for url in ada.urls + bo.urls:
        assert url.startswith(server.http_url)
        assert not any(secret in url.partition("#")[0] for secret in secrets)
