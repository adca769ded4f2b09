import pytest
from axe_playwright_python.sync_playwright import Axe

from webapp import catalogue

ONE_OF_EACH_KIND = {type(lesson): lesson.path for lesson in catalogue.lessons()}
PATHS = ["/", "/distributions", "/nowhere", "/distributions/normal?sigma=-1"]
PATHS += ONE_OF_EACH_KIND.values()
WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}


def test_pages_fit_a_phone_and_ask_no_other_host(open_page, site):
    page, asked = open_page(viewport={"width": 360, "height": 740}), []
    page.on("request", lambda request: asked.append(request.url))
    for path in PATHS:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    assert all(url.startswith(site) for url in asked)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("path", ["/", "/distributions/binomial", "/tables/customers"])
def test_accessibility(open_page, path, scheme):
    page = open_page(color_scheme=scheme)
    page.goto(path)
    results = Axe().run(page, options=WCAG)
    assert not results.violations_count, results.generate_report()
