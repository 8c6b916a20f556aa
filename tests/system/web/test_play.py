"""Each part of a deal, on scripted cards."""

import re

import pytest
from playwright.sync_api import expect

from tests.system.web.games import ScriptedGame, deck
from tests.system.web.visitor import PHONE

pytestmark = pytest.mark.long

CHOSEN = '[aria-pressed="true"]'


def test_only_cards_that_can_follow_are_lit(server, visit):
    game = ScriptedGame(server, ["4C 4D 9C 9D KH", "5C 6C", "3C 7H 7S"])
    ada = visit(game.invite_link).join("Ada")
    game.move(3, "7H 7S")
    ada.wait_for_turn()
    assert (ada.cards(".playable"), ada.cards(".unplayable")) == ("9C 9D", "4C 4D KH")
    expect(ada.card("KH")).to_have_accessible_name("king of hearts, not playable now")
    expect(ada.page.locator(".pile").get_by_role("img")).to_have_accessible_name("seven of hearts and seven of spades")
    expect(ada.page.locator("ul[aria-live]")).to_contain_text("Cy plays")


def test_a_card_of_another_move_replaces_the_choice(server, visit):
    ada = visit(ScriptedGame(server, ["3C 3D 9C", "5C", "6C"]).invite_link).join("Ada")
    ada.wait_for_turn()
    ada.choose("3C 3D")
    assert ada.cards(CHOSEN) == "3C 3D"
    ada.choose("9C")
    assert ada.cards(CHOSEN) == "9C"


def test_a_deal_is_played_by_keyboard_alone(server, visit):
    game = ScriptedGame(server, ["3C 7H 7S KD", "4C AC", "5C 6C"])
    ada = visit(game.invite_link)
    keyboard = ada.page.keyboard

    def press(keys):
        for key in keys.split():
            keyboard.press(key)

    ada.page.get_by_label("Your name").wait_for()
    press("Tab Tab Tab Tab A d a Enter")
    ada.wait_for_turn()
    press("Space Escape ArrowRight Space ArrowRight Space")
    assert ada.cards(CHOSEN) == "7H 7S"
    press("Enter")
    game.move(2)
    game.move(3)
    expect(ada.prompt).to_contain_text("Your lead")
    press("Home Space Enter")
    game.move(2, "AC")
    game.move(3)
    expect(ada.prompt).to_contain_text("nothing to play")
    press("p")
    game.move(2, "4C")
    game.move(3, "5C")
    expect(ada.prompt).to_contain_text("Play on the table, or pass")
    press("h")
    expect(ada.card("KD")).to_have_attribute("aria-pressed", "true")
    press("Enter")
    ada.sees("Bo wins!")


@pytest.mark.parametrize(("stands_for", "name"), [("4H", "four of hearts"), ("7H", "seven of hearts")])
def test_the_player_chooses_what_a_joker_stands_for(server, visit, stands_for, name):
    game = ScriptedGame(server, ["3D 5H 6H JK", "4C", "5C"], preset="daifugo")
    ada = visit(game.invite_link).join("Ada")
    ada.wait_for_turn()
    ada.choose("5H 6H JK")
    readings = ada.page.get_by_role("radiogroup", name="Joker stands for").get_by_role("radio")
    expect(readings).to_have_count(2)
    expect(ada.page.get_by_role("radio", name="seven of hearts")).to_be_checked()
    ada.page.get_by_role("radio", name=name).check()
    ada.send()
    expect(ada.page.locator(".caption").get_by_role("img")).to_have_accessible_name(name)
    assert game.view().table[0].joker_as == [stands_for]


def test_a_suit_lock_and_a_revolution_are_shown(server, visit):
    game = ScriptedGame(server, ["3D 4C 4D 4H 4S 9C", "5D 6C", "KC"], preset="daifugo")
    ada = visit(game.invite_link).join("Ada")
    ada.play("4C 4D 4H 4S")
    expect(ada.page.locator(".sign")).to_have_text("Reversed: low beats high")

    game = ScriptedGame(server, ["3D 9C", "5D 6C", "KC"], preset="daifugo")
    ada.page.goto(game.invite_link)
    ada.join("Ada").play("3D")
    game.move(2, "5D")
    expect(ada.page.locator(".sign").get_by_role("img")).to_have_accessible_name("diamonds")


def test_a_contest_and_the_blind_draw_are_played(server, visit):
    hands = ["KC 6C 7C", "3D 4D 5D", "KH 8H 9H"]
    game = ScriptedGame(server, hands, stock="2C 2D 2H", preset="presidentin_koira")
    ada = visit(game.invite_link).join("Ada")
    expect(ada.page.get_by_role("img", name="Stock: 3 cards")).to_be_visible()
    ada.play("KC")
    game.move(2, "3D")
    game.move(3, "KH")
    expect(ada.prompt).to_contain_text("A tie!")
    expect(ada.seat("Cy")).to_contain_text("Tied")
    ada.play("6C")
    game.move(3, "9H")

    expect(ada.prompt).to_have_text("Draw 2 cards blind from Cy.")
    hidden = ada.page.get_by_role("toolbar", name="The cards of Cy").get_by_role("button")
    expect(hidden).to_have_count(7)
    hidden.nth(0).click()
    hidden.nth(6).click()
    ada.click("Draw")
    expect(ada.hand).to_have_count(4)
    assert game.events()[-2].cards_moved.positions == [0, 6]


