"""A CSV file that the site wrote gives the same table, and other files are not taken for one."""

import csv
import io
import random
from datetime import date, datetime, timedelta

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mathcore.errors import InputError
from mathcore.worked import Table
from webapp.datasets.csv_export import csv_chunks
from webapp.datasets.importing import Options, Reader, read_bytes
from webapp.datasets.importing.formats import exported_csv
from webapp.datasets.importing.reader import open_grid
from webapp.datasets.parquet.store import write_parquet
from webapp.render.json_and_csv import csv_file, csv_text

WORDS = [
    *("02134", "NA", "N/A", "NULL", "#N/A", "?", "None", "1.10", "1.234", "1,234", "12", "1e3"),
    *("+", "-", "=1+1", "@SUM(A1)", "+49 151", "-5", "＝1", "'", "'+", "''=a", "'Tis", "' =1"),
    *("2024-01-31", "01/02/2024", "08:30", "Total", "North Total", "Average", "Source: me"),
    *("a\nb", "a\r\nb", "a\rb", "\n=1", " padded ", " +1", 'say "hi"', '"', '\\"', "a\\"),
    *("a,b", "a;b", "a\tb", "a|b", "é", "合计", "sep=;", "# note", "(kg)", "1", "2", "x" * 300),
]
NAMES = [*WORDS, "version", "phone", "born", "unit price", "", "x", "y"]
MAKERS = {
    pa.string(): lambda chance: chance.choice(WORDS),
    pa.large_string(): lambda chance: str(chance.randrange(3)),
    pa.int64(): lambda chance: chance.randint(-9, 9) * chance.choice([1, 1001, 10**17 + 1]),
    pa.float64(): lambda chance: chance.choice([1.234, 1.1, -2.0, 1e22, 5e-324, chance.random()]),
    pa.date32(): lambda chance: date.fromordinal(chance.randint(1, date.max.toordinal())),
    pa.timestamp("us"): lambda chance: datetime(1950, 1, 1) + timedelta(chance.random() * 4e4),
}


def random_table(chance, rows):
    columns = []
    for _ in range(chance.choice([1, 1, 2, 3, 5])):
        type_ = chance.choice([pa.string(), *MAKERS])
        gaps = chance.choice([0, 0.5, 0.9])
        values = [None if chance.random() < gaps else MAKERS[type_](chance) for _ in range(rows)]
        if pa.types.is_temporal(type_):
            values[chance.randrange(rows)] = MAKERS[type_](chance)
        columns.append(pa.array(values, type_))
    return pa.table(columns, chance.sample(NAMES, len(columns)))


@pytest.fixture
def download(tmp_path):
    """How a table is stored, its rows, and its download."""

    def download(table):
        pq.write_table(table, source := io.BytesIO())
        reader = Reader(open_grid(source, Options()), Options())
        with (path := tmp_path / "table.parquet").open("wb") as file:
            reader.run(lambda batches: write_parquet(batches, file))
        return reader.reading, pq.ParquetFile(path).read(), b"".join(csv_chunks(path))

    return download


def described(reading):
    return [(each.name, each.kind, each.missing) for each in reading.columns]


@pytest.mark.parametrize("seed", range(8))
def test_a_download_gives_the_same_table_and_no_formula(download, monkeypatch, seed):
    monkeypatch.setattr(exported_csv, "LONGEST_LINE", 4000)
    chance = random.Random(seed)
    for _ in range(40):
        reading, stored, content = download(random_table(chance, chance.choice([1, 2, 5, 400])))
        again, table = read_bytes(content)
        assert described(again) == described(reading), content[:300]
        assert table.to_pydict() == stored.to_pydict(), content[:300]
        assert not again.notices
        names, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), ""), strict=True)
        texts = [at for at, each in enumerate(reading.columns) if each.kind == "text"]
        assert len(rows) == reading.rows
        for cell in [*names, *(row[at] for row in rows for at in texts)]:
            assert not cell.lstrip().startswith(tuple("=+-@＝"))


