import pytest

from tests.support.accessibility import PHONE, audit


@pytest.mark.parametrize("page", ["", "/lessons/hypothesis-tests", "/lessons/annealing"])
def test_the_reference_is_accessible_on_a_phone(browser, site, page):
    with browser.new_context(base_url=site, viewport=PHONE) as context:
        phone = context.new_page()
        assert phone.goto(f"/reference{page}").ok
        audit(phone)
