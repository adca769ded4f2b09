"""From a slider's move to the frame that shows the new plots, beside Shiny for Python."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from tests.support.server import free_port, is_listening, running, serving, wait_until

MOVES, WARM_UP = 30, 5
_TIMER = """async ([picture, value]) => {
  const drawn = () => document.querySelector(picture).outerHTML.match(/ (d|src)="[^"]*"/g).join();
  const before = drawn();
  const changed = new Promise((resolve) => {
    const watcher = new MutationObserver(() => drawn() !== before && resolve(watcher.disconnect()));
    watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
  });
  const start = performance.now();
  MOVE;
  await changed;
  await document.querySelector(picture).decode?.();
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
_OURS = """const slider = document.querySelector("[type=range][data-for=field-shape]");
  slider.step = "any";
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }))"""
_SHINY = '$("#shape").data("ionRangeSlider").update({ from: value })'
# Shiny's slider waits 250 ms in case it moves again. This sends the value at once.
_SHINY_AT_ONCE = 'Shiny.setInputValue("shape", value)'


def redraw_ms(browser: Browser, url: str, move: str, picture: str) -> float:
    page = browser.new_page(viewport={"width": 1366, "height": 900})
    page.goto(url, timeout=120_000)
    page.wait_for_selector(picture, timeout=120_000)
    timer, times = _TIMER.replace("MOVE", move), []
    for number in range(WARM_UP + MOVES):
        page.wait_for_timeout(100)
        times.append(page.evaluate(timer, [picture, round(2.13 + number * 0.07, 2)]))
    page.close()
    return median(times[WARM_UP:])


def main() -> None:
    chromium = os.environ.get("WORKINGS_CHROMIUM") or shutil.which("chromium")
    port, app = free_port(), Path(__file__).with_name("_shiny_app.py")
    command = [sys.executable, "-m", "shiny", "run", "--host=127.0.0.1", f"--port={port}", app]
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as server,
        running(command, Path(folder, "shiny.log")),
        sync_playwright() as playwright,
    ):
        wait_until(lambda: is_listening(port))
        browser = playwright.chromium.launch(executable_path=chromium)
        url = f"{server.address}/distributions/gamma?shape=2&rate=1"
        ours = redraw_ms(browser, url, _OURS, "#result svg.plot")
        print(f"Median of {MOVES} moves to new values of a gamma's shape")
        print(f"{'Workings':32}{ours:7.0f} ms")
        for name, move in {
            "Shiny": _SHINY,
            "Shiny without its 250 ms wait": _SHINY_AT_ONCE,
        }.items():
            theirs = redraw_ms(browser, f"http://127.0.0.1:{port}/", move, "#plots img")
            print(f"{name:32}{theirs:7.0f} ms {theirs / ours:5.1f}×", flush=True)
