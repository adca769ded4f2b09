"""The manual's examples run, and its links, pictures and addresses lead somewhere."""

import re

import pytest

from tests.support.paths import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SITE = "http://127.0.0.1:8000"
# Files on a host's machine, the prefix in the example of nginx, and patterns such as /tables/NAME.
NOT_AN_ADDRESS = r"^/(etc|tools)/|^/$|<\w+>|/[A-Z]{2,}"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def python_blocks(page):
    """Without those that start with a file's name, which test_tutorial.py runs."""
    return re.findall(r"^```python\n(?!# \S+\.py\n)(.*?)^```", text_of(page), re.S | re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\([^)]*\)", "", text_of(page)), re.M)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", list(filter(python_blocks, PAGES)), ids=lambda page: page.name)
def test_python_examples_run(page, app):
    names = {}
    with app.test_request_context():
        for block in python_blocks(page):
            exec(compile(block, page.name, "exec"), names)
    assert names.keys() > {"__builtins__"}


@each_page
def test_links_and_pictures_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = (page.parent / target) if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_every_picture_is_shown_described_and_small():
    described = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"!\[[^]]{20,}\]\(([^)]+)\)", text_of(page))
    }
    assert described == set(ROOT.glob("docs/images/*"))
    assert max(picture.stat().st_size for picture in described) < 100_000


def test_quoted_addresses_answer(client):
    text = "\n".join(map(text_of, PAGES))
    quoted = re.findall(r"(?<![^\s(])`(/[a-z][^`]*)`", text)
    quoted += re.findall(rf"{re.escape(SITE)}(/[a-z][^\s\"]*)", text)
    addresses = {each for each in quoted if not re.search(NOT_AN_ADDRESS, each)}
    assert len(addresses) > 40
    assert [each for each in addresses if client.get(each).status_code != 200] == []


def test_the_readme_lists_every_page_of_the_manual():
    links = (f"({page.relative_to(ROOT).as_posix()})" for page in PAGES[1:])
    assert [link for link in links if link not in text_of(PAGES[0])] == []
