"""Grids of cells: bad entries stay in their cells, and pastes are spread over them."""

import html
import random
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

HALF_TYPED = ["1/", "-", "sqrt(", "x", "1 2", "(", "]", "1;2", "1,,", "|", "Total", "1/0"]
ZARTHAN = "/regression/zarthan"
SIX = {"sales": "1,2,4,3,7,5", "population": "3,1,4,1,5,9", "income": "2,7,1,8,2,8"}


def cells(page, name):
    return [*map(html.unescape, re.findall(rf'name="{name}" value="(.*?)"', page.text))]


def pasted(client, path, box, text, **query):
    query["paste"] = f"{box}\n{text}"
    return client.get(path, query_string=query, follow_redirects=True)


def grid(page, name="a"):
    return list(filter(None, (cells(page, f"{name}_row{i}") for i in range(1, 9))))


@pytest.mark.parametrize("text", HALF_TYPED)
def test_a_bad_cell_stays_in_the_grid_and_is_named(client, text):
    drawn = {"a": "1 2; 3 4", "built_a": "1 2; 3 4", "b": "5; 6", "built_b": "5; 6"}
    drawn |= {"a_row1": ["1", "2"], "a_row2": ["3", "4"], "b_row1": ["5"], "b_row2": ["6"]}
    for key, row in {"a_row1": [text, "2"], "a_row2": ["3", text], "b_row1": [text]}.items():
        page = client.get("/matrix/solve", query_string=drawn | {key: row}, follow_redirects=True)
        assert (page.status_code, cells(page, key)) == (400, row)
        place = f"{key[-1]}, column {row.index(text) + 1}"
        assert f"Row {place}" in page.text
        assert f'row {place}" aria-invalid' in page.text


def test_editing_a_cell_keeps_the_labels(client):
    text = "\tSun\tRain\nSun\t0.9\t0.1\nRain\t0.5\t0.5"
    query = {"p": text, "built_p": text, "p_row1": ["0.8", "0.2"], "p_row2": ["0.5", "0.5"]}
    moved = client.get("/lessons/markov-chain", query_string=query).location
    assert parse_qs(urlsplit(moved).query)["p"] == [text.replace("0.9\t0.1", "0.8\t0.2")]


@pytest.mark.parametrize(
    ("box", "text", "rows"),
    [
        ("a_row1 0", "120\r\n250\r\n310\r\n", "120 2; 250 4; 310 0"),
        ("a_row1 1", "Price\n120\n250", "1 120; 3 250"),
        ("a_row2 0", "120 250 310", "1 2 0; 120 250 310"),
        ("a_row2 1", "5 6; 7 8", "1 2 0; 3 5 6; 0 7 8"),
        ("a_row2 0", "0,5\t1,25\n", "1 2; 0.5 1.25"),
        ("a_row1 1", "0,5\t\n1,5\t\n", "1 0.5; 3 1.5"),
        ("a_row1 0", "−1\n1/3", "-1 2; 1/3 4"),
        ("a_row2 0", "12 000", "1 2; 12000 4"),
        ("a_row1 0", "x\ty\tz\n1\t2\t3\n4\t5\t6\n", "1 2 3; 4 5 6"),
    ],
)
def test_a_paste_fills_the_matrix_from_its_cell(client, box, text, rows):
    page = pasted(client, "/matrix/rref", box, text, a="1 2; 3 4")
    shown = [[cell.replace("−", "-") for cell in row] for row in grid(page)]
    assert (page.status_code, shown) == (200, [row.split() for row in rows.split(";")])


def test_any_block_lands_where_a_spreadsheet_would_put_it(client):
    draw = random.Random(16)
    for _ in range(12):
        top, left, height, width = (draw.randint(1, 3) for _ in range(4))
        block = np.array([[draw.randint(-99, 999) for _ in range(width)] for _ in range(height)])
        gap, end = draw.choice([("\t", "\r\n"), (" ", "\n"), (", ", "\n"), (" ", "; ")])
        text = "".join(gap.join(map(str, row)) + end for row in block)
        wanted = np.zeros((max(4, top + height), max(4, left + width)), int)
        wanted[:4, :4] = 1
        wanted[top : top + height, left : left + width] = block
        page = pasted(client, "/matrix/rref", f"a_row{top + 1} {left}", text, a="1 1 1 1;" * 4)
        assert grid(page) == wanted.astype(str).tolist()


