"""The same rows give the same answers in every database, and as an upload."""

import math
import random
import re
from collections import Counter
from datetime import date, datetime, timedelta
from decimal import Decimal
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa
from sqlalchemy.dialects import mysql
from trino.sqlalchemy.datatype import TIMESTAMP

from tests.support.databases import fresh_name, near
from webapp.lessons import catalogue
from webapp.pages.tables.base import views

MOMENT = (
    sa.DateTime()
    .with_variant(mysql.DATETIME(fsp=6), "mariadb")
    .with_variant(TIMESTAMP(precision=6), "trino")
)
TYPES = {
    "id": sa.Integer,
    "city": sa.String(20),
    "order": sa.String(20),
    "net pay": sa.Numeric(12, 2),
    "50% off?": sa.Double,
    "n": sa.Integer,
    "day": sa.Date,
    "seen at": MOMENT,
    "größe": sa.String(20),
}
CITIES = ["Oslo", "oslo", "OSLO", "Zürich", "Zurich", "o'Hare\\", None]


def _rows():
    draw = random.Random(8)

    def sometimes(value):
        return None if draw.random() < 0.1 else value

    for number in range(1, 121):
        n = draw.randrange(6)
        yield (
            number,
            draw.choice(CITIES),
            draw.choice(["low", "medium", "high"]),
            sometimes(Decimal(draw.randrange(40)) / 10 + n),
            sometimes(draw.gauss(1e6, 2) + n),
            n,
            sometimes(date(2024, 2, 1) + timedelta(draw.randrange(45))),
            sometimes(datetime(2024, 2, 28) + timedelta(hours=6 * draw.randrange(30))),
            sometimes(draw.choice(["s", "m", "l"])),
        )


ROWS = list(_rows())
RECORDS = [dict(zip(TYPES, row, strict=True)) for row in ROWS]


@pytest.fixture(scope="module")
def table(site, outside):
    return site.publish(outside, outside.create(TYPES, ROWS, key="id"))


@pytest.fixture(scope="module")
def upload(site, tmp_path_factory):
    file, name = tmp_path_factory.mktemp("upload") / "rows.parquet", fresh_name()
    rows = [{k: float(v) if isinstance(v, Decimal) else v for k, v in r.items()} for r in RECORDS]
    pq.write_table(pa.Table.from_pylist(rows), file)
    site.run("import", file, "--name", name, "--public")
    return name


TESTS = {
    "city=oslo": ("city", lambda x: x.lower() == "oslo"),
    "city!=Zurich": ("city", lambda x: x != "Zurich"),
    "city in (OSLO, Zürich)": ("city", lambda x: x.lower() in ("oslo", "zürich")),
    'city="o\'Hare\\"': ("city", lambda x: x == "o'Hare\\"),
    'city="Oslo "': ("city", lambda x: False),
    "city=0": ("city", lambda x: False),
    "`net pay`=3.3": ("net pay", lambda x: x == Decimal("3.3")),
    "2.1 < `net pay` <= 5.7": ("net pay", lambda x: Decimal("2.1") < x <= Decimal("5.7")),
    "`net pay` > 10/3": ("net pay", lambda x: 3 * x > 10),
    "`net pay` > 1e-300": ("net pay", lambda x: x > 0),
    "`50% off?` > 1000002.5": ("50% off?", lambda x: x > 1000002.5),
    "n < 2.5": ("n", lambda x: x < 2.5),
    "n < 1e30": ("n", lambda x: True),
    "day >= 2024-02-29": ("day", lambda x: x >= date(2024, 2, 29)),
    "`seen at` = 2024-02-29": ("seen at", lambda x: x.date() == date(2024, 2, 29)),
    '`seen at` <= "2024-03-01 06:00"': ("seen at", lambda x: x <= datetime(2024, 3, 1, 6)),
}


def test_counts_agree_with_python(site, table):
    for text, (name, holds) in TESTS.items():
        values = [r[name] for r in RECORDS if r[name] is not None and r["order"] != "low"]
        expected = sum(map(holds, values)), len(values)
        assert site.counts(table, f"{text} | order!=low") == expected, text
    gaps = sum(record["city"] is None for record in RECORDS)
    assert site.counts(table, "city is missing") == (gaps, len(ROWS))


def test_entropy_agrees_with_python(site, table):
    sizes = Counter((r["city"].lower(), r["größe"]) for r in RECORDS if r["city"] and r["größe"])
    total = sizes.total()
    bits = -sum(n / total * math.log2(n / total) for n in sizes.values())
    assert site.ask(table, q="H(city, größe)")["bits"] == pytest.approx(bits, rel=1e-13)


