"""The production server and the system's Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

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
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("workings"), "serve", f"--port={port}", "--workers=1"]
    folder = tmp_path_factory.mktemp("site")
    address = f"http://127.0.0.1:{port}"
    environment = os.environ | {"WORKINGS_INSTANCE": str(folder)}
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        try:
            _wait_for(address, server)
            yield address
        finally:
            server.terminate()


def _wait_for(address, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return urlopen(f"{address}/healthz", timeout=60).close()
        except OSError:
            time.sleep(0.2)
    pytest.fail("The server did not start.")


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
