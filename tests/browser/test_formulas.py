"""Formulas and numbers as they are drawn. `make test-firefox` runs these in Firefox."""

from importlib.metadata import distribution
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont
from playwright.sync_api import expect

from mathcore.worked import Formula
from tests.support.accessibility import THOROUGH
from tests.support.printed import example_addresses
from webapp.render import mathml

SWEEP = Path(__file__).with_name("cut_numbers.js").read_text()
WIDTHS = [1280, 1024, 375]
WIDE_MATRIX = ";".join(" ".join(f"1.{i}{j}468e-{5 + j}" for j in range(8)) for i in range(8))
AWKWARD = [
    f"/matrix/inverse?a={WIDE_MATRIX}",
    "/regression?table=zarthan&formula=sales~population%2Bincome&digits=12",
    "/distributions/normal?mu=123456789.123&sigma=0.00007&event=X>123456789.124",
]
ALPHABETS = {
    r"\boldsymbol{\mu}": "𝝁",
    r"\boldsymbol{\Sigma}": "𝚺",
    r"\mathbf{X}": "𝐗",
    r"\mathbf{1}": "𝟏",
    r"\mathsf{T}": "𝖳",
    r"\mathbb{R}": "ℝ",
    r"\mathcal{N}": "𝒩",
    r"\mathfrak{g}": "𝔤",
    r"\mathtt{x}": "𝚡",
}


def opened(open_page, width, path="/distributions/normal"):
    page = open_page(viewport={"width": width, "height": 800})
    page.goto(path)
    page.evaluate("document.fonts.ready.then(() => null)")
    return page


@pytest.mark.parametrize("width", WIDTHS)
def test_no_number_of_any_example_is_cut(open_page, width):
    examples = example_addresses()
    if not THOROUGH:
        examples = examples[WIDTHS.index(width) :: len(WIDTHS)]  # each at one of the widths
    addresses = [f"{path}?{query}" for path, query in examples] + AWKWARD
    faults = opened(open_page, width).evaluate(SWEEP, addresses)
    assert not faults, "\n".join(faults)


def test_a_cut_entry_shows_once_it_is_scrolled_to(open_page):
    page = opened(open_page, 375, AWKWARD[0])
    box = page.locator(".answer .formula").first
    expect(box.locator("mtr").first.locator("[data-cut]").first).to_be_attached()
    box.evaluate("box => { box.scrollLeft = box.scrollWidth }")
    expect(box.locator("mtd:last-child[data-cut], mtd:last-child [data-cut]")).to_have_count(0)


def test_styled_letters_are_drawn_from_the_site_s_font(open_page, client):
    font = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    assert client.get("/fonts/maths.ttf").data == font.read_bytes()
    assert {ord(letter) for letter in ALPHABETS.values()} <= TTFont(font).getBestCmap().keys()
    page = opened(open_page, 1280)
    box = page.locator(".answer .formula").first

    def drawn(latex):
        box.evaluate("(box, to) => { box.innerHTML = to }", str(mathml.display(Formula(latex), 6)))
        return box.text_content(), box.screenshot()

    assert {latex: drawn(latex)[0] for latex in ALPHABETS} == ALPHABETS
    assert drawn(r"\boldsymbol{\mu}")[1] != drawn(r"\mu")[1]


@pytest.mark.parametrize("width", [1280, 375])
def test_a_long_numerator_stays_above_its_bar(open_page, width):
    terms = Formula.join("+", [1000.25 + n for n in range(12)])
    box = opened(open_page, width).locator(".steps .formula").first
    markup = mathml.display(Formula(r"m = \frac{$terms}{7} = $m", terms=terms, m=1724.14), 6)
    box.evaluate("(box, to) => { box.innerHTML = to }", str(markup))
    edges = "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    *above, below = box.locator("mfrac mn").evaluate_all(edges)
    assert len(above) == 12
    assert max(each["bottom"] for each in above) <= below["top"]
    assert box.evaluate("box => box.scrollWidth - box.clientWidth") <= 1
