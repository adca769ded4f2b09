"""What workbooks and Parquet files record beside their cells' text."""

import io
import subprocess
import sys
import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import duckdb
import odf.number
import odf.style
import odf.table
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from odf.opendocument import OpenDocumentSpreadsheet

from tests.support.workbooks import saved, workbook
from webapp.datasets.importing import Options, Reader
from webapp.datasets.importing.reader import open_grid


def parquet(columns, **settings):
    return saved(lambda file: pq.write_table(pa.table(columns), file, **settings))


def test_numbers_among_text_are_spelt_as_the_sheet_shows_them(read):
    rows = [["dose"], [1.125], ["1.1250"], ["none given"], [0.1 + 0.2], [0.00001], [2.0]]
    cells = read(saved(workbook(Data=rows).save))[0]["dose"]
    assert cells == ["1.125", "1.1250", "none given", "0.3", "0.00001", "2"]
    content = saved(workbook(Data=[["x"], [1.125], [-9.999]]).save)
    assert read(content, missing={"x": "-9.999"})[0] == {"x": [1.125, None]}


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_sheets_numbers_have_15_digits(read, engine):
    sums = {"x": [0.1 + 0.7, 0.8, 1 / 3], "n": [4.35 * 100, 435, 1], "id": [2**52, 2**52 + 1, 1]}
    content = saved(lambda file: pd.DataFrame(sums).to_excel(file, engine=engine, index=False))
    assert read(content)[0] == sums | {"x": [0.8, 0.8, 0.333333333333333], "n": [435, 435, 1]}


def test_a_sheets_durations_are_seconds_and_its_times_of_day_are_text(read):
    lap = timedelta(seconds=61.5) / timedelta(1)
    rows = [[timedelta(hours=hours), lap, time(8, 30)] for hours in (1.5, 30, -2)]
    book = workbook(Data=[["worked", "lap", "start"], *rows])
    for cell in ("B2", "B3", "B4"):
        book["Data"][cell].number_format = "mm:ss.0"
    table, notices = read(saved(book.save))
    assert table == {"worked": [5400, 108000, -7200], "lap": [61.5] * 3, "start": ["08:30:00"] * 3}
    assert notices.count("Durations are read as seconds") == 2


def test_an_ods_file_has_durations_and_hidden_rows_too(read):
    book = OpenDocumentSpreadsheet()
    book.styles.addElement(hours := odf.number.TimeStyle(name="N1", truncateonoverflow="false"))
    hours.addElement(odf.number.Hours())
    style = odf.style.Style(name="ce1", family="table-cell", datastylename="N1")
    book.automaticstyles.addElement(style)
    book.spreadsheet.addElement(sheet := odf.table.Table(name="Data"))
    sheet.addElement(odf.table.TableColumn(defaultcellstylename="ce1"))
    for value, shown, times in (("01H30", "visible", 1), ("02H00", "filter", 2), ("30H00", "", 1)):
        row = odf.table.TableRow(visibility=shown or "visible", numberrowsrepeated=times)
        row.addElement(odf.table.TableCell(valuetype="time", timevalue=f"PT{value}M00S"))
        sheet.addElement(row)
    assert read(saved(book.write))[0] == {"column1": [5400, 7200, 7200, 108000]}
    assert read(saved(book.write), hidden="skip")[0] == {"column1": [5400, 108000]}


def test_hidden_rows_are_told_of_and_can_be_left_out(read):
    rows = [[], ["Title"], ["k", "n"], ["a", 1], ["b", 2], [], ["c", 3], ["d", 4]]
    book = workbook(Other=[["k", "n"], ["a", 1]], Data=rows)
    for number in (2, 5, 6, 7, 30):
        book["Data"].row_dimensions[number].hidden = True
    content = saved(book.save)
    table, notices = read(content)
    assert table["n"] == [1, 2, 3, 4]
    assert "Kept: 2 rows that the sheet hides or filters out (the first is row 5)" in notices
    table, notices = read(content, hidden="skip")
    assert table["n"] == [1, 4]
    assert "Left out: 2 rows that the sheet hides" in notices
    for options, used in ((Options(), "keep"), (Options(sheet="Other"), None)):
        assert Reader(open_grid(io.BytesIO(content), options), options).used.get("hidden") == used


