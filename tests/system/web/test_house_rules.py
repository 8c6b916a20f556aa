"""The form, the help and the table, under rules that are not the usual ones."""

import pytest
from playwright.sync_api import expect

from tests.support.tables import BOT, OPEN, script
from tests.system.web.games import ScriptedGame, WebGame, view_of
from tests.system.web.visitor import PHONE

pytestmark = pytest.mark.long


def help_of(visitor):
    visitor.page.locator(".tools button").first.click()
    text = visitor.page.get_by_role("dialog").inner_text()
    visitor.page.keyboard.press("Escape")
    return text


def test_a_player_jumps_in_with_one_tap(server, visit):
    game = ScriptedGame(server, ["7H 7S 9C", "3C 7C 7D", "4C 9D", "5C 6C"], preset="american")
    ada = game.seat(visit)
    game.move(2, "7C 7D")
    expect(ada.prompt).to_contain_text("You can jump in with")
    assert ada.cards(".playable") == "7H 7S"
    ada.click("Jump in")
    expect(ada.log).to_contain_text("Ada jumps in with")
    expect(ada.prompt).to_contain_text("Your lead")


def test_a_skip_is_no_pass(server, visit):
    game = ScriptedGame(server, ["8H 9C", "3C 7C", "7D 9D"], preset="american")
    ada = game.seat(visit)
    game.move(2, "7C")
    game.move(3, "7D")
    expect(ada.seat("Ada").locator(".remark")).to_have_text("Skipped")
    expect(ada.prompt).to_have_text("You are skipped. Waiting for Bo…")


@pytest.mark.parametrize("second_click_counts", [2, 1], ids=["mouse", "touch"])
def test_a_double_click_on_play_does_not_jump_in(server, visit, second_click_counts):
    game = ScriptedGame(server, ["3C JC JD JH JS", "4C 5C", "6C 7C"], preset="american")
    ada = game.seat(visit, hurried=True)
    ada.wait_for_turn()
    ada.choose("JC JD")
    clicks_again = """detail => new Promise(done => {
        const button = document.querySelector('.send');
        const click = (detail) => button.dispatchEvent(new MouseEvent('click', { bubbles: true, detail }));
        new MutationObserver((_, observer) => {
            if (button.textContent !== 'Jump in') return;
            observer.disconnect();
            done(click(detail));
        }).observe(button, { subtree: true, characterData: true });
        click(1);
    })"""
    ada.page.evaluate(clicks_again, second_click_counts)
    expect(ada.button("Jump in")).to_be_enabled()
    assert game.view(ada.saved("guest")).you.hand == ["3C", "JH", "JS"]


def test_there_is_time_to_jump_in_among_instant_bots(server, visit):
    deal = script("3C 7D 7H 7S 9C", "7C KC", "8C 8D")
    game = WebGame(server, players=[OPEN, BOT, BOT], scripted_deals=[deal], preset="american")
    ada = game.seat(visit)
    ada.play("3C")
    ada.click("Jump in")
    expect(ada.log).to_contain_text("Ada jumps in")


def test_the_felt_shows_points_a_reset_of_the_titles_and_a_tie_between_deals(server, visit):
    deals = [["3C", "4C", "5C"]] * 2
    game = ScriptedGame(
        server, *deals, rules={"title_reset_streak": 2}, place_points=[1, 1], target_points=1, deal_count=3
    )
    game.join("Ada")
    game.finish(deals=2)
    ada = game.resume(visit, **PHONE)
    expect(ada.page.locator(".sign")).to_have_text(["Titles reset: 2 wins in a row", "Tied at 2: play goes on"])
    expect(ada.page.locator(".remark")).to_have_text(["2 pts", "2 pts", "0 pts"])


def test_sevens_give_and_tens_discard(server, visit):
    game = ScriptedGame(server, ["3D 4C 7C 9S 10C KH", "4D 6D", "5C 6C"], preset="daifugo_party")
    ada = game.seat(visit)
    ada.play("7C")
    expect(ada.prompt).to_have_text("Give any card to Bo.")
    ada.choose("3D")
    ada.click("Give")
    game.move(2)
    game.move(3)
    expect(ada.prompt).to_contain_text("Your lead")
    ada.play("10C")
    expect(ada.prompt).to_have_text("Discard any card.")
    ada.choose("4C")
    ada.click("Discard")
    expect(ada.page.locator(".caption")).to_have_text("Ada discards 4")
    assert (ada.cards(), game.view(2).you.hand) == ("9S KH", ["3D", "4D", "6D"])


def test_a_president_who_must_return_the_worst_cards_is_told_so(server, visit):
    deals = (["3C", "4C", "5C"], ["3C 4D 5D", "6C 7C", "8C AC 2C"])
    game = ScriptedGame(server, *deals, rules={"exchange_return": "EXCHANGE_RETURN_WORST"})
    ada = game.seat(visit, hurried=True)
    ada.play("3C")
    game.move(2, "4C")
    game.move(3, "AC 2C", "GIVE")
    expect(ada.prompt).to_have_text("Give your 2 worst cards to Cy.")