def test_a_cell_of_a_download_may_span_chunks(download, read, monkeypatch):
    monkeypatch.setattr(exported_csv, "LONGEST_LINE", 4000)
    table = {"note": ["short"] * 900 + ['a "line"\r\n' * 600 + "end"] * 3, "n": [1] * 903}
    assert read(download(pa.table(table))[2])[0] == table


def test_other_programs_read_a_download(download, tmp_path):
    table = {"pet": ["cat", None, "a,b"], "n": [1, None, -3], "day": [date(2024, 1, 31)] * 3}
    (path := tmp_path / "pets.csv").write_bytes(download(pa.table(table))[2])
    assert duckdb.read_csv(str(path)).fetchall() == list(zip(*table.values(), strict=True))
    assert pd.read_csv(path).isna().sum().to_dict() == {"pet": 1, "n": 1, "day": 0}


def test_a_pasted_download_is_still_known(download, read):
    table = {"code": ["12", "NA", "+"], "n": [1, 2, 3]}
    assert read(download(pa.table(table))[2].decode("utf-8-sig").replace("\r", ""))[0] == table


def test_a_download_that_was_changed_is_read_like_any_file_or_refused(download, read, monkeypatch):
    monkeypatch.setattr(exported_csv, "LONGEST_LINE", 4000)
    content = download(pa.table({"pet": ["cat", "dog"], "n": [1, 2]}))[2]
    assert read(content + b"Total,3\r\n")[0] == {"pet": ["cat", "dog"], "n": [1, 2]}
    content = download(pa.table({"pet": ["cat"] * 900, "n": [1] * 900}))[2]
    for ending in (b'"emu",1,2\r\n', b'"em'):
        with pytest.raises(InputError, match="cut short or changed"):
            read(content + ending)


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC, csv.QUOTE_MINIMAL])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("names", [["word", "day", "n"], ["word"], ["day"], ["n"], ["n", "day"]])
def test_other_files_keep_their_apostrophes_and_types(read, quoting, encoding, names):
    table = {"word": ["'Tis", "'+1", "'02"], "day": [date(2024, 1, 31)] * 3, "n": [1, 5, 9]}
    table = {name: table[name] for name in names}
    file = io.StringIO()
    csv.writer(file, quoting=quoting).writerows([names, *zip(*table.values(), strict=True)])
    assert read(file.getvalue().encode(encoding))[0] == table


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_rows_without_names_are_not_taken_for_a_download(read, start):
    assert read(f'{start}1,"Ann"\r\n2,"Bob"\r\n')[0]["column1"] == [1, 2]


@pytest.mark.parametrize(
    "table",
    [
        {"sign": ["+", "-", None], "=n": [1, None, 2.5]},
        {"code": ["12", "NA", "1.10"], "unit price": [1.234, 2, 3]},
        {"class": ["1", "2"]},
        {"loss": ["Partial", "Total"], "1": [4, 4]},
        {"a": [1, None, 3], "b": [1, None, 3]},
    ],
)
def test_a_lessons_table_of_data_comes_back_too(read, table):
    rows = list(zip(*table.values(), strict=True))
    assert read(csv_file(Table(list(table), rows)))[0] == table


def test_a_lessons_dates_stay_dates_and_a_plain_table_stays_plain(read):
    dated = Table(["day", "sign"], [["2024-01-31", "+"]])
    assert read(csv_file(dated))[0] == {"day": [date(2024, 1, 31)], "sign": ["+"]}
    plain = Table(["pet", "n"], [["cat", 1], ["dog", 2]])
    assert csv_file(plain) == csv_text(plain).encode() == b"pet,n\r\ncat,1\r\ndog,2\r\n"
    assert csv_file(Table(["é"], [["a"]])) == "é\r\na\r\n".encode("utf-8-sig")
