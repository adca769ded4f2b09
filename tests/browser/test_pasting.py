"""Pastes from the real clipboard, and the buttons of the questions that they raise."""

import pytest
from playwright.sync_api import expect

from tests.support.accessibility import audit


@pytest.fixture
def tab(open_page):
    return open_page(permissions=["clipboard-read", "clipboard-write"])


def paste(page, box, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    box.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")


@pytest.mark.parametrize(("reading", "mean"), [("Thousands", "1550"), ("Decimals", "1.55")])
def test_a_column_with_commas_gets_a_button_for_each_reading(tab, reading, mean):
    tab.set_viewport_size({"width": 360, "height": 740})
    tab.goto("/lessons/spread?values=1+2")
    box = tab.locator("#field-values")
    paste(tab, box, "1,200\r\n1,350\r\n2,100\r\n")
    expect(tab.locator(".problems")).to_contain_text("thousands or decimals")
    expect(box).to_have_value("1,200\n1,350\n2,100\n")
    tab.get_by_role("link", name=f"{reading}:").click()
    expect(tab.locator(".answer")).to_contain_text(f"mean={mean}")
    expect(tab.locator(".problems")).to_have_count(0)
    assert "," not in box.input_value()


def test_a_question_is_answered_without_the_script(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/lessons/newton-root")
    page.fill("#field-f", "1/2x - 4")
    page.get_by_role("button", name="Calculate").click()
    page.locator(".readings a").first.click()
    expect(page.locator(".answer")).to_contain_text("x=8")


def test_values_of_x_keep_their_lines(tab):
    tab.goto("/distributions/normal?mu=0&sigma=1&at=0")
    paste(tab, tab.locator("#field-at"), "z\n-1,96\n1,25")
    expect(tab.locator("#result")).to_contain_text("0.0249979")
    expect(tab.locator("#result")).to_contain_text("0.89435")


def test_a_two_way_table_loses_its_totals_and_keeps_its_labels(tab):
    tab.goto("/lessons/hypothesis-tests?test=independence")
    table = "\tYes\tNo\tTotal\nTreated\t30\t20\t50\nControl\t18\t32\t50\nTotal\t48\t52\t100\n"
    paste(tab, tab.locator("#field-observed"), table)
    expect(tab.locator(".answer")).to_contain_text("0.0163092")
    expect(tab.locator(".answer")).to_contain_text("Treated")
    expect(tab.locator(".notice").first).to_contain_text("Total")


def test_baskets_with_their_numbers(tab):
    tab.goto("/lessons/association-rules")
    paste(tab, tab.locator("#field-baskets"), "TID\tItems\nT1\tTea, jam\nT2\ttea, Jam\nT3\tegg\n")
    expect(tab.locator(".answer")).to_contain_text("Tea")
    expect(tab.locator("#table-itemsets")).not_to_contain_text("T1")


def test_a_column_pasted_into_a_matrix_s_cell_fills_the_cells_below(tab):
    tab.goto("/matrix/det?a=1+0;0+1")
    paste(tab, tab.get_by_label("A, row 1, column 1"), "120\r\n250\r\n")
    expect(tab.locator("#field-a")).to_have_value("120 0; 250 1")
    paste(tab, tab.get_by_label("A, row 1, column 1"), "a\tb\tc\n2\t0\t0\n0\t3\t0\n0\t0\t7\n")
    expect(tab.locator(".answer")).to_contain_text("42")
    expect(tab.get_by_label("A, row 3, column 3")).to_have_value("7")
    paste(tab, tab.get_by_label("A, row 1, column 1"), "7\t-1\n2\t5")
    expect(tab.locator(".answer")).to_contain_text("37")


def test_rows_pasted_into_zarthan_s_grid_fill_it(tab):
    tab.goto("/regression/zarthan")
    rows = [[n, n * n, 3 * n + n % 3] for n in range(1, 19)]
    text = "\n".join("\t".join(map(str, row)) for row in [["a", "b", "c"], *rows])
    paste(tab, tab.locator(".grid input").first, text)
    expect(tab.locator(".grid tbody tr")).to_have_count(19)
    expect(tab.locator(".grid input").nth(52)).to_have_value("324")


def test_a_private_paste_with_three_measurements_is_asked_about(tab):
    tab.goto("/lessons/hypothesis-tests?test=paired&source=data")
    tab.get_by_text("Paste or upload your own").click()
    table = "weight\tpulse\theight\n12.1\t75\t11\n13.4\t82\t10.2\n11.8\t78\t12.1\n"
    paste(tab, tab.get_by_label("Or paste cells"), table)
    tab.get_by_role("button", name="Use this data").click()
    expect(tab.locator(".problems table")).to_contain_text("13.4")
    audit(tab)
    tab.locator(".readings a", has_text="weight").filter(has_text="height").click()
    expect(tab.locator(".answer")).to_contain_text("height")
    assert "13.4" not in tab.url


def test_a_paste_grows_the_matrix_from_its_cell(tab):
    tab.goto("/matrix/rref?a=1+2;3+4")
    paste(tab, tab.get_by_label("A, row 1, column 2"), "Price\r\n120\r\n250\r\n310\r\n")
    expect(tab.locator("#field-a")).to_have_value("1 120; 3 250; 0 310")
    expect(tab.locator(".notice")).to_contain_text("Left out: the headings")
    paste(tab, tab.get_by_label("A, row 3, column 2"), "5 6; 7 8")
    expect(tab.locator("#field-a")).to_have_value("1 120 0; 3 250 0; 0 5 6; 0 7 8")
    expect(tab.get_by_label("A, row 3, column 2")).to_be_focused()


def test_a_doubtful_column_in_a_cell_is_asked_about(tab):
    tab.goto("/matrix/det?a=1+2;3+4")
    paste(tab, tab.get_by_label("A, row 1, column 2"), "0,5\n1,5\n")
    tab.get_by_role("link", name="One number:").click()
    expect(tab.locator("#field-a")).to_have_value("1 0.5; 3 1.5")


def test_a_column_pasted_into_zarthan_s_grid_leaves_the_others(tab):
    tab.goto("/regression/zarthan")
    paste(tab, tab.get_by_label("Population, row 2", exact=True), "120\n250\n310\n")
    for row, text in enumerate(["274", "120", "250", "310", "86"], 1):
        expect(tab.get_by_label(f"Population, row {row}", exact=True)).to_have_value(text)
    expect(tab.get_by_label("Sales, row 2", exact=True)).to_have_value("120")


@pytest.mark.parametrize(
    ("box", "text", "shown"),
    [
        ("mu", "120\r\n250\r\n310\r\n", "120; 250; 310"),
        ("mu", "120\t250", "120, 250"),
        ("mu", "5\n-3", "5; -3"),
        ("event_a", "120\n250", "120; 250"),
    ],
)
def test_cells_pasted_into_a_one_line_box_stay_apart(tab, box, text, shown):
    tab.goto("/distributions/normal?event=X>1")
    paste(tab, tab.locator(f"#field-{box}"), text)
    expect(tab.locator(f"#field-{box}")).to_have_value(shown)
    tab.keyboard.press("Enter")
    expect(tab.locator(".problems")).to_be_visible()


def test_one_cell_or_a_broken_line_pastes_as_it_reads(tab):
    tab.goto("/distributions/normal")
    paste(tab, tab.locator("#field-mu"), "120\r\n")
    expect(tab.locator("#field-mu")).to_have_value("120")
    paste(tab, tab.locator("#field-event"), "119 < X <\n121")
    expect(tab.locator(".answer")).to_contain_text("0.682689")
