import numpy as np
import pytest
from numpy.testing import assert_array_equal

from mathcore.errors import InputError
from tests.support.sites import PETS
from webapp.lessons.fields.table import TableField
from webapp.lessons.sample_table import SampleTable

LESSON = "/lessons/test-total"
ORDERS = (
    "day,size,n.1,zip\n2024-01-31,high,2,01\n,low,,02\n2024-02-01,,10,01\n2024-02-02,low,2,03\n"
)


def result(guest, **query):
    return guest.get(f"{LESSON}.json", query_string=query).json


@pytest.fixture(params=["data", "table"])
def read(request, site, owner, workings, tmp_path):
    """The same rows as a dataset, from the URL and from the store."""
    query = {"data": [ORDERS]}
    if request.param == "table":
        (tmp_path / "orders.csv").write_text(ORDERS)
        workings("import", tmp_path / "orders.csv", "--name=orders", "--public")
        query = {"table": ["orders"]}
    with site.test_request_context():
        yield lambda where="": TableField().read(query | {"where": [where]})


def test_columns_come_as_arrays(read):
    table = read()
    assert (table.rows, table.names("number", "date")) == (4, ["day", "n.1"])
    assert_array_equal(table.numbers("N.1"), [2, np.nan, 10, 2])
    assert_array_equal(table.numbers("n.1"), [2, np.nan, 10, 2])
    days = np.array(["2024-01-31", "NaT", "2024-02-01", "2024-02-02"], "datetime64[D]")
    assert_array_equal(table.dates("day"), days)
    for name, codes, labels in (
        ("size", [1, 0, -1, 0], ("low", "high")),
        ("n.1", [0, -1, 1, 0], ("2", "10")),
    ):
        assert_array_equal(table.categories(name).codes, codes)
        assert table.categories(name).labels == labels


def test_a_filter_keeps_rows_in_order_and_says_what_it_left_out(read):
    table = read("size!=high, day>=2024-01-01")
    assert_array_equal(table.row_numbers, [4])
    assert table.categories("size").labels == ("low",)
    assert "2 of 4 rows are left out" in table.notices()[-2]
    assert table.query["where"] == ["size!=high, day>=2024-01-01"]
    assert_array_equal(read("size is missing or zip=02").numbers("n.1"), [np.nan, 10])


def test_a_wrong_column_names_the_field_and_the_cause(read):
    with pytest.raises(InputError, match=r"x: There is no column “sise”\. Did you mean “size”"):
        read().numbers("sise", "x")
    with pytest.raises(InputError, match=r"“zip” holds text.*looks like a code"):
        read().numbers("zip")


@pytest.mark.parametrize("data", ["1 2.5 3", "1, 2.5, 3", "1\n2.5\n3", "1\t2,5\t3", "1;2,5;3"])
def test_a_bare_list_of_numbers_is_one_column(owner, data):
    assert result(owner, data=data)["answer"] == {"column1": [1, 2.5, 3]}


def test_ambiguous_data_is_settled_by_a_key_that_the_page_links_to(owner):
    data = 'amount\n"1,234"\n"2,500"'
    assert "read_decimal to point or comma" in result(owner, data=data)["errors"]["read_decimal"]
    assert "read_decimal=comma" in owner.get(LESSON, query_string={"data": data}).text
    assert result(owner, data=data, read_decimal="comma")["answer"] == {"amount": [1.234, 2.5]}
    assert result(owner, data="zip\n01\n02", read_type="zip=number")["answer"] == {"zip": [1, 2]}


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"data": " "}, "table"),
        ({"data": "a,b"}, "data"),
        ({"data": "1 2", "read_header": "maybe"}, "read_header"),
        ({"data": "1 2", "read_type": "text"}, "read_type"),
        ({"data": PETS, "where": "kg>100"}, "where"),
        ({"data": PETS, "where": "colour=red"}, "where"),
        ({"table": ["customers", "zarthan"]}, "table"),
    ],
)
def test_bad_input_is_refused_by_field(owner, query, field):
    assert list(result(owner, **query)["errors"]) == [field]
    assert owner.get(LESSON, query_string=query).status_code == 400


def test_a_paste_is_stored_and_comes_back_with_the_other_settings(owner, stranger):
    form = {"paste": "4\t5\t6", "onward": f"{LESSON}?note=kept"}
    back = owner.client.post("/uploads", data=form, follow_redirects=True).request
    assert (back.path, back.args["note"]) == (LESSON, "kept")
    assert result(owner, **back.args)["answer"] == {"column1": [4, 5, 6]}
    assert "Pasted table 1" in owner.get(LESSON).text
    assert "Pasted" not in stranger.get(LESSON).text


def test_an_ambiguous_paste_goes_by_way_of_the_preview(owner):
    form = {"paste": "day\tn\n01/02/2024\t1", "onward": LESSON}
    preview = owner.client.post("/uploads", data=form, follow_redirects=True)
    assert "start with the day or the month?" in preview.text
    assert owner.press(preview.request.path, "store", dates="day-first").request.path == LESSON


@pytest.mark.parametrize("onward", ["//example.org", "https://example.org/", "/tables/../x"])
def test_an_upload_leads_only_to_a_lesson(owner, onward):
    draft = owner.send(PETS, onward=onward).location
    assert owner.press(draft, "store").request.path.startswith("/tables/pets-")


def test_the_teaching_tables_are_offered(owner):
    assert len(result(owner, table="customers", where="student=yes")["answer"]["id"]) == 7
    assert 'value="zarthan"' in owner.get(LESSON).text


def test_choosing_another_table_forgets_the_old_ones_data_and_filter(owner):
    query = {"table": "zarthan", "was_table": "", "data": PETS, "where": "kg>3", "note": "kept"}
    response = owner.get(LESSON, query_string=query, follow_redirects=True)
    assert response.request.args.to_dict() == {"table": "zarthan", "note": "kept"}


def test_a_stored_table_is_converted_and_turned_for_the_lesson_that_needs_it(owner, site):
    slug = owner.store("hours\n310\n2000+\n845\n1290").rpartition("/")[2]
    turned = owner.store("A: 12.1, 13.4, 11.8\nB: 14.2, 15.1").rpartition("/")[2]
    with owner.client:
        owner.get(LESSON)
        with pytest.raises(InputError, match=r"“2000\+” in row 2"):
            TableField().read({"table": [slug]}).with_numbers(["hours"])
        table = TableField().read({"table": [slug], "as_numbers": ["hours"]})
        assert table.with_numbers(["hours"]).values("hours").tolist() == [310, None, 845, 1290]
        samples = SampleTable(of_samples=True, count=2).read({"table": [turned]})
        found = list(map(samples.numbers, "AB"))
        assert_array_equal(found, [[12.1, 13.4, 11.8], [14.2, 15.1, np.nan]])
