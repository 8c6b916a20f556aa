"""Events are played out in order, and what decides a trick or a deal is held on the felt."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tests.support.processes import wait_until
from tests.support.tables import BOT, OPEN, script
from tests.system.web.games import ScriptedGame, WebGame, deck
from tests.system.web.visitor import PHONE

pytestmark = pytest.mark.long

RECORD_THE_FELT = """() => {
    const look = () => {
        const cards = [...document.querySelectorAll('.centre .play [role=img]')].map(each => each.ariaLabel);
        const caption = [...document.querySelectorAll('.caption p')].map(each => each.textContent);
        const scene = `${cards.join(', ')}: ${caption.join('. ')}`;
        if (scene !== scenes.at(-1)) scenes.push(scene);
    };
    window.scenes = [];
    new MutationObserver(look).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def recorded(visitor):
    visitor.page.evaluate(RECORD_THE_FELT)
    return lambda: visitor.page.evaluate("scenes")


def test_the_last_play_of_a_deal_is_held_with_its_outcome(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"], ["3C 4D", "6C 7C", "8C AC"])
    ada = game.seat(visit)
    scenes = recorded(ada)
    ada.play("3C")
    game.move(2, "4C")
    ada.caught_up(game)
    assert scenes()[-3:] == [
        "three of clubs, four of clubs: Bo comes 2nd",
        "three of clubs, four of clubs: Bo comes 2nd. Ada won deal 1",
        ": Ada won deal 1",
    ]


def test_a_contest_from_the_stock_is_turned_up_card_by_card_and_stays_until_the_draw(server, visit):
    hands = ["KC 6C 7C", "3D 4D 5D", "KH 8H 9H"]
    game = ScriptedGame(server, hands, stock="2C 2D 2H 4S 9S", preset="presidentin_koira")
    ada = game.seat(visit)
    scenes = recorded(ada)
    ada.play("KC")
    game.move(2, "3D")
    game.move(3, "KH")
    ada.sees("blind from Cy")
    trick = "king of clubs, three of diamonds, king of hearts"
    assert scenes()[-4:] == [
        f"{trick}: ",
        f"{trick}, four of spades: ",
        f"{trick}, four of spades, nine of spades: ",
        f"{trick}, four of spades, nine of spades: Cy wins 5 cards",
    ]
    expect(ada.page.locator(".rounds")).to_have_css("opacity", "1")


def test_the_felt_says_why_a_player_with_only_jokers_comes_last(server, visit):
    game = ScriptedGame(server, ["3C JK", "4C 5C", "6C 7C"], rules={"jokers": 1})
    ada = game.seat(visit)
    ada.play("3C")
    expect(ada.page.locator(".caption")).to_have_text("Ada is left with only jokers and comes 3rd")


def test_a_double_click_on_pass_passes_once(server, visit):
    deal = script("4C 4D", "3C 6C 8C 10C QC AC", "5D 7D 9D JD KD 2D")
    game = WebGame(server, players=[OPEN, BOT, BOT], scripted_deals=[deal], deal_count=1)
    ada = game.seat(visit, hurried=True)
    ada.wait_for_turn()
    ada.button("Pass").hover()
    for click_count in (1, 2):
        turn = game.view().turn.number
        ada.page.mouse.down(click_count=click_count)
        ada.page.mouse.up(click_count=click_count)
        if click_count == 1:
            expect(ada.log).to_contain_text("Ada passes")
            ada.wait_for_turn()
    ada.click("Hint")
    expect(ada.button("Pass")).to_be_enabled()
    assert game.view().turn.number == turn


def test_what_was_missed_is_not_played_out(server, visit):
    game = ScriptedGame(server, ["3C KC", "4C KD", "5C KH"])
    ada = game.seat(visit)
    ada.play("3C")
    ada.sees("Waiting for Bo")
    scenes = recorded(ada)
    ada.page.clock.install()
    ada.page.clock.pause_at(ada.page.evaluate("Date.now() / 1000 + 60"))
    game.move(2, "4C")
    game.move(3, "5C")
    # The page's clock has stopped, so no hold could have run out.
    ada.wait_for_turn()
    assert scenes()[-1] == "three of clubs, four of clubs, five of clubs: Cy"


def test_cards_fly_unless_motion_is_reduced(server, visit):
    game = ScriptedGame(server, ["3C 7C 8C", "4C", "5C"], rules={"seven_gives": True})
    count = """() => {
        window.flights = 0;
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) { flights++; return animate.apply(this, how); };
    }"""
    ada, still = game.seat(visit, reduced_motion="no-preference"), visit(game.watch_link)
    for visitor in (ada, still):
        visitor.caught_up(game)
        visitor.page.evaluate(count)
    ada.play("7C")
    ada.sees("Give any card to Bo.")
    ada.play("3C")
    still.sees("Ada gives a card to Bo")
    ada.sees("Waiting for Bo")
    assert [visitor.page.evaluate("flights") for visitor in (ada, still)] == [2, 0]
    expect(ada.page.locator(".flying")).to_have_count(0)


def test_a_click_on_the_felt_skips_to_the_present(server, visit):
    game = ScriptedGame(server, ["3C KC", "4C KD", "5C KH"])
    ada = game.seat(visit)
    ada.wait_for_turn()
    ada.page.evaluate("() => { const later = setTimeout; window.setTimeout = (act, ms) => later(act, ms * 1000); }")
    ada.play("3C")
    game.move(2, "4C")
    game.move(3, "5C")
    ada.sees("Waiting for Bo")
    wait_until(lambda: ada.page.locator(".centre").click() or ada.page.locator(".my-turn").count())


def test_a_timeout_is_told_with_what_a_second_one_does(server, visit):
    game = ScriptedGame(server, [" ".join(deck("3 9")), "4C 5C", "6C 7C"], turn_timeout=timedelta(seconds=2))
    ada = game.seat(visit, **PHONE)
    game.call("SetPaused", game.host, paused=True)
    ada.choose("9S")
    game.call("SetPaused", game.host, paused=False)
    expect(ada.notice).to_contain_text("Your time ran out, and a move was made for you. If you miss your next turn too")
    assert ada.cards('[aria-pressed="true"]') == ""


def test_a_turn_and_its_timeout_show_through_a_dialog(server, visit):
    game = ScriptedGame(server, ["4C 9C", "3C 5C", "6C 7C"], turn_timeout=timedelta(seconds=3))
    ada = game.seat(visit, **PHONE)
    ada.click("Menu")
    game.move(2, "3C")
    game.move(3, "6C")
    dialog = ada.page.get_by_role("dialog")
    expect(dialog.locator(".reminder")).to_contain_text("Your turn")
    expect(dialog.get_by_role("timer")).to_be_visible()
    expect(dialog.get_by_role("alert")).to_contain_text("Your time ran out")
    ada.confirm("OK")