QUERIES = [
    ("", {"q": "I(city; `net pay` | größe)"}),
    ("", {"q": "city!=oslo | größe is missing or n>3", "missing": "keep"}),
    ("", {"q": "order=high | city=Oslo", "count": "n"}),
    ("joint", {"columns": ["city", "order"], "letter_case": "matters"}),
    ("rows", {"size": 30, "page": 2}),
    ("rows", {"sort": "city", "order": "desc", "where": "n>0"}),
    ("rows", {"sort": "seen at", "page": 3}),
    ("columns", {"columns": ["city", "net pay", "50% off?", "day", "seen at"]}),
    ("groups", {"by": ["city", "order"], "of": "net pay"}),
    ("groups", {"by": "größe", "of": "50% off?", "missing": "keep", "count": "n"}),
    ("plot", {"x": "net pay", "facet": "city", "missing": "keep"}),
    ("plot", {"x": "order", "y": "net pay", "z": "day", "kind": "box", "count": "n"}),
    ("plot", {"x": "n", "y": "net pay", "z": "city", "log": "net pay", "where": "id>3"}),
    ("plot", {"x": "seen at", "y": "net pay", "period": "month"}),
    ("plot", {"x": "city", "y": "net pay", "kind": "mosaic"}),
    ("cross", {"down": "city", "across": "net pay", "bins": "net pay: frequency 4"}),
    ("chi-square", {"down": "day", "across": "order", "missing": "keep"}),
    ("joint", {"columns": ["city", "net pay"], "bins": "net pay: none", "missing": "keep"}),
    ("information", {"target": "order"}),
    ("bayes", {"q": "city=Oslo | order=high"}),
    ("naive-bayes", {"target": "order", "case": "city=oslo, größe=m, `net pay`=3.3"}),
    ("tree", {"target": "order", "depth": 2}),
    ("tree", {"target": "order", "columns": ["net pay", "city"], "case": "city=oslo"}),
    ("groups", {"by": "order", "of": "id", "derive": "w = abs(`net pay`) / 7", "count": "w"}),
]


@pytest.mark.parametrize(("view", "query"), QUERIES, ids=[view or "ask" for view, _ in QUERIES])
def test_the_explorer_answers_as_for_an_upload(site, table, upload, view, query):
    assert site.ask(table, view, **query) == near(site.ask(upload, view, **query))


def test_a_scatter_plot_names_its_rows(site, table):
    page = site.app.test_client().get(f"/tables/{table}/plot?x=n&y=net+pay")
    named = re.findall(r"Row (\d+) · id: (\d+)", page.text)
    assert len(named) > 10
    assert all(RECORDS[int(row) - 1]["id"] == int(name) for row, name in named)


def test_regression_agrees_with_numpy(site, table):
    kept = [r for r in RECORDS if r["net pay"] is not None and r["city"] in CITIES[3:-1]]
    x = [[1, r["n"], r["id"]] for r in kept]
    expected = np.linalg.lstsq(np.array(x, float), [float(r["net pay"]) for r in kept])[0]
    query = {"table": table, "formula": "`net pay` ~ n + id", "where": "city!=oslo"}
    answer = site.json("/regression", **query)["answer"]
    assert (answer["n"], answer["coefficients"]) == (len(kept), near(expected.tolist()))


def test_categories_reach_lessons_as_for_an_upload(site, table, upload):
    ours, theirs = (
        site.json("/regression", table=name, formula="`50% off?` ~ city + order")["answer"]
        for name in (table, upload)
    )
    assert (ours["terms"], ours["t"]) == (theirs["terms"], near(theirs["t"]))


@pytest.mark.parametrize("outside", ["postgresql"], indirect=True)
def test_every_page_and_lesson_takes_the_table(site, table, upload):
    for view in [*views(), "about", "rows.csv", "cross.tex"]:
        assert site.get(f"/tables/{table}/{view}".rstrip("/")).status_code == 200, view
    taken = 0
    for lesson in catalogue.lessons():
        if any({"table", "data"} & example.query.keys() for example in lesson.examples):
            ours, theirs = (site.get(f"{lesson.path}.json", table=t) for t in (table, upload))
            if "choices" in theirs.json:  # several columns suit, so take the first on offer
                firsts = (next(iter(each.json["choices"].values()))[0] for each in (ours, theirs))
                queries = (parse_qs(urlsplit(each["url"]).query) for each in firsts)
                ours, theirs = (site.get(f"{lesson.path}.json", **each) for each in queries)
            assert ours.status_code == theirs.status_code, lesson.path
            taken += ours.status_code == 200
    assert taken >= 5


def test_awkward_names(site, outside):
    names = ['say "hi"', "a`b", "it's", "x.y", ":colon", "%s", "a[0]", "select", "key_1", "a; --"]
    names += [] if outside.kind == "trino" else ["MixedCase"]  # Trino has only small letters
    rows = [[n + place for place in range(len(names))] for n in (1, 1, 2)]
    table = site.publish(outside, outside.create(dict.fromkeys(names, sa.Integer), rows))
    assert site.ask(table, "rows", sort="x.y")["data"] == rows
    for place, name in enumerate(names):
        assert site.counts(table, f"`{name.replace('`', '``')}`={place + 1}") == (2, 3), name
    assert site.ask(table, "joint", columns=names[-4:])["counts"] == [2, 1]


