"""What opening the table fetches. `benchmarks/web_load.py` measures the time."""

import re

from playwright.sync_api import expect

from tests.support.tables import BOT
from tests.system.web.games import WebGame

FETCHED = """() => performance.getEntriesByType('resource')
    .map(each => ({ path: new URL(each.name).pathname, bytes: each.transferSize, how: each.initiatorType }))"""


def test_the_first_screen_is_preloaded_in_one_language_and_a_second_visit_fetches_no_file(server, visit):
    ada = visit("about:blank", locale="sv")
    # What the page fetches once it is usable is left out.
    ada.page.add_init_script(f"""new MutationObserver(() => {{
        if (document.querySelector('[name=now]')) window.fetched ??= ({FETCHED})();
    }}).observe(document, {{ subtree: true, childList: true }})""")
    ada.page.goto(server.http_url)
    first = ada.page.wait_for_function("window.fetched").json_value()
    assert len(first) <= 52
    assert sum(each["bytes"] for each in first) < 110_000
    found_late = [each["path"] for each in first if each["path"].endswith(".js") and each["how"] == "script"]
    assert {path.split("/", 3)[-1] for path in found_late} <= {"i18n.js", "locales/sv.js", "main.js"}
    paths = [each["path"] for each in first]
    assert [sum(part in path for path in paths) for part in ("/locales/", "/v1/presets", "/v1/queues")] == [1, 1, 1]

    ada.page.goto("about:blank")
    ada.page.goto(server.http_url)
    second = ada.page.wait_for_function("window.fetched").json_value()
    assert [each["path"] for each in second if each["bytes"] and each["path"].startswith("/table/")] == []


def test_a_long_game_opens_with_its_latest_events_and_any_deal_can_be_reviewed(server, visit):
    game = WebGame(server, players=[BOT] * 4, deal_count=8)
    last = game.finish().sequence
    ada = visit(game.watch_link)
    expect(ada.log).to_contain_text("won deal 8")
    cursors = [int(found[1]) for url in ada.urls if (found := re.search(r"afterSequence=(\d+)", url))]
    assert min(cursors) == last - 250 > 500
    ada.click("Review a deal")
    ada.page.get_by_label("Deal to review").select_option("1")
    expect(ada.page.locator(".told")).to_contain_text("Deal 1:")
    expect(ada.page.locator(".in-hand .chip")).to_have_count(52)