def test_the_president_gets_the_best_cards_and_gives_any_back(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"], ["3C 4D 5D", "6C 7C", "8C AC 2C"])
    ada = visit(game.invite_link).join("Ada")
    ada.play("3C")
    game.move(2, "4C")
    expect(ada.page.locator(".verdict")).to_have_text("Ada won deal 1")
    expect(ada.seat("Ada")).to_contain_text("President")
    game.move(3, "AC 2C", "GIVE")
    expect(ada.prompt).to_have_text("Give any 2 cards to Cy.")
    assert ada.cards(".fresh") == "AC 2C"
    ada.play("3C 4D")
    expect(ada.prompt).to_contain_text("Your lead")
    assert ada.cards() == "5D AC 2C"


def test_the_last_player_is_asked_for_their_best_cards_even_if_they_may_choose(server, visit):
    game = ScriptedGame(server, ["5C 6C", "3C", "4C"], ["5C 5D 5H 2S", "6C 7C", "8C AC"])
    game.join("Ada")
    game.move(2, "3C")
    game.move(3, "4C")
    expect(game.resume(visit).prompt).to_have_text("Give your 2 best cards to Bo.")


def test_a_card_that_clears_the_table_stays_in_sight(server, visit):
    game = ScriptedGame(server, ["3D 8C", "4C", "5C"], preset="tycoon")
    ada = visit(game.invite_link).join("Ada")
    ada.play("8C")
    expect(ada.page.locator(".caption")).to_have_text("Ada clears with an eight")
    expect(ada.page.locator(".pile").get_by_role("img")).to_have_accessible_name("eight of clubs")


def test_the_clock_follows_the_server_when_the_browser_has_the_wrong_time(server, visit):
    ada = visit(ScriptedGame(server, ["3C", "4C", "5C"], turn_timeout={"seconds": 600}, deal_pause={}).invite_link)
    ada.page.clock.set_system_time("2001-01-01")
    ada.page.reload()
    ada.join("Ada")
    expect(ada.seat("Ada").get_by_role("timer")).to_have_accessible_name(re.compile(r"^5\d\d seconds left"))


def test_a_spectator_sees_the_table_but_no_hand(server, visit):
    game = ScriptedGame(server, ["3C 4D", "5C", "6C"])
    ada = visit(game.invite_link).join("Ada")
    spectator = visit(game.watch_link)
    ada.play("3C")
    expect(spectator.prompt).to_have_text("You are watching. Waiting for Bo…")
    expect(spectator.page.locator("svg.card")).to_have_count(1)


def test_a_card_is_chosen_by_a_tap_on_its_index(server, visit):
    cards = deck("3 4 5 6 7 8 9 10 J Q")
    ada = ScriptedGame(server, [" ".join(cards), "KC", "AC"]).seat(visit, **PHONE)
    ada.wait_for_turn()
    for card in (cards[0], cards[19], cards[39]):
        ada.card(card).tap()
        assert ada.cards(CHOSEN) == card


def test_a_hint_is_announced_and_enter_then_plays_it(server, visit):
    game = ScriptedGame(server, ["3C", "4C 5C", "6C 7C"])
    ada = game.seat(visit)
    ada.wait_for_turn()
    ada.button("Hint").press("Enter")
    expect(ada.page.get_by_role("status").filter(has_text="Hint:").get_by_role("img")).to_have_accessible_name(
        "three of clubs"
    )
    ada.page.keyboard.press("Enter")
    expect(ada.log).to_contain_text("Ada plays 3")


def test_the_keyboard_is_taken_to_the_cards_of_a_blind_draw(server, visit):
    game = ScriptedGame(server, ["3C 6C 7C", "3D 4D 5D", "KH 8H 9H"], stock="2C 2D 2H", preset="presidentin_koira")
    ada = game.seat(visit, hurried=True)
    ada.wait_for_turn()
    ada.card("3C").press("Space")
    ada.page.keyboard.press("Enter")
    game.move(2, "4D")
    game.move(3, "KH")
    expect(ada.button("Hidden card 1")).to_be_focused()
    for key in ("Space", "ArrowRight", "Space", "Enter"):
        ada.page.keyboard.press(key)
    expect(ada.hand).to_have_count(5)
    expect(ada.page.locator(".hand :focus")).to_have_count(1)


def test_fourteen_seats_and_forty_cards_fit_a_phone(server, visit):
    cards = deck("3 4 5 6 7 8 9 10 J Q K A 2")
    hands = [" ".join(cards[:40]), *cards[-13:]]
    ada = visit(ScriptedGame(server, hands).invite_link, **PHONE).join("Ada")
    expect(ada.hand).to_have_count(40)
    boxes = ada.page.locator(".seat, .slot").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 54
    for index, box in enumerate(boxes):
        assert 0 <= box["left"] < box["left"] + 24 <= box["right"] <= PHONE["viewport"]["width"]
        for other in boxes[:index]:
            across = min(box["right"], other["right"]) - max(box["left"], other["left"])
            down = min(box["bottom"], other["bottom"]) - max(box["top"], other["top"])
            assert min(across, down) < 1
    for card in (cards[0], cards[19], cards[39]):
        ada.card(card).tap()
        assert ada.cards(CHOSEN) == card
