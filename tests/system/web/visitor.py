"""One person's browser, and what they can do and see in it."""

import re

from playwright.sync_api import expect

PATIENCE_MS = 30_000
_FAILED_REQUEST = re.compile("Failed to load resource|WebSocket connection to .* failed")
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
HIDDEN = "Object.defineProperty(document, 'hidden', { value: true })"
"""A tab in the background does not play events out."""


class Visitor:
    def __init__(self, page):
        self.page = page
        self.prompt = page.locator(".prompt")
        self.notice = page.locator(".notice.refused")
        self.log = page.get_by_role("region", name="Log")
        self.hand = page.locator(".hand .slot")
        self.my_games = page.locator(".my-game")
        self.urls = []
        self._errors = []
        self._requests_may_fail = False
        page.set_default_timeout(PATIENCE_MS)
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and self._errors.append(message.text))

    def allow_failed_requests(self):
        """Chromium itself logs each refusal and broken connection as an error, however well the page copes."""
        self._requests_may_fail = True
        return self

    def unexpected_errors(self):
        return [text for text in self._errors if not (self._requests_may_fail and _FAILED_REQUEST.search(text))]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def confirm(self, name):
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def from_menu(self, name):
        self.click("Menu")
        self.confirm(name)

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def seat(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def set_up(self):
        """Goes from the first screen to the form for a table of one's own, unless that is open."""
        if not self.page.url.endswith("#new"):
            self.page.locator('a[href="#new"]').click()
        return self

    def play_now(self, name, button="Play now"):
        self.page.locator(".play-now [name=name]").fill(name)
        self.click(button)
        self.page.locator(".you-tag").first.wait_for(state="attached")
        return self

    def go_home(self):
        self.page.get_by_role("link", name="Start page").click()
        self.button("Play now").wait_for()
        return self

    def fill_in(self, name, preset="president", **fields):
        """Fills in the form for a table of one's own. `fields` are its drop-down lists."""
        self.set_up()
        self.page.locator(f"[name=preset][value={preset}]").check()
        self.page.locator("[name=name]").fill(name)
        for field, value in fields.items():
            self.page.locator(f"select[name={field}]").select_option(str(value))

    def host(self, name, preset="president", **fields):
        """Opens a table, and gives its invite link."""
        self.fill_in(name, preset, **fields)
        self.click("Open the table")
        return self.invite_link()

    def invite_link(self):
        return self.page.get_by_label("Send this link").input_value()

    def find(self, code):
        self.page.get_by_label("Invite code").fill(code)
        self.click("Find")
        return self

    def ask_for_seat(self, name):
        self.page.locator(".join [name=name]").fill(name)
        self.page.locator(".join button").click()

    def join(self, name):
        self.ask_for_seat(name)
        self.page.locator(".you-tag").first.wait_for(state="attached")
        return self

    def card(self, card, copy=1):
        return self.page.locator(f'.hand [data-slot="{card}/{copy}"]')

    def choose(self, text):
        cards = text.split()
        for index, card in enumerate(cards):
            self.card(card, cards[: index + 1].count(card)).click()

    def wait_for_turn(self):
        self.page.locator(".my-turn .prompt").wait_for()

    def caught_up(self, game):
        self.page.locator(f'[data-sequence="{game.view(game.host).sequence}"]').wait_for()

    def follow_the_hint(self):
        with self.page.expect_response("**/*:suggestMove*"):
            self.page.locator(".hint").click()
        self.page.locator(".controls .primary").click()

    def send(self):
        self.page.locator(".send").click()

    def play(self, cards):
        self.wait_for_turn()
        self.choose(cards)
        self.send()

    def cards(self, which=""):
        slots = self.page.locator(f".hand .slot{which}")
        return " ".join(slots.evaluate_all("slots => slots.map(slot => slot.dataset.slot.split('/')[0])"))

    def game_id(self):
        return re.search(r"game=(\w+)", self.page.evaluate("location.hash"))[1]

    def saved(self, name):
        return self.page.evaluate("name => JSON.parse(localStorage[`president.${name}`] ?? null)", name)
