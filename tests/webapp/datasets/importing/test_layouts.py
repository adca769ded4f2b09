from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathcore.errors import InputError

TOWNS = {"town": ["Le Mans", "Oslo", "Bern"], "area": [52.5, 454, 51], "n": [1, 2, 7]}
BODY = "Le Mans,52.5,1\nOslo,454,2\nBern,51,7\n"
PLAIN = "town,area,n\n" + BODY


@pytest.mark.parametrize(
    ("content", "told"),
    [
        (PLAIN.replace("\n", "\r"), ""),
        (PLAIN.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), ""),
        (PLAIN.replace(",", "\t").encode("utf-16"), ""),
        (PLAIN.encode("utf-8-sig"), ""),
        (PLAIN.replace(",", " , "), ""),
        (PLAIN.replace("\n", ",\n") + ",,,\n,,,\n", ""),
        ("sep=|\n" + PLAIN.replace(",", "|"), ""),
        (f"```csv\n{PLAIN}```\n", "Left out"),
        ('town area n\n"Le Mans"  52.5 1\nOslo 454\t2\n  Bern 51 7\n', ""),
        ("town      area  n\nLe Mans   52.5  1\nOslo       454  2\nBern        51  7\n", ""),
        ("|town|area|n|\n|-|--:|--|\n|Le Mans|52.5|1|\n|Oslo|454|2|\n|Bern|51|7|\n", "under"),
        ("Three towns,,\n,,\n" + PLAIN, "starting “Three towns”"),
        ("Exported,2024-01-31\nBy,the clerk\n\n" + PLAIN, "2 rows above"),
        (",Size,Size\n" + PLAIN, "1 row above"),
        ("town,area,n\n,km2,-\n" + BODY, "under the names"),
        (PLAIN.replace("Oslo", "  \n,,\nOslo"), "2 empty rows"),
        (PLAIN.replace("Bern", "town,area,n\nBern"), "1 repeated header row"),
        (PLAIN + "\x1a", ""),
        ("# areas, in km2, by town\n" + PLAIN, "1 row above"),
        (
            'town,area,n\nWhere?,How large?,Rank\n"{""ImportId"":""QID1""}",{},{}\n' + BODY,
            "questions and codes",
        ),
        (
            "Account;1\nBank;X\nHolder;Y\nKind;Z\n\ntown;area;n;\n"
            + BODY.replace(",", ";").replace(".", ",").replace("\n", ";\n")
            + "Closing balance;557,5;;",
            "4 rows above",
        ),
        (PLAIN + "Total,557.5,10\nAverage,185.8,3.3\n", "the totals row “Total"),
        (PLAIN + "\nFigures are for last year\nSource: the town hall\n", "the note “Source"),
    ],
)
def test_one_table_however_it_is_saved(read, content, told):
    table, notices = read(content)
    assert table == TOWNS
    assert told in notices
    assert bool(notices) == bool(told)


