"""Stepping through a finished deal shows the hands that the players really held."""

import pytest
from playwright.sync_api import expect

from tests.support.tables import people
from tests.system.web.games import ScriptedGame, WebGame

pytestmark = pytest.mark.long

RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
STEP_THROUGH = """async () => {
    const steps = [];
    for (const next = document.querySelector('[aria-label="Next move"]'); ; ) {
        const hands = [...document.querySelectorAll('.in-hand')];
        steps.push(hands.map(hand => [...hand.children].map(card => card.ariaLabel)));
        if (next.ariaDisabled === 'true') return steps;
        await next.click();
    }
}"""


def in_words(card):
    rank = RANKS[[*map(str, range(2, 11)), *"JQKA"].index(card[:-1])] if card != "JK" else None
    return f"{rank} of {SUITS[card[-1]]}" if rank else "joker"


@pytest.mark.parametrize(("preset", "players"), [("presidentin_koira", 5), ("daifugo_party", 4)])
def test_every_step_has_every_hand_as_it_was(server, visit, preset, players):
    game = WebGame(server, preset=preset, players=people(players), deal_count=3)
    game.finish(deals=1)
    held = []
    while len(game.view().results) < 2:
        held.append([list(map(in_words, game.view(player).you.hand)) for player in game.tokens])
        game.take_hint()

    spectator = visit(game.watch_link)
    spectator.click("Review a deal")
    expect(spectator.page.get_by_label("Deal to review")).to_have_value("2")
    assert spectator.page.evaluate(STEP_THROUGH)[:-1] == held
    told = spectator.page.locator(".told")
    expect(told).to_contain_text("won deal 2")
    spectator.page.get_by_role("slider").press("ArrowLeft")
    expect(told).not_to_contain_text("won deal 2")
    spectator.page.get_by_role("heading", name="Review").press("ArrowRight")
    expect(told).to_contain_text("won deal 2")
    spectator.page.get_by_label("Deal to review").select_option("1")
    expect(told).to_contain_text("Deal 1:")


def test_only_the_host_reviews_prearranged_cards(server, visit):
    game = ScriptedGame(server, ["3C", "4C", "5C"])
    game.join("Ada")
    game.finish()
    bo = game.resume(visit, 2)
    bo.sees("Ada wins!")
    expect(bo.button("Review a deal")).to_have_count(0)
    ada = game.resume(visit, as_host=True)
    ada.click("Review a deal")
    expect(ada.page.locator(".in-hand")).to_have_text(["3", "4", "5"])
