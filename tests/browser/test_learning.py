import pytest
from playwright.sync_api import expect


def click_on(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.mark.parametrize("width", [1366, 360])
def test_a_click_types_the_point_under_it_with_the_chosen_class(open_page, width):
    page = open_page(viewport={"width": width, "height": 800})
    page.goto("/lessons/knn?points=2+7+a;9+1+b&k=1&adds=c")
    click_on(page, page.locator("#chart-regions circle").first)
    expect(page.locator("#chart-regions tbody tr")).to_have_count(3)
    x, y, name = page.input_value("#field-points").splitlines()[-1].split()
    assert (float(x), float(y), name) == (pytest.approx(2, abs=0.1), pytest.approx(7, abs=0.1), "c")


def test_a_click_adds_a_point_to_cluster(live_page):
    live_page.goto("/lessons/k-means?points=1+1;9+9&k=2")
    click_on(live_page, live_page.locator("#chart-points svg"))
    expect(live_page.locator("#table-clusters tbody tr")).to_have_count(3)


def test_typing_a_point_classifies_it(page):
    page.goto("/lessons/knn?points=1+1+low;9+9+high&k=1")
    page.fill("#field-points", "1 1 low\n9 9 high\n8 7 ?")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator(".answer")).to_contain_text("its class is high")


def test_a_table_takes_the_place_of_typed_points(page):
    page.goto("/lessons/k-means")
    page.select_option("#field-table", "zarthan")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("#table-centres thead th")).to_have_count(5)


def test_a_click_on_the_contours_moves_the_start(live_page):
    live_page.goto("/lessons/minimise?f=(x-1)^2%2B(y-2)^2&start=5,8")
    click_on(live_page, live_page.locator("#chart-path svg"))
    expect(live_page.locator("#field-start")).not_to_have_value("5,8")
    x, y = map(float, live_page.input_value("#field-start").split())
    assert (x, y) == (pytest.approx(3, abs=1.5), pytest.approx(5, abs=1.5))