def test_sparks_dates_reach_from_the_year_1_to_9999(read):
    moments = [datetime(1, 1, 1), datetime(2024, 1, 31, 8, 30), datetime(9999, 12, 31), None]
    content = parquet({"at": moments}, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(content)[0] == {"at": moments}


@pytest.mark.parametrize("scale", [0, 10])
def test_long_decimals_are_not_rounded(read, scale):
    numbers = {"long": [10**25, 10**25 + 1, 0], "short": [10**17, 10**17 + 1, 0]}
    type_ = pa.decimal128(38, scale)
    columns = {name: pa.array(map(Decimal, each), type_) for name, each in numbers.items()}
    assert read(parquet(columns))[0] == numbers | {"long": list(map(str, numbers["long"]))}


def test_uuids_durations_and_times(read, tmp_path):
    key = uuid.UUID(int=2**127 + 255 * 256)
    columns = {
        "key": pa.array([None, key.bytes], pa.binary(16)).cast(pa.uuid()),
        "took": pa.array([timedelta(days=-1, milliseconds=1234), None], pa.duration("ns")),
        "at": [time(8, 30), time(8, 30, 0, 250_000)],
    }
    table, notices = read(parquet(columns))
    at = ["08:30:00", "08:30:00.250000"]
    assert table == {"key": [None, str(key)], "took": [-86398.766, None], "at": at}
    assert "seconds" in notices
    query = f"select uuid '{key}' as key, interval '1 day 90 minutes' as took"
    duckdb.sql(query).write_parquet(str(path := tmp_path / "duck.parquet"))
    assert read(path.read_bytes())[0] == {"key": [str(key)], "took": [91800]}


@pytest.mark.filterwarnings("ignore:Period")
@pytest.mark.parametrize("start", ["1965-11-29", "2023-11-29"])
@pytest.mark.parametrize("unit", ["Y", "Q", "Q-MAR", "M", "W", "W-WED", "B", "D", "h", "min", "s"])
def test_pandas_periods(read, start, unit):
    periods = pd.period_range(start, periods=9, freq=unit)
    starts = list(periods.start_time)
    expected = {"Y": list(periods.year), "Q": list(map(str, periods)), "M": list(map(str, periods))}
    expected |= {letter: [each.date() for each in starts] for letter in "WBD"}
    content = saved(pd.DataFrame({"p": periods.insert(9, pd.NaT)}).to_parquet)
    assert read(content)[0] == {"p": [*expected.get(unit[0], starts), None]}


def test_periods_are_read_where_pandas_has_not_declared_them():
    content = saved(pd.DataFrame({"p": pd.period_range("2024-01", periods=1, freq="M")}).to_parquet)
    script = "import sys, webapp.datasets.importing as r\n"
    script += "print(r.read_bytes(sys.stdin.buffer.read())[1][0])"
    run = subprocess.run([sys.executable, "-c", script], input=content, capture_output=True)
    assert b'"2024-01"' in run.stdout


@pytest.mark.parametrize(
    ("index", "columns"),
    [
        (pd.Index([7, 3, 4]), {}),
        (pd.RangeIndex(3), {}),
        (pd.Index([7, 3, 4], name="key"), {"key": [7, 3, 4]}),
        (pd.RangeIndex(2020, 2026, 2, name="year"), {"year": [2020, 2022, 2024]}),
        (pd.MultiIndex.from_arrays([[*"aab"], [0, 1, 0]], names=["g", None]), {"g": [*"aab"]}),
        (pd.date_range("2024-01-01", periods=3), {"index": [date(2024, 1, n) for n in (1, 2, 3)]}),
    ],
)
def test_pandas_index_is_a_column_if_it_has_a_name_or_holds_times(read, index, columns):
    table, _ = read(saved(pd.DataFrame({"x": [1, 5, 2]}, index).to_parquet))
    assert list(table.items()) == [*columns.items(), ("x", [1, 5, 2])]
