"""The manual's examples run, and its links lead somewhere."""

import io
import re

import pytest

from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SITE = "http://127.0.0.1:8000"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def python_blocks(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.mark.parametrize("page", list(filter(python_blocks, PAGES)), ids=lambda page: page.name)
def test_python_examples_run(page, app, client, monkeypatch):
    def urlopen(url):
        return io.BytesIO(client.get(url.removeprefix(SITE)).data)

    monkeypatch.setattr("urllib.request.urlopen", urlopen)
    names = {}
    with app.test_request_context():
        for block in python_blocks(page):
            exec(compile(block, page.name, "exec"), names)
    assert names.keys() > {"__builtins__"}


@each_page
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = (page.parent / target) if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_example_addresses_answer(client):
    text = "\n".join(page.read_text() for page in PAGES)
    addresses = re.findall(
        r"`(/(?:distributions|lessons|matrix|regression)[\w/.-]*(?:\?[^`]+)?)`", text
    )
    whole = {address for address in addresses if not re.search(r"<\w+>|…|\.\.\.|/$", address)}
    assert len(whole) > 20
    assert [address for address in whole if client.get(address).status_code != 200] == []


def test_the_readme_lists_every_page_of_the_manual():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
