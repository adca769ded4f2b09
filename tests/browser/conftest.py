"""The production server and the system's Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import serving

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    path = os.environ.get("WORKINGS_CHROMIUM") or next(
        filter(None, map(shutil.which, _BROWSERS)), None
    )
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("Browser tests need Chromium on PATH, or its path in WORKINGS_CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def site(browser, tmp_path_factory):
    """The address of `workings serve`, started on a new data folder."""
    with serving(tmp_path_factory.mktemp("site")) as server:
        yield server.address


@pytest.fixture
def open_page(browser, site):
    """Opens a tab in a new browser profile. Script errors and policy breaches fail the test."""
    contexts, faults = [], []

    def open_page(**options):
        options = {"viewport": {"width": 1366, "height": 900}} | options
        contexts.append(browser.new_context(base_url=site, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(params=[True, False], ids=["script", "no-script"])
def page(request, open_page):
    """A tab with JavaScript on, then one with it off."""
    return open_page(java_script_enabled=request.param)


@pytest.fixture
def live_page(open_page):
    """A tab with JavaScript on."""
    return open_page()