@pytest.mark.parametrize(
    ("content", "table"),
    [
        ("1.5\t2\n2.5\t4", {"column1": [1.5, 2.5], "column2": [2, 4]}),
        ("a,y\nb,n\na,n", {"column1": ["a", "b", "a"], "column2": ["y", "n", "n"]}),
        ("sky,play\nsun,y\nsun,n", {"sky": ["sun", "sun"], "play": ["y", "n"]}),
        ("sky play\nsun y\nsun n\nrain n", {"sky": ["sun", "sun", "rain"], "play": [*"ynn"]}),
        ("weight\n0,435\n1,2", {"weight": [0.435, 1.2]}),
        ("net weight\n0,435\n1,2", {"net weight": [0.435, 1.2]}),
        ("0,435\n1,2\n3", {"column1": [0.435, 1.2, 3]}),
        ("x,y\n1,2\n3,4", {"x": [1, 3], "y": [2, 4]}),
        ("city\nNew York\nSan Jose", {"city": ["New York", "San Jose"]}),
        ("name\nNg, A\nLi, B\nWu, C", {"name": ["Ng, A", "Li, B", "Wu, C"]}),
        ("1 2 3\n4 5 6\n7", {"column1": [1, 2, 3, 4, 5, 6, 7]}),
        ("1, 2, 3,\n4, 5", {"column1": [1, 2, 3, 4, 5]}),
        ("land,2019,2020\nA,5,6\nB,7,8", {"land": ["A", "B"], "2019": [5, 7], "2020": [6, 8]}),
        (",x\na,1\nb,2", {"column1": ["a", "b"], "x": [1, 2]}),
        ('"x" "y"\n"a" 1 2\n"b" 3 4', {"column1": ["a", "b"], "x": [1, 3], "y": [2, 4]}),
        ('"","sky"\n"1","sun"\n"2","rain"', {"column1": [1, 2], "sky": ["sun", "rain"]}),
        ('"n" "say"\n1 "a \\"b\\""\n2 "c"', {"n": [1, 2], "say": ['a "b"', "c"]}),
        ("id,likes\n1,a;b\n2,b;c\n3,a;c", {"id": [1, 2, 3], "likes": ["a;b", "b;c", "a;c"]}),
        (
            "id,kind\n1,a|b\n2,b\n3,a|c\n4,b|c",
            {"id": [1, 2, 3, 4], "kind": ["a|b", "b", "a|c", "b|c"]},
        ),
        ("Sums, 2024\nk;v\na;1,5\nb;2,5", {"k": ["a", "b"], "v": [1.5, 2.5]}),
        ('remark\n"one\n\ntwo"\nthree', {"remark": ["one\n\ntwo", "three"]}),
        (
            "id,Pets,\n,cat,dog\n1,cat,\n2,,dog",
            {"id": [1, 2], "Pets cat": ["cat", None], "Pets dog": [None, "dog"]},
        ),
        ("x,X\n1,2", {"x": [1], "X_2": [2]}),
        ("a,b\n1,2\n3\n4,5", {"a": [1, 3, 4], "b": [2, None, 5]}),
        ("a,b\nx,NA\ny,2\nz,3", {"a": [*"xyz"], "b": [None, 2, 3]}),
        ("a,b\nNA,NA\n1,2\n3,4", {"a": [None, 1, 3], "b": [None, 2, 4]}),
        (
            "grade,n\nGood,1\nPoor,2\nAverage,4",
            {"grade": ["Good", "Poor", "Average"], "n": [1, 2, 4]},
        ),
        ("a   b   c\n1       3\n4   5   6", {"a": [1, 4], "b": [None, 5], "c": [3, 6]}),
    ],
)
def test_headers_and_delimiters(read, content, table):
    assert read(content)[0] == table


