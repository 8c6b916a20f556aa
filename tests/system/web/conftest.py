import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.tools import need
from tests.system.web.visitor import HIDDEN, PATIENCE_MS, Visitor

# Even without a screen, each new window would start processes for its address bar and for a page that never comes.
UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"
FLAGS = ["--disable-gpu", "--disable-quic", f"--disable-features={UNUSED_FEATURES}"]


# Not for the whole session: Playwright keeps an event loop running, which would break other tests' `asyncio.run`.
@pytest.fixture(scope="module")
def browser():
    program = need("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=str(program), args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens a URL in a browser profile of its own, or in a new tab `beside` another visitor.

    Any error in its console that the test did not allow fails it. A `hurried` page shows every event at once.
    """
    visitors = []

    def open_page(url, beside=None, hurried=False, **options):
        options = {"locale": "en-GB", "reduced_motion": "reduce"} | options
        context = beside.page.context if beside else browser.new_context(**options)
        if hurried:
            context.add_init_script(HIDDEN)
        visitors.append(Visitor(context.new_page()))
        visitors[-1].page.goto(url)
        return visitors[-1]

    yield open_page
    errors = [error for visitor in visitors for error in visitor.unexpected_errors()]
    for visitor in visitors:
        # A route that is still being answered would otherwise fail in the next test.
        if not visitor.page.is_closed():
            visitor.page.unroute_all(behavior="ignoreErrors")
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []
