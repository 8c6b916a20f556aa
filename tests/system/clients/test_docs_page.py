"""/docs, in a real browser."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.ports import free_port
from tests.support.processes import Process
from tests.support.tables import Table, play, script
from tests.support.tools import need

PATIENCE_MS = 60_000
CADDYFILE = """{
    admin off
    default_bind 127.0.0.1
}
%s {
    handle_path /cards/* {
        reverse_proxy %s
    }
    handle {
        respond 404
    }
}
"""


@pytest.fixture
def page(chromium, server):
    """Fails its test on a script error, or on anything that the page's content security policy blocks."""
    expect.set_options(timeout=PATIENCE_MS)
    faults = []
    page = chromium.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", faults.append)
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    page.goto(f"{server.http_url}/docs")
    yield page
    page.close()
    assert faults == []


class SubPathProxy(Process):
    """Caddy, serving the service under /cards/ and nothing elsewhere."""

    def __init__(self, folder, server):
        self.url = f"http://127.0.0.1:{free_port()}"
        (folder / "Caddyfile").write_text(CADDYFILE % (self.url, server.http_url))
        super().__init__([need("caddy"), "run"], folder, {"XDG_CONFIG_HOME": str(folder), "XDG_DATA_HOME": str(folder)})

    def is_ready(self):
        return "serving initial configuration" in self.output()


def open_call(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(name)


def send(page, status="200 OK"):
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("status")).to_have_text(status)
    return page.get_by_role("region", name="Response")


def test_every_call_has_a_page_whose_types_unfold(page, http):
    paths = http.get("/openapi.json").json()["paths"]
    for operation in (operation for verbs in paths.values() for operation in verbs.values()):
        page.evaluate("name => location.hash = name", operation["operationId"])
        expect(page.get_by_role("main")).to_contain_text(operation["description"].replace("`", ""))

    open_call(page, "PlayGame")
    for field in ("token", "moveStatus"):
        expect(page.get_by_role("main").locator("code.name").get_by_text(field, exact=True)).to_be_visible()

    open_call(page, "GetGame")
    page.get_by_text("Fields", exact=True).first.click()
    expect(page.get_by_role("main")).to_contain_text("Player numbers, clockwise round the table.")


def test_a_move_is_made_with_what_earlier_calls_returned(page):
    open_call(page, "CreateGame")
    body = json.loads(page.get_by_label("Body").input_value())
    body["players"][0]["name"] = name = "<img src=x onerror=alert(1)>"
    body["scriptedDeals"] = [{"hands": [{"cards": ["3C", "KH"]}, {"cards": ["5D"]}, {"cards": ["7H"]}]}]
    page.get_by_label("Body").fill(json.dumps(body))
    expect(send(page)).to_contain_text(name)

    for call in ("SuggestMove", "MakeMove"):
        open_call(page, call)
        answer = json.loads(send(page).inner_text())

    assert answer["game"]["players"][0]["cardCount"] == 1


def test_a_stream_shows_events_as_they_come_until_it_is_stopped(page, rest):
    table = Table(rest, "3C 3S", "5D 9C", "7H QS")
    open_call(page, "WatchGame")
    page.get_by_label("gameId").fill(table.id)
    send(page, "200 OK, streaming")
    messages = page.get_by_role("region", name="Events")

    table.move(1, play("3C"))
    expect(messages.locator("summary").first).to_have_text(re.compile(r"\d+: cardsPlayed, turnStarted"))

    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("status")).to_have_text("Stopped")


def test_the_guided_steps_show_live_events_and_keep_the_next_move_ready(page):
    steps = page.get_by_role("main").get_by_role("listitem").get_by_role("link")
    expect(steps).to_have_text(["CreateGame", "WatchGame", "GetGame", "SuggestMove", "MakeMove"])
    open_call(page, "CreateGame")
    body = json.loads(page.get_by_label("Body").input_value())
    body["scriptedDeals"] = [script("3C 9H KH", "4D 5D 6D", "4H 5H 6H")]
    page.get_by_label("Body").fill(json.dumps(body | {"botDelay": "0s"}))
    send(page)
    for call in ("WatchGame", "GetGame", "SuggestMove", "MakeMove"):
        open_call(page, call)
        send(page, "200 OK, streaming" if call == "WatchGame" else "200 OK")

    expect(page.get_by_role("region", name="Events")).to_contain_text("cardsPlayed")
    expect(page.get_by_label("Body")).to_have_value(re.compile(r'"turnNumber": 4,'))
    with page.expect_response("**/*:move") as second_move:
        send(page)
    assert second_move.value.ok


def test_a_games_token_is_not_sent_to_calls_that_would_refuse_it(page):
    for call in ("CreateGame", "ListGames", "DeleteGame"):
        open_call(page, call)
        send(page)


def test_the_pages_work_under_a_path_with_or_without_a_slash(page, start_server, tmp_path, request):
    proxy = SubPathProxy(tmp_path, start_server("--public")).start()
    request.addfinalizer(proxy.stop)
    failed = []
    page.on("response", lambda response: response.status >= 400 and failed.append(response.url))
    for path in ("/cards/docs", "/cards/docs/"):
        assert page.goto(proxy.url + path).ok
        open_call(page, "ListPresets")
        expect(send(page)).to_contain_text("daifugo")

    with page.expect_response(f"{proxy.url}/cards/v1/presets"):
        page.get_by_role("link", name="Web table").click()
    expect(page.get_by_role("button", name="Play now").first).to_be_visible()
    assert failed == []


def test_a_refusal_is_shown_with_its_reason(page):
    open_call(page, "CreateGame")
    page.get_by_label("Body").fill('{"preset": ')
    expect(send(page, "400 Bad Request")).to_contain_text("MALFORMED_REQUEST")


def test_an_enums_values_are_listed_and_offered(page):
    open_call(page, "ListGames")
    page.get_by_text("Values", exact=True).first.click()
    expect(page.get_by_role("listitem").get_by_text("GAME_STATUS_WAITING")).to_be_visible()
    page.get_by_role("combobox").select_option("GAME_STATUS_WAITING")
    send(page)
