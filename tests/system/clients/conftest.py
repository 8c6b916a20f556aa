import pytest
from playwright.sync_api import sync_playwright

from tests.support.tools import need


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium"), args=["--disable-gpu", "--disable-quic"])
