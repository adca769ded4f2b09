"""SPSS, Stata and SAS files. pandas writes those of Stata, and ReadStat the others."""

import io
import random
import struct
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from mathcore.errors import InputError
from tests.support.stored_tables import columns, stored
from webapp.datasets.importing import AmbiguousFileError, read_bytes
from webapp.datasets.importing.formats.statistical import parser_process
from webapp.datasets.importing.formats.statistical.display_formats import calendar_of

SAS7BDAT = Path(__file__).with_name("table.sas7bdat").read_bytes()
PLAIN = {"TOWN": ["Oslo", None, "NA"], "KG": [0.1, None, -2.5], "N": [123456789012, 2, 3]}


@pytest.fixture
def write(tmp_path):
    def write(format_, cells, **settings):
        getattr(pyreadstat, f"write_{format_}")(pd.DataFrame(cells), tmp_path / "f", **settings)
        return (tmp_path / "f").read_bytes()

    return write


@pytest.fixture
def survey(write):
    return write(
        "sav",
        {"dose": [3, 1, 2, 9, 1], "agree": [1, 3, 5, 98, 99], "town": ["o", "b", "x", "o", "z"]},
        column_labels={"dose": "Dose <given>", "agree": "The course was useful"},
        variable_value_labels={
            "dose": {1: "some", 2: "more", 3: "a lot", 4: "too much", 9: "refused"},
            "agree": {1: "disagree", 5: "agree", 98: "unsure"},
            "town": {"o": "Oslo", "b": "Bergen"},
        },
        missing_ranges={"dose": [9], "agree": [{"lo": 97, "hi": 99}], "town": ["x"]},
    )


def stata(cells, **settings):
    pd.DataFrame(cells).to_stata(file := io.BytesIO(), write_index=False, **settings)
    return file.getvalue()


@pytest.mark.parametrize(
    ("format_", "settings"),
    [
        ("sav", {}),
        ("sav", {"row_compress": True}),
        ("sav", {"compress": True}),
        ("por", {}),
        ("dta", {"version": 8}),
        ("dta", {"version": 15}),
        ("xport", {"file_format_version": 5}),
        ("xport", {"file_format_version": 8}),
    ],
)
def test_every_format_gives_its_cells_and_labels(write, format_, settings):
    reading, table = read_bytes(write(format_, PLAIN, column_labels={"KG": "Mass"}, **settings))
    assert table.to_pydict() == PLAIN
    assert [each.label for each in reading.columns] == ["", "Mass", ""]
    assert (table["N"].type, reading.all_notices[1:]) == ("int64", [])


def test_sas7bdat(read):
    days = [date(2024, 1, 31), date(1960, 1, 1), None]
    cells = {"town": ["Zürich", "Oslo", None], "kg": [1.5, None, 3.25], "seen": days}
    assert read(SAS7BDAT)[0] == cells
    assert "“.R” is read as missing" in read(SAS7BDAT)[1]


def test_labels_and_missing_codes(read, survey):
    cells, notes = read(survey)
    assert cells == {
        "dose": ["a lot", "some", "more", None, "some"],
        "agree": [1, 3, 5, None, None],
        "town": ["Oslo", "Bergen", None, "Oslo", "z"],
    }
    assert read_bytes(survey)[0].columns[0].categories == ("some", "more", "a lot")
    for note in ("“9” (refused) is read as missing", "“99” is read as", "“1” (disagree), “5”"):
        assert note in notes


def test_a_type_chooses_between_codes_and_labels(read, survey):
    cells, _ = read(survey, type={"dose": "number", "agree": "text"})
    assert cells["dose"] == [3, 1, 2, None, 1]
    assert cells["agree"] == ["disagree", "3", "agree", None, None]


def test_odd_labels_neither_merge_codes_nor_spoil_a_scale(read, write):
    labels = {"a": {1: "Other", 2: "other", 3: "NA"}, "b": {1: "low", 2: "2", 3: "high"}}
    cells, _ = read(write("sav", {"a": [1, 2, 3], "b": [1, 2, 3]}, variable_value_labels=labels))
    assert cells == {"a": ["Other (1)", "other (2)", "NA"], "b": [1, 2, 3]}


def test_a_range_of_missing_codes_may_be_open(read, write):
    ranges = {"a": [{"lo": -sys.float_info.max, "hi": -1}, 7]}
    content = write("sav", {"a": [-9, -1, 0, 7, 8]}, missing_ranges=ranges)
    assert read(content)[0] == {"a": [None, None, 0, None, 8]}


def test_tagged_missing_values_are_named(read, write):
    labels = {"x": {1: "yes", 2: "no", "a": "refused"}}
    cells = {"x": pd.Series([1, "a", 2, "b", "a"], dtype=object)}
    tagged = {"x": ["a", "b"]}
    cells, notes = read(
        write("dta", cells, variable_value_labels=labels, missing_user_values=tagged)
    )
    assert cells == {"x": ["yes", None, "no", None, None]}
    assert "“.a” (refused) is read as missing, as the file says (2 cells). " in notes
    assert "“.b” is read as missing" in notes
    transport = write("xport", {"x": [1, None], "y": [1, 2]})
    assert "“.R” is read as missing" in read(transport.replace(b"." + bytes(7), b"R" + bytes(7)))[1]


