"""Choosing columns to plot, and pointing at their rows."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import press


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "finger"])
def test_pointing_at_a_point_names_its_row(open_page, touch):
    page = open_page(has_touch=touch, viewport={"width": 375, "height": 800})
    page.goto("/tables")
    page.get_by_label("Or paste cells").fill("name,kg,cm\nAda,4,30\nBo,30,75\nCy,9,41\n")
    press(page, "Preview")
    press(page, "Store the table")
    page.get_by_role("link", name="Plot", exact=True).click()
    dot = page.locator("#chart-plot circle").nth(1)
    dot.tap(force=True) if touch else dot.hover(force=True)
    expect(page.locator("#chart-plot .readout")).to_have_text("Row 2 · name: Bo · kg: 30 · cm: 75")
    page.get_by_label("Second column").select_option("")
    expect(page.locator("#chart-plot figcaption")).to_have_text("Histogram of kg")


def test_a_wide_tree_opens_on_its_root(open_page):
    page = open_page(viewport={"width": 375, "height": 800})
    page.goto("/tables/example.penguins/tree?target=species")
    figure = page.locator(".chart.diagram").first
    for target in "island", "sex":
        top = min(figure.locator("svg.plot text").all(), key=lambda t: float(t.get_attribute("y")))
        box, picture = top.bounding_box(), figure.locator("svg.plot").element_handle()
        assert picture.bounding_box()["width"] > 500
        assert box["x"] + box["width"] / 2 == pytest.approx(375 / 2, abs=5)
        page.get_by_label("Target").select_option(target)
        picture.wait_for_element_state("hidden")