def test_an_unlabelled_total_is_pointed_out_and_can_be_left_out(read):
    assert "equals the sum" in read(PLAIN + ",557.5,10")[1]
    assert read(PLAIN + ",557.5,10", footer="last")[0] == TOWNS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        ("a,b\n", "no rows under them"),
        (PLAIN + "Paris, TX,1,2\n", "Line 5 has 4 cells, but the table has 3"),
        (PLAIN + '"Paris,1,2\nRome,3,4\n', "line 5 is never closed"),
        ('n,say\n1,"a\n2,b\n3,"c"\n', "line 2 is still open on line 4"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n9 1 2\n", "Line 3 has 2 cells"),
        ("%PDF-1.7", "a PDF document"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        (b"PAR1\x15 and no more", "damaged"),
        ("a,b\n1,2".encode("utf-16-le"), "Which encoding"),
        ("a,b\n1,2".encode("utf-16-be"), "Which encoding"),
        ("x," * 1001 + "\n1", "The limit is 1,000"),
        ("a,b\n1," + "x" * 200_000 + '"', "A cell has over"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_faulty_file_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        (r'"he said \"hi, you\" twice"', 'he said "hi, you" twice'),
        (r'"a 5\""', 'a 5"'),
        (r'"\"C:\\x\""', r'"C:\x"'),
        ('"a \\"b\\"\nc \\"d\\" e"', 'a "b"\nc "d" e'),
        (r"say \"hi\" ok", r"say \"hi\" ok"),
        ('"echo \\""\nfoo"', 'echo \\"\nfoo'),
        (r'"C:\x\"', "C:\\x\\"),
        (r'"{""a"": ""\""b\""""}"', r'{"a": "\"b\""}'),
    ],
)
def test_a_backslash_may_escape_a_quotation_mark(read, cell, value):
    table, notices = read(f'a,b,c\n1,{cell},"x"\n2,\\\\y,"z"\n')
    assert table == {"a": [1, 2], "b": [value, r"\\y"], "c": ["x", "z"]}
    assert not notices


@pytest.mark.parametrize(
    ("cell", "value"),
    [(r'"a \"b\" c"', 'a "b" c'), (r'"5\""', '5"'), ('"a \\"b\\"\nc"', 'a "b"\nc')],
)
def test_a_first_backslash_far_down_is_asked_about(read, cell, value):
    plain = '1,"C:\\\\x"\n' * 200
    content = f"n,t\n{plain}2,{cell}\n{plain}"
    with pytest.raises(InputError, match="Line 202 has") as raised:
        read(content)
    assert raised.value.field == "quotes"
    assert read(content, quotes="backslash")[0]["t"][199:202] == [r"C:\x", value, r"C:\x"]


_scraps = [
    *',;\t\n\n\n "|.-(%\0',
    "1",
    "23",
    "0",
    "456",
    "a",
    "NA",
    "Total",
    "1/2/2024",
    "e9",
    "  ",
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(_scraps), max_size=30).map("".join),
    st.fixed_dictionaries(
        {},
        optional={
            "delimiter": st.sampled_from(["comma", "space", "aligned", "none", "list"]),
            "header": st.sampled_from(["yes", "no"]),
            "skip": st.sampled_from(["0", "1", "3"]),
            "footer": st.just("last"),
            "type": st.sampled_from([{"1": "number"}, {"1": "date"}]),
        },
    ),
)
def test_any_text_is_read_or_refused(read, content, options):
    with suppress(InputError):
        assert all(read(content, **options)[0].values())


@pytest.mark.parametrize("title", ["Play tennis,,Week 3", "Tennis,Spring,", "Club:,Riverside"])
def test_a_title_of_two_cells_over_words(read, title):
    table, notices = read(f"{title}\nsky,wind,play\nsun,weak,no\nrain,high,yes\nsun,weak,yes\n")
    assert list(table) == ["sky", "wind", "play"]
    assert "1 row above" in notices


@pytest.mark.parametrize("title", ["Sales report,2024", "Exported,2024-01-31", "Shop:,Riverside"])
def test_a_title_as_wide_as_the_table(read, title):
    assert read(f"{title}\nregion,n\nN,1\nS,2\nE,4\n")[0] == {"region": [*"NSE"], "n": [1, 2, 4]}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("student,1,2,3\ns1,5,7,9\ns2,4,6,8", ["student", "1", "2", "3"]),
        ("Name,0,1\nAnn,5,7\nBob,4,6", ["Name", "0", "1"]),
        ("Plot,1,2\nA,5,7\nB,4,6", ["Plot", "1", "2"]),
        (",1,2\nAnn,5,7\nBob,4,6", ["column1", "1", "2"]),
        ("Cat,1,2\nAnn,5,7\nBob,4,6", ["column1", "column2", "column3"]),
        ("s0,1,2\ns1,5,7\ns2,4,6", ["column1", "column2", "column3"]),
        ("Student name,Test 1\nAnn,unwell\nBob,4\nCy,5", ["Student name", "Test 1"]),
        ("Who sat,Test 1\nAnn,absent\nBob,4\nCy,5", ["Who sat", "Test 1"]),
        (",wind,play\nd1,calm,no\nd2,high,yes\nd3,high,yes", ["column1", "wind", "play"]),
        ("sky,,play\nsun,calm,no\nsun,high,yes\nrain,high,yes", ["sky", "column2", "play"]),
    ],
)
def test_names_that_resemble_data_or_a_title(read, content, names):
    assert list(read(content)[0]) == names