def test_stata_s_dates_floats_and_categories(read):
    units = ["td", "tc", "tw", "tm", "tq", "th"]
    cells = {
        unit: pd.to_datetime(["2024-08-15 10:30:05", "1955-01-01 00:00:00", None]) for unit in units
    }
    cells["f"] = np.array([0.1, 2.7, np.nan], np.float32)
    cells["c"] = pd.Categorical(["lo", "hi", None], ["lo", "hi"])
    content = stata(cells, convert_dates=dict(zip(units, units, strict=True)))
    found, expected = read(content)[0], pd.read_stata(io.BytesIO(content))
    for unit in units:
        assert list(map(pd.Timestamp, found[unit])) == list(expected[unit]), unit
    assert (found["f"], found["c"]) == ([0.1, 2.7, None], ["lo", "hi", None])


@pytest.mark.parametrize("format_", ["sav", "xport", "dta"])
def test_dates_and_times(read, write, format_):
    cells = {"d": [date(2024, 2, 29), date(1901, 1, 1)]}
    cells["t"] = [datetime(2024, 2, 29, 23, 59, 58), datetime(1959, 12, 31, 0, 0, 1)]
    assert read(write(format_, cells))[0] == cells


def test_other_display_formats(read, write):
    cells = {"zip": [2134, 10001], "lap": [90.5, 90_000], "far": [1e14, 0]}
    formats = {"zip": "N5", "lap": "TIME8", "far": "DATE11"}
    found, notes = read(write("sav", cells, variable_format=formats))
    assert found == cells | {"zip": ["02134", "10001"]}
    assert all(words in notes for words in ("as seconds", "beyond the years"))
    notes = read(write("xport", {"sex": [1, 2]}, variable_format={"sex": "SEXF."}))[1]
    assert "SAS format SEXF" in notes
    assert [bool(calendar_of("SAS", f)) for f in ("YYMMDD10.", "E8601DA", "DATEGRP")] == [1, 1, 0]


@pytest.mark.parametrize("version", [114, 117])
def test_an_old_stata_file_is_asked_about_unless_it_is_utf_8(read, version):
    content = stata({"word": ["café", "tea"]}, version=version)
    with pytest.raises(AmbiguousFileError, match="Which encoding"):
        read(content)
    assert read(content, encoding="windows-1252")[0] == {"word": ["café", "tea"]}
    assert read(content, encoding="windows-1251")[0] == {"word": ["cafй", "tea"]}
    assert read(content.replace(b"caf\xe9", "thé".encode()))[0] == {"word": ["thé", "tea"]}


def test_spss_s_own_encoding_and_weights(read, write):
    content = write("sav", {"word": ["cafX", "tea"], "w": [1, 2]})
    content = content.replace(struct.pack("<i", 65001), struct.pack("<i", 1251))
    content = content.replace(b"\5\0\0\0UTF-8", b"\6\0\0\0CP1251")
    cells, notes = read(content[:76] + b"\2" + content[77:].replace(b"cafX", b"caf\xe9"))
    assert (cells["word"], "weight" in notes) == (["cafй", "tea"], True)


@pytest.mark.parametrize("format_", ["sav", "por", "dta", "xport", "sas7bdat"])
def test_a_damaged_file_is_refused_and_never_crashes(write, format_):
    content = SAS7BDAT if format_ == "sas7bdat" else write(format_, {"A": np.arange(300) / 7})
    with pytest.raises(InputError, match="damaged or cut short"):
        read_bytes(content[: len(content) * 2 // 3 + 1])
    draw = random.Random(format_)
    noise = content[:600] + draw.randbytes(len(content) - 600)
    try:
        assert read_bytes(noise)[0].rows
    except InputError as error:
        assert error.field in ("file", "encoding")  # noqa: PT017


def test_files_that_cannot_be_one_table_say_why(write):
    small, transport = stata({"a": [1.0]}, version=118), write("xport", {"a": [1.0]})
    refused = {
        "too large": small.replace(b"<N>\1\0\0\0", b"<N>\1\0\0\x70"),
        "more than 1,000 variables": stata({f"v{n}": [1] for n in range(1001)}),
        "no rows": stata({"a": np.array([], float)}),
        "holds 2 tables": transport + transport[240:],
        "catalogue": SAS7BDAT[:15] + b"\x63" + SAS7BDAT[16:],
    }
    for cause, content in refused.items():
        with pytest.raises(InputError, match=cause):
            read_bytes(content)


def test_pandas_is_not_needed(survey):
    code = "import runpy, sys; sys.modules['pandas'] = None; sys.argv.pop(0); "
    code += "runpy.run_path(sys.argv[0], run_name='__main__')"
    command = [sys.executable, "-c", code, parser_process.__file__, "sav/zsav", "9", ""]
    assert b"a lot" in subprocess.run(command, input=survey, capture_output=True, check=True).stdout


def test_an_upload_shows_its_labels(owner, survey):
    draft = owner.send(survey, filename="survey.sav").location
    assert "Dose &lt;given&gt;" in owner.get(draft).text
    path = owner.press(draft, "store").request.path
    for tab in ("about", "columns"):
        assert "The course was useful" in owner.get(f"{path}/{tab}").text


def test_a_newer_file_of_another_package_keeps_the_choices(site, workings, survey, tmp_path):
    (path := tmp_path / "f").write_bytes(survey)
    output = workings("import", path, "--name=t", "--type=dose=number", "--type=town=skip")
    assert "agree (The course was useful): number, 2 missing" in output
    cells = {"agree": [2, 4], "dose": [1, 2], "town": ["o", "b"]}
    labels = {"value_labels": {"dose": {1: "some", 2: "more"}}, "variable_labels": {"dose": "Mg"}}
    path.write_bytes(stata(cells, **labels))
    workings("import", path, "--name=t", "--replace")
    assert stored(site) == {"dose": [1, 2], "agree": [2, 4]}
    assert columns(site)["dose"].label == "Mg"
