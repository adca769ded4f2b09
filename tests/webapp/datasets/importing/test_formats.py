import io
import random
import zipfile
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import odf.number
import odf.table
import odf.text
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from odf.opendocument import OpenDocumentSpreadsheet

from mathcore.errors import InputError
from tests.support.workbooks import saved, workbook
from webapp.datasets.importing import read_bytes

HERE = Path(__file__).parent
TABLE = {
    "zip": ["02134", "10001", "94105"],
    "kg": [1.234, 2.5, None],
    "n": [1, 20, 300],
    "day": [date(2024, 1, 2), date(2024, 3, 4), date(2024, 5, 6)],
    "at": [datetime(2024, 1, 2, 8, 30)] * 3,
}


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_workbook_keeps_its_types(read, engine):
    frame = pd.DataFrame(TABLE)
    content = saved(
        lambda file: frame.to_excel(file, engine=engine, index=False, startcol=1, startrow=2)
    )
    assert read(content)[0] == TABLE


def test_the_sheet_of_data_is_found_and_another_can_be_chosen(read):
    rows = [["x", "y"], [1, 2], [3, "#DIV/0!"]]
    content = saved(workbook(Blank=[], Notes=[["about"], ["this"]], Data=rows).save)
    table, notices = read(content)
    assert table == {"x": [1, 3], "y": [2, None]}
    assert "Of 3 sheets, “Data” is read" in notices
    assert "“#DIV/0!” is read as missing" in notices
    assert read(content, sheet="Notes")[0] == {"about": ["this"]}
    for sheet, message in (("Blank", "no rows"), ("Dta", "No sheet is named")):
        with pytest.raises(InputError, match=message):
            read(content, sheet=sheet)


def test_a_real_number_is_never_taken_for_thousands(read):
    content = saved(workbook(Data=[["real", "typed"], [1.234, "1,5"], [2.345, "2,5"]]).save)
    assert read(content)[0] == {"real": [1.234, 2.345], "typed": [1.5, 2.5]}


@pytest.mark.parametrize("name", ["table.xls", "table.xlsb"])
def test_binary_workbooks_keep_their_types(read, name):
    """The files hold TABLE, as written by xlwt and pyxlsbwriter."""
    assert read((HERE / name).read_bytes())[0] == TABLE


@pytest.mark.parametrize("cell", ["D1000000", "Z1000000", "XFD1048576"])
def test_a_far_off_cell_is_refused_before_it_takes_the_memory(read, cell):
    book = workbook(Data=[["x"], [1]])
    book["Data"][cell] = 1
    with pytest.raises(InputError, match="stray cell"):
        read(saved(book.save))


def test_so_are_far_off_cells_in_an_xls_file(read):
    """Each of its four sheets has a value in IV65536."""
    with pytest.raises(InputError, match="stray cell"):
        read((HERE / "far-off-cells.xls").read_bytes())


def test_a_label_merged_down_a_column_stands_in_each_row(read):
    rows = [["group", "n", "fee"], ["a", 1, 9], [None, 2], ["b", 3, 8], [None, 4], [None, 5, 7]]
    book = workbook(Data=[[], *([None, *row] for row in rows)])
    for cells in ("B3:B4", "B5:B6", "D3:D4"):
        book["Data"].merge_cells(cells)
    table = read(saved(book.save))[0]
    assert table["group"] == [*"aabb", None]
    assert table["fee"] == [9, None, 8, None, 7]


def test_zeros_that_a_cells_format_adds_are_kept(read):
    rows = [["zip", "plus4", "n"], [2134, 21340001, 7], [8001, 941050002, 8], ["K1A 0B1", None, 9]]
    book = workbook(Notes=[["about"]], Data=[[], *([None, *row] for row in rows)])
    for cells, code in (("B3 B5", "00000"), ("C3 C4 C5", r"00000\-0000"), ("D3", "0.00")):
        for cell in cells.split():
            book["Data"][cell].number_format = code
    assert read(saved(book.save))[0] == {
        "zip": ["02134", "8001", "K1A 0B1"],
        "plus4": ["02134-0001", "94105-0002", None],
        "n": [7, 8, 9],
    }