def test_types_that_databases_treat_differently(site, outside):
    single = sa.Float(24) if outside.kind in ("mariadb", "postgresql") else sa.REAL
    types = {"ok": sa.Boolean, "tenth": single, "big": sa.BigInteger, "at": MOMENT}
    types |= {"padded": sa.String(5), "bytes": sa.LargeBinary}
    moment = datetime(2024, 1, 31, 23, 59, 59, 999_998)
    rows = [
        (True, 0.1, 2**53, moment, "a", None),
        (False, 0.1, 2**53 + 1, moment + timedelta(microseconds=1), "a ", None),
        (True, 0.7, 2**53 + 2, None, "", None),
    ]
    table = site.publish(outside, outside.create(types, rows))
    assert site.counts(table, "ok=true") == (2, 3)
    assert site.counts(table, "tenth=0.1") == (2, 3)
    assert site.counts(table, f"big={2**53 + 1}") == (1, 3)
    assert site.counts(table, f'at>"{moment}"') == (1, 2)
    assert site.counts(table, "at=2024-01-31") == (2, 2)
    assert site.counts(table, "padded=a") == (2, 3)
    assert site.ask(table, q="padded=a", letter_case="matters")["numerator"] == 1
    assert site.ask(table, "groups", by="ok", of="big")["sds"] == [None, near(math.sqrt(2))]
    assert "bytes" not in site.ask(table, "rows", sort="big")["columns"]


def test_an_empty_table_has_undefined_answers(site, outside):
    table = site.publish(outside, outside.create({"a": sa.String(5), "x": sa.Double}, []))
    assert site.ask(table, q="a=b | x>1")["probability"] is None
    assert site.ask(table, "rows", where="")["data"] == []


ODD = {
    "sqlite": ("x REAL, d DATE", "(9e999, 'soon'), ('n/a', '')"),
    "duckdb": ("x DOUBLE, d DATE", "('NaN', 'infinity'), ('-inf', '-infinity')"),
    "postgresql": ("x FLOAT8, d DATE", "('NaN', 'infinity'), ('-inf', '-infinity')"),
    "mariadb": ("x DOUBLE, d DATE", "(NULL, '0000-00-00'), (NULL, '2024-01-00')"),
    "trino": ("x DOUBLE, d DATE", "(nan(), NULL), (-infinity(), NULL)"),
}


def test_what_is_no_number_or_date_is_missing(site, outside):
    (columns, odd), name = ODD[outside.kind], fresh_name()
    day = "'2024-01-31'" if outside.kind == "sqlite" else "DATE '2024-01-31'"
    outside.execute(
        f"CREATE TABLE {name} ({columns})",
        f"INSERT INTO {name} VALUES {odd}",
        f"INSERT INTO {name} VALUES (1.5, {day})",
    )
    rows = site.ask(site.publish(outside, name), "rows", sort="x")["data"]
    assert rows == [[1.5, "2024-01-31"], [None, None], [None, None]]
    for missing in ("drop", "keep"):
        answer = site.ask(name, q="not (x>1 or d>2024-01-01)", missing=missing)
        assert (answer["numerator"], answer["left_out"]) == (
            (0, 2) if missing == "drop" else (2, 0)
        )
    assert site.ask(name, q="x!=1.5", missing="keep")["numerator"] == 2
    assert site.ask(name, "groups", by="d", of="x", missing="keep")["means"] == [1.5]


ZONED = {
    "sqlite": ("TIMESTAMP", "'2024-02-01T01:00:00+02:00'"),
    "duckdb": ("TIMESTAMPTZ", "'2024-02-01 01:00:00+02'"),
    "postgresql": ("TIMESTAMPTZ", "'2024-02-01 01:00:00+02'"),
    "mariadb": ("TIMESTAMP", "'2024-02-01 08:00:00'"),  # the server's own zone is +09:00
    "trino": ("TIMESTAMP WITH TIME ZONE", "TIMESTAMP '2024-02-01 01:00:00 +02:00'"),
}


def test_zoned_times_are_read_in_utc(site, outside):
    (kind, value), name = ZONED[outside.kind], fresh_name()
    outside.execute(f"CREATE TABLE {name} (t {kind})", f"INSERT INTO {name} VALUES ({value})")
    assert site.ask(site.publish(outside, name), "rows", sort="t")["data"] == [
        ["2024-01-31 23:00:00"]
    ]
    assert site.counts(name, "t=2024-01-31") == (1, 1)


def test_a_view_with_worked_out_columns(site, outside):
    table, view = outside.create({"a": sa.Integer}, [[1], [2], [2]]), fresh_name()
    outside.execute(f"CREATE VIEW {view} AS SELECT a, sum(a) * 1.5 AS s FROM {table} GROUP BY a")
    assert site.ask(site.publish(outside, view), "rows", sort="a")["data"] == [[1, 1.5], [2, 6]]


@pytest.mark.parametrize("outside", ["postgresql", "mariadb"], indirect=True)
def test_long_decimals_stay_exact(site, outside):
    values = [[Decimal("123456789012345678.01")], [Decimal("123456789012345678.02")]]
    table = site.publish(outside, outside.create({"x": sa.Numeric(24, 2)}, values))
    assert site.counts(table, "x=123456789012345678.01") == (1, 2)
    assert site.ask(table, q="H(x)")["bits"] == 1
    assert site.get(f"/tables/{table}/columns").status_code == 200
