import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mathcore.errors import AmbiguityError, InputError
from mathcore.worked import run
from webapp.lessons.data_input import ColumnMenu
from webapp.lessons.fields.table import TableField

GP = "/lessons/genetic-programming"


def rows_of(data, values=(), categories=(), may_lack=(), **query):
    table = TableField().read({key: [text] for key, text in {"data": data, **query}.items()})
    worked = run(table.complete_rows(values, categories, may_lack=may_lack))
    return worked.answer, " ".join(worked.notices)


def test_numbers_dates_and_categories_are_dropped_together():
    data = "n,day,g\n9007199254740993,2024-01-31,a\n,2024-02-01,b\n5,,c\n"
    data += "6,2024-02-03,?\n7,2024-02-04,d"
    rows, notices = rows_of(data, ["n", "day"], ["g"])
    assert rows.values["n"].tolist() == [9007199254740993, 7]
    assert rows.values["day"].astype(str).tolist() == ["2024-01-31", "2024-02-04"]
    assert (rows.texts("g"), rows.categories["g"].labels) == (["a", "d"], ("a", "d"))
    assert (rows.numbers.tolist(), rows.places.tolist()) == ([1, 5], [0, 4])
    assert "3 of 5 rows have no “n”, “day” or “g”, and are left out: rows 2, 3 and 4." in notices
    assert "not as missing" not in notices


def test_some_columns_may_keep_their_gaps_and_a_filter_keeps_row_numbers():
    rows, _ = rows_of("a,b,g\n1,2,x\n3,,?\n5,6,y", ["a", "b"], ["g"], ["b", "g"], where="a>1")
    assert_array_equal(rows.matrix(), [[3, np.nan], [5, 6]])
    assert (rows.texts("g"), rows.numbers.tolist()) == (["", "y"], [2, 3])


def test_a_table_with_no_complete_row_is_refused():
    with pytest.raises(InputError, match="Every row lacks a value in “a” or “b”"):
        rows_of("a,b\n1,\n,2", ["a", "b"])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("12.5|absent|-3|1e3", [12.5, -3, 1000]),
        ("$1,200.50|absent|($3)|4", [1200.5, -3, 4]),
        ("1,5|absent|1.200,25|7", [1.5, 1200.25, 7]),
        ("40%|absent|−5%|NA|6%", [40, -5, 6]),
    ],
)
def test_a_word_among_numbers_is_named_and_missing(cells, expected):
    rows, notices = rows_of("x\tg\n" + "\ta\n".join(cells.split("|")) + "\ta", ["x"])
    assert rows.values["x"].tolist() == expected
    assert "“absent” in row 2 is not a number" in notices
    assert "kept as text" not in notices


def test_a_cell_with_digits_is_asked_about():
    data = "hours\n310\n2000+\n845\n1290"
    with pytest.raises(AmbiguityError, match=r"“2000\+” in row 2") as asked:
        rows_of(data, ["hours"])
    assert asked.value.choices[0].changes == {"as_numbers": ["hours"]}
    assert rows_of(data, ["hours"], as_numbers="hours")[0].values["hours"].tolist() == [
        310,
        845,
        1290,
    ]


def test_spellings_of_one_value_are_joined_and_symbols_are_asked_about():
    rows, notices = rows_of("item,n\nMilk,1\nmilk,2\nmilk,3\ntea,4", categories=["item"])
    assert rows.texts("item") == ["milk", "milk", "milk", "tea"]
    assert "“Milk” as “milk”" in notices
    assert "count as different" not in notices
    genes = "type,n\nAA,1\nAa,2\naa,3\naa,4"
    with pytest.raises(AmbiguityError, match="one value"):
        rows_of(genes, categories=["type"])
    for answer, count in (("matters", 3), ("ignored", 1)):
        rows, _ = rows_of(genes, categories=["type"], letter_case=answer)
        assert len(rows.categories["type"].labels) == count


def test_a_doubtful_comma_beside_a_word_is_asked_about():
    data = "x\tg\n1,200\ta\nabsent\ta\n1,350\ta"
    with pytest.raises(AmbiguityError, match="thousands or decimals"):
        rows_of(data, ["x"])
    assert rows_of(data, ["x"], read_decimal="point")[0].values["x"].tolist() == [1200, 1350]


def test_the_form_shows_the_data_and_what_was_picked(client):
    page = client.get(
        GP, query_string={"data": "a,b,y\n1,5,2\n4,1,3\n2,2,9", "generations": 1}
    ).text
    assert "a,b,y\n1,5,2\n4,1,3\n2,2,9</textarea>" in page
    assert "y (picked for you)" in page
    assert 'name="inputs" value="b" checked' in page


def test_ticks_that_the_page_set_follow_the_data(client):
    ticks = {"inputs": ["a", ColumnMenu.seal(["a"])], "generations": 1}
    page = client.get(GP, query_string={"data": "a,b,y\n1,5,2\n4,1,3\n2,2,9", **ticks}).text
    assert 'name="inputs" value="b" checked' in page


def test_a_page_asks_with_the_first_rows(choices):
    answers = choices(GP, data="a,b,c\n1,5,2\n4,1,3\n2,2,9", generations=1)
    assert sorted(answers) == [f"Predict: “{name}”" for name in "abc"]
    assert all("formula" in each["answer"] for each in answers.values())
