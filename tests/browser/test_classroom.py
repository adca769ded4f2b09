"""One teacher's journey, and one student's."""

import csv
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect
from scipy import stats

from tests.support.accessibility import PHONE
from webapp.practice.topics import TOPICS


@pytest.fixture
def course_site():
    """Serves some HTML from another origin on this machine, and gives its address."""
    pages = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(pages[-1].encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield lambda html: pages.append(html) or f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def sheets_of_paper(page, paper="A4"):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


def test_a_teacher(live_page, site, course_site):
    page = live_page
    page.goto("/")
    page.get_by_role("textbox", name="Search the site").fill("bell curve")
    page.keyboard.press("Enter")
    page.locator("main .cards a").first.click()
    expect(page).to_have_url(re.compile("/distributions/normal"))
    page.goto("/distributions/normal?mu=100&sigma=15&event=X>130")
    expect(page.locator(".answer")).to_contain_text("0.02275")
    embed_code = page.get_by_role("button", name="Copy embed code").get_attribute("data-copy")

    page.get_by_role("link", name="Projector view").click()
    expect(page.locator("#large-code")).to_contain_text("--host 0.0.0.0")
    expect(page.get_by_text("--host 0.0.0.0")).to_be_hidden()
    page.wait_for_load_state()
    expect(page.locator(".masthead")).to_have_count(0)
    for key, shown in (("PageDown", 1), ("Space", 2), ("PageUp", 1), ("ArrowRight", 2)):
        page.keyboard.press(key)
        expect(page.locator(f"#step-{shown}")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(page.locator(".masthead")).to_be_visible()

    page.goto(course_site(f"<h1>Week 3</h1>{embed_code}"))
    frame = page.frame_locator("iframe")
    expect(frame.locator(".answer")).to_contain_text("0.02275")
    page.wait_for_load_state()
    frame.locator("#field-mu").fill("115")
    expect(frame.locator(".answer")).to_contain_text("0.158655")

    page.goto(site)
    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Practice").click()
    page.get_by_label("Entropy").check()
    page.get_by_label("Class size").fill("4")
    page.get_by_label("Seed").fill("2027")
    page.get_by_role("button", name="Make the pack").click()
    expect(page.get_by_role("heading", name="4 sheets of 6 questions")).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("link", name="Answers as CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(True)))
    assert len(rows) == 24
    with page.expect_download() as download:
        page.get_by_role("link", name="Moodle XML").click()
    assert download.value.path().read_text("utf-8").count('type="numerical"') == 24
    page.get_by_role("link", name="Sheets", exact=True).click()
    expect(page.locator("article").first).to_contain_text(rows[0]["text"])
    assert sheets_of_paper(page) == 4
    page.get_by_role("link", name="back to the pack").click()
    page.get_by_role("link", name="Students 1 to 4").first.click()
    expect(page.locator(".verdict").first).to_contain_text(rows[0]["rounded"])


def test_a_student(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    page.get_by_role("link", name="Normal probabilities").click()
    page.get_by_label("Student number").fill("17")
    page.get_by_role("button", name="Open sheet").click()
    expect(page.locator(".eyebrow")).to_have_text("Student 17, seed 1")
    question = page.locator("#question-2")
    mean, sd, x, _ = map(int, re.findall(r"\d+", question.locator(".problem").inner_text()))

    question.get_by_role("textbox").fill(f"{stats.norm.cdf(x, mean, sd):.3f}")
    page.keyboard.press("Enter")
    expect(question.locator(".verdict")).to_contain_text("wrong tail")
    expect(question.locator(".verdict")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    question.get_by_role("link", name="Worked solution").click()
    expect(page.locator(".steps .slip").first).to_contain_text("wrong tail")
    page.go_back()
    question.get_by_role("textbox").fill(f"{stats.norm.sf(x, mean, sd):.3f}")
    question.get_by_role("button", name="Check").click()
    expect(question.locator(".verdict")).to_have_text("Right.")
    expect(page.locator(".eyebrow")).to_contain_text("1 of 5 right")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_the_fullest_usual_sheet_prints_on_one_page(live_page, paper):
    topics = "&".join(f"topics={slug}" for slug in TOPICS)
    for seed in (1, 2, 3):
        live_page.goto(f"/practice/sheets?{topics}&students=2&seed={seed}")
        assert sheets_of_paper(live_page, paper) == 2
