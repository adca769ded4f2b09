import re

from playwright.sync_api import expect

PATH = "/tables/customers"


def calculate(page):
    page.get_by_role("button", name="Calculate").click()


def open_tab(page, name):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=name, exact=True).click()


def test_browsing_sorting_and_filtering(page):
    page.goto(f"{PATH}/rows")
    rows = page.locator("#table-rows tbody tr")
    expect(rows).to_have_count(14)
    page.locator("#table-rows").get_by_role("link", name="income").click()
    expect(rows.first).to_contain_text("low")
    page.get_by_role("link", name="income ↑").click()
    expect(rows.first).to_contain_text("high")
    page.get_by_label("Filter", exact=True).fill("student=yes")
    calculate(page)
    expect(rows).to_have_count(7)


def test_typed_questions_and_entropy(page):
    page.goto(PATH)
    for question, answer in (
        ("buys_computer=yes | age<=30", "0.4"),
        ("H(buys_computer)", "0.940286"),
    ):
        page.get_by_label("Question", exact=True).fill(question)
        calculate(page)
        expect(page.locator(".answer")).to_contain_text(answer)


def test_a_picked_question_reversed(page):
    page.goto(PATH)
    page.get_by_role("group", name="Given that").get_by_label("income").select_option("income=low")
    calculate(page)
    expect(page.locator("#field-q")).to_have_value("buys_computer=yes | student=yes, income=low")
    expect(page.locator(".answer")).to_contain_text("0.75")
    page.get_by_role("link", name="Reverse by Bayes’ rule").click()
    expect(page.locator(".answer")).to_contain_text("0.333333")
    expect(page.locator("#chart-paths")).to_be_visible()


def test_a_filter_follows_the_reader(page):
    page.goto(f"{PATH}/rows")
    page.get_by_label("Filter", exact=True).fill("age=>40")
    calculate(page)
    expect(page.locator("#table-rows tbody tr")).to_have_count(5)
    for tab in ("Groups", "Columns", "Tree"):
        open_tab(page, tab)
        expect(page.locator("#result")).to_contain_text(re.compile("the filter .* keeps 5", re.S))
    expect(page.locator("#chart-tree svg")).to_contain_text("1: credit_rating?")


def test_from_the_ranking_to_a_chi_square_test(page):
    page.goto(f"{PATH}/information")
    page.get_by_label("Rank by").select_option("gini")
    calculate(page)
    expect(page.locator(".answer")).to_contain_text("0.116327")
    page.locator("#table-ranking").get_by_role("link", name="3.54667").click()
    expect(page.locator(".answer")).to_contain_text("0.169766")


def test_smoothing_a_naive_bayes_prediction(page):
    page.goto(f"{PATH}/naive-bayes")
    expect(page.locator(".answer")).to_contain_text("0.804505")
    page.get_by_label("Smoothing").fill("1")
    calculate(page)
    expect(page.locator(".answer")).to_contain_text("0.767829")


def test_typed_bins(page):
    page.goto(f"{PATH}/joint?columns=id")
    page.get_by_text("Filter, missing values and bins").click()
    page.get_by_label("Bins", exact=True).fill("id: 4 10")
    calculate(page)
    expect(page.locator("#table-joint tbody tr")).to_have_text(
        [re.compile(text) for text in ("≤ 4", r"\(4, 10]", "> 10")]
    )
