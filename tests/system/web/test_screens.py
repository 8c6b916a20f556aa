"""Every screen, at the sizes of a phone held either way and of a laptop. With SCREENSHOTS=folder, they are saved."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.system.javascript.node import with_packages
from tests.system.web.games import serving_queues
from tests.system.web.scenes import AT_THE_TABLE, ELSEWHERE

pytestmark = pytest.mark.long

HERE = Path(__file__).parent
SIZES = [(360, 740), (740, 360), (844, 390), (1280, 800)]
CARD_BOXES = """() => [...document.querySelectorAll('.slot, .centre .card, .controls button')]
    .map(node => node.getBoundingClientRect().toJSON())"""


def at_each_size(visitor, name):
    for width, height in SIZES:
        visitor.page.set_viewport_size({"width": width, "height": height})
        visitor.page.evaluate("new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
        if folder := os.environ.get("SCREENSHOTS"):
            visitor.page.screenshot(path=f"{folder}/{name} {width}.png")
        yield width


def serious_faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate((with_packages(HERE) / "node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [f"{each['id']}: {node['target']}: {node['failureSummary']}" for each in serious for node in each["nodes"]]


@pytest.mark.parametrize("name", AT_THE_TABLE)
def test_all_that_a_player_needs_is_in_view_and_stays_in_place(server, visit, name):
    visitor, faults = AT_THE_TABLE[name](server, visit), []
    page = visitor.page
    for width in at_each_size(visitor, name):
        faults += [(width, fault) for fault in page.evaluate((HERE / "layout.js").read_text())]
        if width == 360:
            faults += serious_faults(page)
        if (last_card := page.locator(".fan").first.locator(".slot").last).count():
            before = page.evaluate(CARD_BOXES)
            for _ in range(2):
                last_card.click()
                assert page.evaluate(CARD_BOXES) == before
    assert faults + serious_faults(page) == []


@pytest.mark.parametrize("name", ELSEWHERE)
def test_the_other_screens_are_accessible_and_never_scroll_sideways(server, visit, name):
    visitor = ELSEWHERE[name](server, visit)
    too_wide = """[document.documentElement, ...document.querySelectorAll('dialog, .standings')]
        .filter(node => node.scrollWidth > node.clientWidth).length"""
    for width in at_each_size(visitor, name):
        assert visitor.page.evaluate(too_wide) == 0, width
        if name.startswith("review"):
            assert visitor.page.evaluate((HERE / "layout.js").read_text()) == [], width
        if width in (360, 1280):
            assert serious_faults(visitor.page) == []


def test_the_first_screen_with_queues_is_accessible_and_leads_with_play_now(serving, tmp_path_factory, visit):
    with serving_queues(serving, tmp_path_factory) as server:
        ada = visit(server.http_url)
        ada.sees("Ranked")
        for width in at_each_size(ada, "queues"):
            assert ada.page.evaluate("document.documentElement.scrollWidth") == width
            if width in (360, 1280):
                expect(ada.button("Play now")).to_be_in_viewport(ratio=1)
                assert serious_faults(ada.page) == []
        ada.page.goto("about:blank")


def test_ten_scores_and_ten_standings_need_no_scrolling(server, visit):
    hidden = """selector => [...document.querySelectorAll(selector)].map(row => {
        const { left, bottom } = row.getBoundingClientRect();
        return !row.contains(document.elementFromPoint(left + 25, bottom - 3));
    })"""
    ada = ELSEWHERE["standings"](server, visit)
    for _ in at_each_size(ada, "standings"):
        assert ada.page.evaluate(hidden, ".standings li") == [False] * 10
    assert ada.page.evaluate(hidden, ".scores tbody tr") == [False] * 10
    assert "residentti" not in ada.page.locator(".standings").inner_text(), "the last deal's titles are no standings"