def test_a_square_matrix_grows_square_and_b_takes_a_row_upright(client):
    page = pasted(client, "/matrix/det", "a_row1 0", "5\n6\n7", a="1 2; 3 4")
    assert grid(page) == [["5", "2", "0"], ["6", "4", "0"], ["7", "0", "0"]]
    page = pasted(client, "/matrix/solve", "b_row1 0", "8\t9", a="1 2; 3 4", b="1; 1")
    assert grid(page, "b") == [["8"], ["9"]]


def test_a_doubtful_paste_is_asked_about_and_its_answer_lands_in_the_same_cell(client):
    query = {"a": "1 2; 3 4", "paste": "a_row1 1\n1,200\n1,350"}
    choices = client.get("/matrix/det.json", query_string=query).json["choices"]["a"]
    pages = [
        client.get(each["url"].replace(".json", ""), follow_redirects=True) for each in choices
    ]
    assert [grid(page) for page in pages[:2]] == [
        [["1", "1200"], ["3", "1350"]],
        [["1", "1.200"], ["3", "1.350"]],
    ]


@pytest.mark.parametrize(
    ("path", "box", "text", "words"),
    [
        ("/matrix/det", "a_row1 0", "1 2\n3", "Row 2 of the paste has 1 cell"),
        ("/matrix/det", "a_row1 0", "1\n2\n\n3\n4", "empty line"),
        ("/matrix/det", "a_row1 900", "1\n2", "up to 8 columns"),
        ("/matrix/det", "z 0", "1\n2", "no grid with a box"),
        ("/matrix/det", "a_row1", "1\n2", "names no cell"),
        (ZARTHAN, "income 0", "5\t2\n3\t4", "2 columns, and there is room for 1"),
        (ZARTHAN, "sales 0", "5\n" * 101, "the limit is 100"),
    ],
)
def test_a_paste_that_cannot_be_placed_says_why_and_changes_nothing(client, path, box, text, words):
    page, before = pasted(client, path, box, text), client.get(path)
    assert page.status_code == 400
    assert words in page.text
    assert (grid(page), cells(page, "sales")) == (grid(before), cells(before, "sales"))


@pytest.mark.parametrize("text", ["120\n250,5\t\n310\n", "Sales\n120\n250.5\n310", "120;250.5;310"])
def test_a_column_fills_zarthan_s_grid_and_adds_rows(client, text):
    page = pasted(client, ZARTHAN, "sales 4", text, **SIX)
    assert cells(page, "sales") == ["1", "2", "4", "3", "120", "250.5", "310", ""]
    assert "Population, row 7: This is empty" in page.text


def test_a_headed_table_replaces_zarthan_s_and_its_columns_go_by_name(client):
    rows = zip(range(1, 7), *(SIX[name].split(",") for name in reversed(SIX)), strict=True)
    text = "District Income Population Sales\n" + "\n".join(" ".join(map(str, r)) for r in rows)
    page = pasted(client, ZARTHAN, "sales 0", text)
    assert {name: ",".join(cells(page, name)[:-1]) for name in SIX} == SIX
    assert "Left out: column 1 of the paste." in page.text


def test_a_cleared_row_keeps_its_place_and_is_not_counted(client, ask):
    columns = {name: text.split(",") for name, text in SIX.items()}
    gapped = {name: [*column[:2], "", *column[2:]] for name, column in columns.items()}
    assert ask(ZARTHAN, **gapped)["answer"] == ask(ZARTHAN, **SIX)["answer"]
    gapped["sales"][4] = "1/"
    page = client.get(ZARTHAN, query_string=gapped)
    assert 'value="1/" aria-label="Sales, row 5" aria-invalid' in page.text


def test_angle_brackets_hold_a_row_and_mark_no_cell(client):
    assert grid(client.get("/matrix/rref", query_string={"a": "⟨1, 2, 3⟩"})) == [["1", "2", "3"]]
