"""Tables written as JSON."""

import json
from datetime import date, datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore.errors import InputError
from tests.support.stored_tables import stored
from webapp.datasets.importing import AmbiguousFileError, read_bytes
from webapp.datasets.importing.formats.json_rows import parsing

PETS = {"pet": ["cat", "dog", "émeu"], "kg": [4.125, None, 30.0], "legs": [4, 4, 2]}
ROWS = [dict(zip(PETS, row, strict=True)) for row in zip(*PETS.values(), strict=True)]
ARRAYS = [list(row.values()) for row in ROWS]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table", "lines"])
def test_pandas_orients(read, orient):
    frame = pd.DataFrame(PETS)
    text = frame.to_json(orient=orient.replace("lines", "records"), lines=orient == "lines")
    assert read(text) == (PETS, "")


@pytest.mark.parametrize("orient", ["columns", "index", "split", "table"])
def test_an_index_that_does_not_merely_count_is_a_column(read, orient):
    text = pd.DataFrame(PETS, index=["a", "b", "c"]).to_json(orient=orient)
    assert read(text)[0] == {"index": ["a", "b", "c"], **PETS}


@pytest.mark.parametrize(
    "value",
    [
        PETS,
        [list(PETS), *ARRAYS],
        {"count": 3, "next": None, "results": ROWS},
        {"data": ROWS},
        {"meta": {"tags": ["a"]}, "result": {"items": ROWS, "errors": [{"code": 1}]}},
        {"columns": [{"name": name} for name in PETS], "rows": ARRAYS},
        {"place": "Oslo", "daily": PETS},
        [{"page": 1}, ROWS],
    ],
)
def test_other_layouts(read, value):
    assert read(json.dumps(value))[0] == PETS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_as_editors_save_it(read, encoding):
    text = "\n " + json.dumps(ROWS, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert read(text.encode(encoding))[0] == PETS


@pytest.mark.parametrize("form", ["```json\n%s\n```\n", "// pets\n%s", "/* a\nb */ %s\n# end"])
def test_comments_and_fences_round_it(read, form):
    assert read(form % json.dumps(ROWS, indent=1))[0] == PETS


def test_another_encoding_is_asked_about(read):
    content = json.dumps(ROWS, ensure_ascii=False).encode("cp1252")
    with pytest.raises(AmbiguousFileError, match="Which encoding"):
        read(content)
    assert read(content, encoding="windows-1252")[0] == PETS


def test_rows_without_names(read):
    assert read("[[1, 2.5], [3]]")[0] == {"column1": [1, 3], "column2": [2.5, None]}
    assert read("[1,2]\n\n[3,4]\n")[0] == {"column1": [1, 3], "column2": [2, 4]}
    assert read("[1,200,3]")[0] == {"column1": [1, 200, 3]}
    assert read('{"a": 1, "b": "x"}')[0] == {"a": [1], "b": ["x"]}


def test_text_that_only_starts_with_a_bracket_is_still_text(read):
    assert read("[Time],{x}\n1,2\n")[0] == {"[Time]": [1], "{x}": [2]}
    assert read("[1]\t5\n[2]\t7\n")[0]["column2"] == [5, 7]
    assert read("[0-10);5\n[10-20);7\n")[0]["column2"] == [5, 7]


def test_the_longest_of_several_lists_is_read_and_the_others_named(read):
    text = json.dumps({"owners": [{"name": "x"}], "pets": ROWS})
    assert read(text) == (
        PETS,
        "The rows are read from “pets”. The sheet option can choose “owners”.",
    )
    assert read(text, sheet="owners")[0] == {"name": ["x"]}


def test_an_object_that_reads_both_ways_is_asked_about(read):
    text = '{"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}'
    with pytest.raises(AmbiguousFileError, match="a column or a row"):
        read(text)
    assert read(text, keys="rows")[0] == {"index": ["a", "b"], "x": [1, 3], "y": [2, 4]}
    assert read(text, keys="columns")[0] == {"index": ["x", "y"], "a": [1, 2], "b": [3, 4]}


def test_nested_objects_lists_and_missing_keys(read):
    rows = [
        {"at": {"town": "Oslo", "gps": {"lat": 59.9}}, "tags": ["a", "b"], "orders": [{"n": 1}]},
        {"at": None, "tags": [], "ok": True},
        {"at": {"town": "Bern"}, "ok": False},
    ]
    cells, notes = read(json.dumps(rows))
    assert cells == {
        "at.town": ["Oslo", None, "Bern"],
        "at.gps.lat": [59.9, None, None],
        "tags": ["a; b", None, None],
        "ok": [None, "true", "false"],
    }
    assert "Left out: the column “orders”" in notes


def test_cells_are_typed_as_in_csv(read):
    cells = {
        "exact": [2**53 + 1, 1, 2],
        "huge": [10**22 + 1, 10**22 + 2, 3],
        "zip": ["02134", "10001", None],
        "quoted": ["1.5", 2, "NA"],
        "mixed": [1, 2, "about 3"],
        "odd": [float("nan"), float("inf"), 1e-7],
        "day": ["2024-01-31", None, "2024-02-01"],
        "comma": ["1,5", "2,25", "3"],
        "point": [1.234, 2.345, 3.456],
    }
    found, notes = read(json.dumps(cells))
    assert found == cells | {
        "huge": ["10000000000000000000001", "10000000000000000000002", "3"],
        "quoted": [1.5, 2, None],
        "mixed": ["1", "2", "about 3"],
        "odd": [None, None, 1e-7],
        "day": [date(2024, 1, 31), None, date(2024, 2, 1)],
        "comma": [1.5, 2.25, 3],
    }
    assert "“about 3” in data row 3" in notes


def test_times_since_1970(read):
    cells = {"born": [1706659200000, -86400000], "created_at": [1706697000000, None]}
    cells |= {"bytes": [1706697000001, 5], "t": [1706697000, 0]}
    found, notes = read(json.dumps(cells))
    moment = datetime(2024, 1, 31, 10, 30)
    assert found == cells | {
        "born": [moment.date(), date(1969, 12, 31)],
        "created_at": [moment, None],
    }
    assert "milliseconds since 1970" in notes
    found, _ = read(json.dumps(cells), type={"born": "number", "t": "date"})
    assert (found["born"], found["t"][0]) == (cells["born"], moment)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"a": 1},\n{"a": 2', "cut short in line 2"),
        ('{"a": 1}\n{"a": 2}\n{"a": x}', "line 3, character 7"),
        ("[{'a': 1}]", "double quotation marks"),
        ('[{"a": 1},]', "no comma before"),
        ('{"a": 1},\n{"a": 2}', r"Put \[ and \]"),
        ('[{"a": 1, "a": 2}]', "“a” twice"),
        ('[{"a": 1}, 2]', "row 1 is an object, but row 2 is a single value"),
        ('{"columns": ["a"], "data": [[1], [1, 2]]}', "Row 2"),
        ('[{"a": "\\ud800"}]', "broken text"),
        ('[{"\\ud800": 1}]', "broken text"),
        ("[]", "no rows"),
        ('{"data": []}', "no rows"),
        ("[{}]", "no numbers or text"),
        pytest.param('{"a":' * 10**5, "too deeply", id="deep"),
        pytest.param(json.dumps([{n: 1} for n in range(1001)]), "1,000 columns", id="wide"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_too_many_values_are_refused_before_they_are_parsed(read, monkeypatch):
    monkeypatch.setattr(parsing, "MAX_VALUES", 5)
    for text in ('[{"a": 1}, {"a": 2}, oops', "[1, 2, 3, 4, 5, 6]"):
        with pytest.raises(InputError, match="about 5 values"):
            read(text)


KEYS = st.sampled_from(["a", "b", "0", "1", "", "data", "columns", "index", "schema", "name"])
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | KEYS
VALUES = st.recursive(
    LEAVES, lambda v: st.lists(v, max_size=3) | st.dictionaries(KEYS, v, max_size=3)
)


@settings(max_examples=200)
@given(VALUES)
def test_any_json_is_a_table_or_a_message(value):
    try:
        reading, table = read_bytes(json.dumps(value).encode())
    except InputError:
        return
    assert reading.rows == len(table) > 0


def test_pasted_into_a_lesson_or_the_upload_form(owner):
    answer = owner.get("/lessons/test-total.json", query_string={"data": json.dumps(ROWS)})
    assert answer.json["answer"]["legs"] == PETS["legs"]
    text = json.dumps({"owners": [{"name": "x"}], "pets": ROWS})
    draft = owner.client.post("/uploads", data={"paste": text}).location
    page = owner.get(draft).text
    assert ('name="sheet"' in page, 'name="delimiter"' in page) == (True, False)
    path = owner.press(draft, "store", sheet="owners").request.path
    assert owner.get(f"{path}/rows.json").json["answer"]["rows"] == 1


def test_the_preview_asks_which_way_an_object_reads(owner, site):
    draft = owner.send('{"a": {"x": 1, "y": 2}, "b": {"x": 3, "y": 4}}').location
    assert 'id="keys-rows"' in owner.get(draft).text
    owner.press(draft, "preview", keys="rows")
    owner.press(draft, "store")
    assert stored(site)["x"] == [1, 3]


def test_a_newer_file_is_read_from_the_same_list(site, workings, tmp_path):
    (path := tmp_path / "f").write_text(json.dumps({"few": [{"n": 1}], "pets": ROWS}))
    workings("import", path, "--name=t", "--sheet=few", "--missing=n=-9")
    path.write_text(json.dumps({"pets": ROWS, "few": [{"n": -9}, {"n": 5}]}))
    workings("import", path, "--name=t", "--replace")
    assert stored(site) == {"n": [None, 5]}
    path.write_text("n\n-9\n7\n")
    workings("import", path, "--name=t", "--replace")
    assert stored(site) == {"n": [None, 7]}