def test_a_table_for_two_plays_to_a_score(server, visit):
    ada = visit(server.http_url)
    ada.fill_in("Ada", bots=1, targetPoints=5)
    ada.sees("Each player is dealt 17 cards")
    ada.click("Deal the cards")
    expect(ada.hand).to_have_count(17)
    expect(ada.page.locator(".seat")).to_have_count(2)
    ada.sees("Deal 1 · playing to 5 points")
    assert view_of(server, ada.game_id())["dealCount"] == 100
    assert "one player alone leads with at least 5 points" in help_of(ada)


def test_daifugo_words_and_draws_its_plays_rightly(server, visit):
    game = ScriptedGame(server, ["3D 5H 6H JC JK", "4C", "5C"], preset="daifugo", rules={"jack_reverses": True})
    ada = game.seat(visit, hurried=True)
    ada.choose("5H 6H JK")
    ada.page.get_by_role("radio", name="four of hearts").check()
    ada.send()
    expect(ada.page.locator(".pile").get_by_role("img")).to_have_accessible_name(
        "joker, five of hearts, and six of hearts"
    )
    game.move(2)
    game.move(3)
    expect(ada.prompt).to_have_text("The trick is yours. Pass to take it.")
    with ada.page.expect_response("**/*:suggestMove*"):
        ada.click("Hint")
    expect(ada.prompt).to_have_text("The trick is yours. Pass to take it.")
    ada.click("Pass")
    expect(ada.prompt).to_contain_text("Your lead")
    ada.play("JC")
    expect(ada.log.locator(".rankOrderReversed")).to_have_text("The order is reversed: low cards beat high ones")


def test_the_help_follows_the_form_and_names_what_is_turned_off(server, visit):
    ada = visit(server.http_url)
    ada.fill_in("Ada", "presidentin_koira")
    usual = help_of(ada)
    for words in ("First, win the cards", "left with only jokers", "2 best cards", "aces highest", "two of spades"):
        assert words in usual
    assert "Turned off" not in usual

    ada.page.get_by_text("House rules").click()
    ada.fill_in("Ada", "presidentin_koira", leadCard="", exchangeCount=0, jokers=0)
    ada.page.get_by_label("The highest rank ends the trick").uncheck()
    in_force, turned_off = help_of(ada).split("Turned off at this table")
    for words in ("best cards", "oker", "pening card", "highest rank ends"):
        assert words not in in_force
    for words in ("Opening card: None", "Cards that the president trades: 0", "The highest rank ends the trick"):
        assert words in turned_off


def test_the_finnish_help_is_all_in_finnish(server, visit):
    text = help_of(ScriptedGame(server, ["3D", "4C", "5C"], preset="daifugo").seat(visit, locale="fi"))
    assert ("Neljä samaa kääntää" in text, "Välilyönti" in text, "Space" in text) == (True, True, False)


def test_house_rules_outlive_a_change_of_game(server, visit):
    ada = visit(server.http_url).set_up()
    ada.page.get_by_text("House rules").click()
    ada.page.get_by_label("Players change seats by place").check()
    ada.fill_in("Ada", "tycoon")
    expect(ada.page.get_by_label("Players change seats by place")).to_be_checked()
    expect(ada.page.get_by_label("An eight ends the trick")).to_be_checked()


@pytest.mark.parametrize(
    ("preset", "fields", "words"),
    [
        ("daifugo", {"decks": 2}, "”Kortlekar” och ”Stegar på minst tre kort i samma färg får spelas”"),
        ("daifugo", {"followCount": "FOLLOW_COUNT_AT_LEAST"}, "”Antal kort att lägga på” och ”Stegar"),
        ("president", {"handSize": 30}, "”Kort till varje spelare” och det här antalet spelare"),
        ("president", {"completion": "COMPLETION_IN_TURN"}, "avslutar sticket” och ”Fylla på till fyra lika”"),
        ("presidentin_koira", {"handSize": 5}, "”Korten vinns först i stick” och ”Kort till varje spelare”"),
    ],
)
def test_rules_that_clash_are_named_in_the_words_of_the_form(server, visit, preset, fields, words):
    ada = visit(server.http_url, locale="sv").allow_failed_requests().set_up()
    ada.page.get_by_text("Husregler").click()
    ada.fill_in("Ada", preset, **fields)
    ada.click("Dela ut korten")
    expect(ada.notice).to_contain_text(words)
    expect(ada.notice.locator("[lang=en]")).to_have_count(0)
    ada.click("Återställ reglerna")
    ada.click("Dela ut korten")
    ada.hand.first.wait_for()
