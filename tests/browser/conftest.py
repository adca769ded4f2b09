"""The production server and the system's Chromium, or Firefox under `make test-firefox`."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.server import serving

_ENGINE = os.environ.get("WORKINGS_BROWSER", "chromium")
_PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome", "chrome"),
    "firefox": ("firefox-esr", "firefox"),
}

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    setting = f"WORKINGS_{_ENGINE.upper()}"
    path = os.environ.get(setting) or next(
        filter(None, map(shutil.which, _PROGRAMS[_ENGINE])), None
    )
    if not path:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"Browser tests need {_ENGINE.title()} on PATH, or its path in {setting}.")
    channel = "moz-firefox" if _ENGINE == "firefox" else None  # WebDriver BiDi, for a stock Firefox
    with sync_playwright() as playwright:
        yield playwright[_ENGINE].launch(executable_path=path, channel=channel)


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
        if _ENGINE == "firefox":
            options.pop("permissions", None)  # its clipboard needs none, and it knows none by name
        contexts.append(browser.new_context(base_url=site, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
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
