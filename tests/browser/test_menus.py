import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("width", [1280, 375])
def test_switching_a_menu_retitles_the_page_and_keeps_what_was_typed(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/lessons/hypothesis-tests")
    expect(page.locator("h1")).to_have_text("One-sample t or z test")
    page.fill("#field-level", "0.9")
    page.select_option("#field-test", "two-proportions")
    page.get_by_role("button", name="Calculate").click()
    expect(page.locator("h1")).to_have_text("Two-proportion z test")
    expect(page).to_have_title("Two-proportion z test · Hypothesis tests · Workings")
    expect(page.locator(".answer")).to_contain_text("90% confidence interval")


def test_a_choice_opens_from_the_index_and_leads_to_its_siblings(page):
    page.goto("/lessons")
    page.get_by_role("link", name="Roman numerals").click()
    expect(page.locator("h1")).to_have_text("Roman numerals")
    page.click(".siblings summary")
    page.get_by_role("link", name="Maximum by halving").click()
    expect(page.locator(".answer")).to_contain_text("56")


def test_pasted_data_and_their_columns_outlast_a_change_of_test(page):
    data = "a,b,c%0A1,5,2%0A4,1,3%0A2,2,9"
    page.goto(f"/lessons/hypothesis-tests?test=two-means&data={data}&columns=a&columns=c")
    page.select_option("#field-test", "paired")
    page.get_by_role("button", name="Calculate").first.click()
    expect(page.locator("h1")).to_contain_text("Paired")
    ticked = page.locator("[name=columns]:checked")
    expect(ticked).to_have_count(2)
    assert [box.get_attribute("value") for box in ticked.all()] == ["a", "c"]


def choose(page, key, value):
    page.select_option(f"#field-{key}", value)
    expect(page.locator(f"[name=was_{key}]")).to_have_value(value)


def test_going_back_to_a_choice_brings_back_what_was_typed(live_page):
    page = live_page
    page.goto("/lessons/bayes")
    page.fill("#field-prevalence", "2%")
    choose(page, "model", "proportion")
    choose(page, "model", "test")
    expect(page.locator("#field-prevalence")).to_have_value("2%")


def test_figures_outlast_other_tests_and_sources_while_the_level_follows(live_page):
    page = live_page
    page.goto("/lessons/hypothesis-tests")
    page.fill("#field-mean", "70")
    page.fill("#field-null", "68")
    for test in ("two-means", "one-proportion", "goodness-of-fit", "paired"):
        choose(page, "test", test)
    page.fill("#field-level", "0.9")
    choose(page, "test", "one-mean")
    choose(page, "source", "data")
    choose(page, "source", "summary")
    for key, text in {"mean": "70", "null": "68", "level": "0.9"}.items():
        expect(page.locator(f"#field-{key}")).to_have_value(text)
    expect(page.locator(".problems")).to_have_count(0)


def test_every_trend_model_takes_the_latest_series(live_page):
    page = live_page
    page.goto("/lessons/trend?model=polynomial&degree=3&data=t,y%0A1,2%0A2,5%0A3,4%0A4,9%0A5,7")
    choose(page, "model", "linear")
    page.fill("[name=data]", data := "t,y\n1,3\n2,1\n3,8\n4,9\n5,20")
    choose(page, "model", "polynomial")
    expect(page.locator("#field-degree")).to_have_value("3")
    expect(page.locator("[name=data]")).to_have_value(data)


def test_the_latest_table_follows_to_a_test_that_was_left_earlier(live_page):
    page = live_page
    page.goto("/lessons/hypothesis-tests?test=one-mean&data=x%0A1%0A2%0A4&null=7")
    choose(page, "test", "anova")
    page.fill("[name=data]", data := "a,b\n1,5\n4,1\n2,9")
    for test in ("paired", "one-mean"):
        choose(page, "test", test)
        expect(page.locator("[name=data]")).to_have_value(data)
    expect(page.locator("#field-null")).to_have_value("7")


def test_typed_data_outlast_a_look_at_a_stored_table(live_page):
    page = live_page
    page.goto("/lessons/hypothesis-tests?test=paired&source=data")
    page.fill("[name=data]", data := "a,b\n1,5\n4,1\n2,9")
    choose(page, "table", "zarthan")
    choose(page, "table", "")
    expect(page.locator("[name=data]")).to_have_value(data)


@pytest.mark.parametrize(
    ("path", "box", "text"),
    [
        ("/lessons/markov-chain", "p", "0.5 0.5; 0.1 0.9"),
        ("/lessons/association-rules", "baskets", "tea, jam\ntea, egg"),
    ],
)
def test_any_menu_brings_back_what_was_typed(live_page, path, box, text):
    page = live_page
    page.goto(path)
    first = page.locator("[data-was]").first
    menu, start = first.get_attribute("name").removeprefix("was_"), first.input_value()
    page.fill(f"#field-{box}", text)
    choose(page, menu, page.locator(f"#field-{menu} option").nth(1).get_attribute("value"))
    choose(page, menu, start)
    expect(page.locator(f"#field-{box}")).to_have_value(text)