@pytest.mark.parametrize("code", ['0" 000"', "[>999]0000;0", "00", "0 ##0", "#,##0", "0.00"])
def test_other_formats_leave_a_number_as_it_is(read, code):
    book = workbook(Data=[["n"], [5], [1234]])
    book["Data"]["A2"].number_format = book["Data"]["A3"].number_format = code
    assert read(saved(book.save))[0] == {"n": [5, 1234]}


def test_untidy_xml_in_the_styles_does_not_stop_a_workbook(read):
    tidy, untidy = io.BytesIO(saved(workbook(Data=[["n"], [5]]).save)), io.BytesIO()
    with zipfile.ZipFile(tidy) as old, zipfile.ZipFile(untidy, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name) + b"\0" * (name == "xl/styles.xml"))
    assert read(untidy.getvalue())[0] == {"n": [5]}


def test_zeros_that_an_ods_file_shows_are_kept(read):
    book = OpenDocumentSpreadsheet()
    book.styles.addElement(style := odf.number.NumberStyle(name="zip"))
    style.addElement(odf.number.Number(minintegerdigits=5))
    book.spreadsheet.addElement(sheet := odf.table.Table(name="Data"))
    for shown, rows in (("2134", 1), ("02134", 2), ("94105", 1)):
        sheet.addElement(row := odf.table.TableRow(numberrowsrepeated=rows))
        row.addElement(odf.table.TableCell())
        cell = odf.table.TableCell(valuetype="float", value=int(shown), numbercolumnsrepeated=2)
        cell.addElement(odf.text.P(text=shown))
        row.addElement(cell)
    table = read(saved(book.write))[0]
    assert list(table.values()) == [["2134", "02134", "02134", "94105"]] * 2


def test_formulas_saved_without_values_are_pointed_out(read):
    content = saved(workbook(Data=[["x", "twice"], [1, "=2*A2"], [2, "=2*A3"]]).save)
    assert "“twice”: It is empty. If it holds formulas" in read(content)[1]


@pytest.mark.parametrize("value", ["", 'office:value-type="float" office:value="1"'])
def test_repeated_cells_of_an_ods_file_count_only_if_they_hold_something(read, value):
    padding = (
        '<table:table-row table:number-rows-repeated="1000000">'
        f'<table:table-cell table:number-columns-repeated="21" {value}/></table:table-row>'
    )
    plain = saved(lambda file: pd.DataFrame(TABLE).to_excel(file, engine="odf", index=False))
    padded = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(plain)) as old, zipfile.ZipFile(padded, "w") as new:
        for name in old.namelist():
            end = "</table:table>"
            new.writestr(name, old.read(name).decode().replace(end, padding + end))
    if value:
        with pytest.raises(InputError, match="spans more than"):
            read(padded.getvalue())
    else:
        assert read(padded.getvalue())[0] == TABLE


def test_parquet_keeps_its_own_types_and_orders(read):
    grades = pa.DictionaryArray.from_arrays([0, 1, 0], ["pass", "merit"], ordered=True)
    more = {
        "digits": ["1", "NA", "3"],
        "grade": grades,
        "flag": [True, False, None],
        "price": [Decimal("1.125"), None, None],
        "odd": [float("nan"), 1.7e308, 5e-324],
        "long": [2**62 + 1, -(2**62) - 1, 0],
        "list": [[1], [], None],
    }
    content = saved(lambda file: pq.write_table(pa.table(TABLE | more), file))
    table, notices = read(content)
    assert table == TABLE | {
        "digits": ["1", "NA", "3"],
        "grade": ["pass", "merit", "pass"],
        "flag": ["true", "false", None],
        "price": [1.125, None, None],
        "odd": [None, 1.7e308, 5e-324],
        "long": more["long"],
    }
    assert "the column “list”" in notices
    assert read_bytes(content)[0].columns[6].categories == ("pass", "merit")
    assert read(content, type={"digits": "number"})[0]["digits"] == [1, None, 3]


@pytest.mark.parametrize("method", ["to_excel", "to_parquet"])
def test_a_damaged_file_is_read_or_refused(read, method):
    whole, chance = saved(getattr(pd.DataFrame(TABLE), method)), random.Random(1)
    for _ in range(25 if method == "to_excel" else 200):
        content = bytearray(whole)
        content[chance.randrange(len(whole))] = 0xE9
        with suppress(InputError):
            assert read(bytes(content))[0]
