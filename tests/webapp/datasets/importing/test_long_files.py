"""Files of several chunks, which are parsed side by side and take short cuts."""

import csv
import io
import random
from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore.errors import InputError
from webapp.datasets.importing.formats import arrow_csv, delimited_text


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(delimited_text, "CHUNK_BYTES", 2500)


@pytest.mark.parametrize(
    ("early", "late", "values"),
    [
        ("7", "0.5", [7, 0.5]),
        ("7", "007", ["7", "007"]),
        ("1.50", "none given", ["1.50", "none given"]),
        ("1.234", "2,5", [1234, 2.5]),
        ("", "3", [None, 3]),
        ("NA", "DE", ["NA", "DE"]),
    ],
)
def test_the_last_row_counts_towards_a_type(read, small_chunks, early, late, values):
    table, _ = read("v\tw\n" + f"{early}\t1\n" * 3000 + f"{late}\t2\nTotal\t3002\n")
    assert table["v"] == [values[0]] * 3000 + [values[1]]


def test_a_fault_deep_in_a_file_is_found_by_line(read, small_chunks):
    with pytest.raises(InputError, match="Line 4,002 has 3 cells"):
        read("a,b\n" + '"x\ny",1\n' * 2000 + "x,y,1\n")
    with pytest.raises(InputError, match="not UTF-8"):
        read(b"a,b\n" + b"x,1\n" * 9000 + b"\xe9,1\n")


@pytest.mark.parametrize(
    ("early", "odd", "values"),
    [
        ("7", "-12", [7, -12]),
        ("7", "NA", [7, None]),
        ("7", "+5", [7, 5]),
        ("7", "1e3", [7, 1000]),
        ("7", "0x1F", ["7", "0x1F"]),
        ("7", "02134", ["7", "02134"]),
        ("7", "+4915112345678", ["7", "+4915112345678"]),
        ("7", "9123456789012345678", ["7", "9123456789012345678"]),
        ("1.5", "2,500.5", [1.5, 2500.5]),
        ("1.5", "inf", [1.5, None]),
        ("1.5", "nAn", ["1.5", "nAn"]),
        ("1.5", "1e999", ["1.5", "1e999"]),
        ("1.5", "008.45", ["1.5", "008.45"]),
        ("1.5", "12345678901234567890", ["1.5", "12345678901234567890"]),
        ("1.234", "2,5", [1234, 2.5]),
        ("2,5", "1.234", [2.5, 1234]),
        ("5%", "7", ["5%", "7"]),
        ("2024-01-31", "13/02/2024", [date(2024, 1, 31), date(2024, 2, 13)]),
        ("2024-01-31", "2024-02-30", ["2024-01-31", "2024-02-30"]),
        ("2024-01-31", "2024-02-01 09:30", [datetime(2024, 1, 31), datetime(2024, 2, 1, 9, 30)]),
        (
            "2024-01-31 01:00",
            "2024-02-01T09:30+01:00",
            [datetime(2024, 1, 31, 1), datetime(2024, 2, 1, 8, 30)],
        ),
    ],
)
def test_an_odd_cell_among_plain_ones_is_looked_at(read, small_chunks, early, odd, values):
    plain = f"{early}\tx\n" * 3000
    table, _ = read(f"v\tw\n{plain}{odd}\tx\n{plain}")
    assert table["v"] == [values[0]] * 3000 + [values[1]] + [values[0]] * 3000


_words = st.text('ab,;\\"\n\t é', max_size=6).map("x{}x".format)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(_words, st.integers(-999, 999)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(2000, 3000),
)
def test_whatever_csv_writes_comes_back(read, rows, delimiter, ending, encoding, size):
    rows *= 1000 // len(rows) + 1
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows([("word", "n"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited_text, "CHUNK_BYTES", size)
        table, _ = read(file.getvalue().replace("\n", ending).encode(encoding))
    assert list(zip(table["word"], table["n"], strict=True)) == rows


def test_a_cell_of_many_lines_may_span_chunks(read, small_chunks):
    essay = "\n".join(['a ""line"", of prose'] * 600)
    table, _ = read("n,essay\n" + "1,x\n" * 900 + f'2,"{essay}"\n' * 3 + "3,y\n" * 900)
    assert table["essay"] == ["x"] * 900 + [essay.replace('""', '"')] * 3 + ["y"] * 900


@settings(max_examples=30)
@given(st.lists(_words, min_size=1), st.integers(2000, 3000))
def test_so_do_cells_escaped_with_backslashes(read, words, size):
    words *= 1000 // len(words) + 1
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC, doublequote=False, escapechar="\\")
    writer.writerows([("word", "n"), ('a "b" c', 0), *((word, 1) for word in words)])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited_text, "CHUNK_BYTES", size)
        table, _ = read(file.getvalue(), delimiter="comma", quotes="backslash")
    assert table["word"] == ['a "b" c', *words]


@pytest.mark.parametrize("before", range(500, 1200, 100))
def test_a_stray_quotation_mark_is_found_wherever_a_chunk_ends(read, small_chunks, before):
    content = 'k,t\n5" disk,1\n' + "a,1\n" * before + '"b,2\n' + "a,1\n" * 300 + '"c",3\n'
    with pytest.raises(InputError, match=f"line {before + 3:,} is still open"):
        read(content + "a,1\n" * 900)


def test_widths_count_in_every_chunk(read, small_chunks):
    even = "123.25,x\n" * 900
    assert read(f"v,w\n{even}{even}008.45,x\n")[0]["v"][-1] == 8.45
    assert read(f"v,w\n{even}123.5,x\n{even}008.45,x\n")[0]["v"][-1] == "008.45"


def test_a_line_past_the_limit_is_refused(read):
    with pytest.raises(InputError, match="A line is over 4 MB"):
        read("a,b\n" + "1,2\n" * 200 + "1," * 5_000_000)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_the_limit_on_a_line_is_exact(read, ending):
    def content(length):
        return ending.join(["a", *["y"] * 200, "x" * length, *["y"] * 200])

    assert len(read(content(4 * 2**20))[0]["a"]) == 401
    with pytest.raises(InputError, match="A line is over 4 MB"):
        read(content(4 * 2**20 + 1))


def test_the_quick_parser_agrees_with_python_or_stands_aside():
    chance, answered = random.Random(5), 0
    for _ in range(1500):
        odd = "".join(
            chance.choices(['"', '"', '""', ",", "a", "\n", "\r\n"], k=chance.randint(1, 7))
        )
        lines = ['"p",q\n'] * 400 + ["x" * chance.randrange(64) + ",y\n", f"{odd}\n"]
        content = "".join(lines + ["r,s\n"] * chance.randrange(2))[: chance.choice([None, -1])]
        if parsed := arrow_csv.parse(content.encode(), "comma", ["string"] * 2):
            answered += 1
            reader = csv.reader(io.StringIO(content, newline=None), strict=True)
            rows = [row or ["", ""] for row in reader]
            assert rows == [
                list(row) for row in zip(*(c.to_pylist() for c in parsed[0]), strict=True)
            ]
            assert parsed[1] == reader.line_num
    assert answered > 100
