"""What every page must pass."""

import os

from axe_playwright_python.base import AXE_SCRIPT

PHONE = {"width": 360, "height": 740}
THOROUGH = bool(os.environ.get("WORKINGS_THOROUGH"))
_WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
_COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# Most of axe's time would go on more of the same.
_REPEATS = """
    .steps > li:nth-child(n + 4), tbody > tr:nth-child(n + 4), mtr:nth-child(n + 2),
    .cards > li:nth-child(n + 4), .paper ~ .paper, svg > *
"""
_RUN = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""
_FOREIGN = """() => [
    ...performance.getEntriesByType("resource").map((entry) => entry.name),
    ...[...document.querySelectorAll("[src], link[href]")].map((tag) => tag.src ?? tag.href),
].filter((url) => new URL(url).origin !== location.origin)"""


def audit(page):
    """The open page fits a phone, asks no other host, and meets WCAG 2.2 AA, light and dark."""
    page.set_viewport_size(PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
    page.evaluate("document.fonts.ready")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url
    assert not page.evaluate(_FOREIGN), page.url
    if not THOROUGH:
        page.locator(_REPEATS).evaluate_all("(all) => all.forEach((each) => each.remove())")
    # axe gives no verdict on text over a gradient, such as the shaded edges of a scrolling box.
    page.add_style_tag(content="* { background-image: none !important }")
    page.evaluate(f"() => {{ {AXE_SCRIPT} }}")
    for scheme, rules in (("light", _WCAG), ("dark", _COLOUR_RULES)):
        page.emulate_media(color_scheme=scheme)
        faults = page.evaluate(_RUN, rules)
        assert not faults, (page.url, scheme, faults)
