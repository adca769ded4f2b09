"""Types and values at the edges of what each database can hold."""

import statistics
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlalchemy as sa

from tests.support.databases import KINDS, fresh_name, near
from webapp.datasets.external.engines import ENGINES
from webapp.pages.tables.base import views


def only(*kinds):
    return pytest.mark.parametrize("outside", [k for k in kinds if k in KINDS], indirect=True)


def published(site, outside, columns, *rows):
    name = fresh_name()
    values = ", ".join(f"({row})" for row in rows)
    outside.execute(f"CREATE TABLE {name} ({columns})", f"INSERT INTO {name} VALUES {values}")
    return site.publish(outside, name)


def assert_every_page_opens(site, table):
    for view in [*views(), "about", "rows.csv"]:
        assert site.get(f"/tables/{table}/{view}".rstrip("/")).status_code == 200, view


SINGLES = [
    *(("mariadb", each) for each in ("FLOAT", "FLOAT UNSIGNED ZEROFILL", "FLOAT(30, 20)")),
    *((kind, "REAL") for kind in ("postgresql", "duckdb", "trino") if kind in KINDS),
]


@pytest.mark.parametrize(("outside", "kind"), SINGLES, indirect=["outside"])
def test_single_floats_are_their_shortest_decimals(site, outside, kind):
    draw = np.random.default_rng(4)
    numbers = [0, 0.1, 12345.67, 1234567, 1234568, 16777215, 16777216, *draw.uniform(0, 99, 80)]
    if kind in ("FLOAT", "REAL"):
        numbers += [3.4028234e38, -1e-38, *(draw.normal(size=60) * 10.0 ** np.arange(-30, 30))]
    singles = np.array(numbers, np.float32)
    table = published(site, outside, f"x {kind}", *(f"{float(x):.17e}" for x in singles))
    rows = site.ask(table, "rows", sort="x", size=200)["data"]
    assert [x for (x,) in rows] == sorted(float(str(x)) for x in singles)
    for question in ("x=0.1", "x=12345.67", "x=1234567", "x=16777215"):
        assert site.counts(table, question) == (1, len(singles)), question
    assert site.ask(table, "columns", columns="x")["profiles"][0]["distinct"] == len(singles)
    assert sum(site.ask(table, "joint", columns="x", bins="x: frequency 40")["counts"]) == len(rows)


@only("postgresql", "duckdb", "trino")
def test_a_single_float_that_is_no_number_is_missing(site, outside):
    rows = (f"CAST('{text}' AS REAL)" for text in ("NaN", "Infinity", "0.1"))
    table = published(site, outside, "x REAL", *rows, "NULL")
    assert site.ask(table, "rows", sort="x")["data"] == [[0.1], [None], [None], [None]]


@only("postgresql")
def test_a_server_that_prints_few_digits_is_read_in_full(site, outside):
    table = published(site, outside, "x real, y float8", "1234567, 0.30000000000000004")
    url = outside.url.update_query_dict({"options": "-c extra_float_digits=0"})
    site.run("connect", url.render_as_string(False), "--name", table, "--replace")
    assert site.ask(table, "rows", sort="x")["data"] == [[1234567, 0.1 + 0.2]]


EXTREMES = {
    "tiny": [0, 1e-200, 3e-200],
    "least": [0, 5e-324, 1e-310, 2.5e-308],
    "close and tiny": [1.0000000000003e-200, 1.0000000000004e-200, 1.0000000000006e-200],
    "huge": [1e200, 2e200, 4e200],
    "greatest": [1.7e308, 1.6e308, -1e308, 1.7e308],
    "wide": [1e300, 1e-300, 0, 1],
    "plain beside tiny": [1.5, 2.5, 5e-324, 1e-170],
    "long": [1e-170 / 3, 2e-170 / 7, 1e-171],
    "plain": [0.1, 0.2, 0.4],
}
MIXED = [name for name in EXTREMES if "close" not in name]  # a column has one decimal grid


@pytest.mark.parametrize("names", [*([name] for name in EXTREMES), MIXED], ids=" ".join)
def test_numbers_of_any_size_have_a_mean_and_a_spread(site, outside, names, tmp_path):
    rows = [(name, float(x)) for name in sorted(names) for x in EXTREMES[name]]
    table = site.publish(outside, outside.create({"g": sa.String(20), "x": sa.Double}, rows))
    upload, file = fresh_name(), tmp_path / "rows.parquet"
    pq.write_table(pa.table(list(zip(*rows, strict=True)), names=["g", "x"]), file)
    site.run("import", file, "--name", upload, "--public")
    groups = [[Fraction(repr(x)) for x in EXTREMES[name]] for name in sorted(names)]
    for each in (table, upload):
        answer = site.ask(each, "groups", by="g", of="x")
        for key, oracle in (("means", statistics.mean), ("sds", statistics.stdev)):
            expected = [float(oracle(group)) for group in groups]
            assert sorted(answer[key]) == pytest.approx(sorted(expected), rel=1e-12, abs=0)
    for view, query in [("columns", {}), ("joint", {"columns": "x", "bins": "x: width 3"})]:
        assert site.ask(table, view, **query) == near(site.ask(upload, view, **query))
    assert site.get(f"/tables/{table}/groups", by="g", of="x").status_code == 200
    found, own = (
        site.get(f"/tables/{each}.json", q="x>0.15", count="x").json for each in (table, upload)
    )
    if names == ["plain"]:
        assert found["answer"]["probability"] == own["answer"]["probability"]
        assert found["answer"]["probability"] == pytest.approx(6 / 7)
    else:
        assert list(found["errors"]) == ["count"]
        assert found["errors"] == own["errors"]


@only("postgresql")
@pytest.mark.parametrize("kind", ["numeric", "numeric(1000, 500)"])
def test_decimals_beyond_any_float(site, outside, kind):
    rows = ["'a', 0", "'a', 2e-200", "'a', 1e-400", "'b', 1e200", "'b', 3e200", "'b', 1e400"]
    if kind == "numeric" and int(outside.execute("SHOW server_version_num")[0][0]) >= 140000:
        rows += ["'b', 'infinity'", "'b', '-infinity'"]
    table = published(site, outside, f"g text, x {kind}", *rows, "'b', 'NaN'")
    assert site.counts(table, "x>1e-300") == (3, 5)
    expected = [statistics.stdev([0, 0, 2e-200]), statistics.stdev([1e200, 3e200])]
    found = site.ask(table, "groups", by="g", of="x")["sds"]
    assert found == pytest.approx(expected, rel=1e-13, abs=0)
    assert_every_page_opens(site, table)


BASES = {
    "timestamptz(3)": ("'2024-02-01 01:00:00.25+02'", "2024-01-31 23:00:00.250000"),
    "timestamp(0)": ("'2024-02-01 01:00:00'", "2024-02-01 01:00:00"),
    "date": ("'2024-02-01'", "2024-02-01"),
    "numeric(6, 2)": ("1.5", 1.5),
    "real": ("0.1", 0.1),
    "float8": ("'NaN'", None),
    "money": ("2.5", 2.5),
    "int2": ("3", 3),
    "boolean": ("true", "true"),
    "varchar(9)": ("'a '", "a "),
    "char(4)": ("'ab'", "ab"),
    '"char"': ("'r'", "r"),
    "name": ("'n'", "n"),
    "timetz(2)": ("'01:00+02'", "01:00:00+02"),
    "interval day to second(1)": ("'1 day'", "1 day"),
    "inet": ("'10.0.0.0/8'", "10.0.0.0/8"),
}


@only("postgresql")
def test_domains_read_as_their_base_types(site, outside):
    schema, columns, values = fresh_name(), [], []
    statements = [f"CREATE SCHEMA {schema}"]
    for n, (base, (value, _)) in enumerate(BASES.items()):
        inner, outer = f'{schema}."In (side) {n}"', f"{schema}.interval{n}"
        statements += [f"CREATE DOMAIN {inner} AS {base}", f"CREATE DOMAIN {outer} AS {inner}"]
        columns += [f"a{n} {base}", f"b{n} {inner}", f"c{n} {outer}"]
        values += [value] * 3
    outside.execute(*statements, f"CREATE DOMAIN {schema}.list AS varchar(3)[]")
    columns = f"{', '.join(columns)}, list {schema}.list"
    table = published(site, outside, columns, f"{', '.join(values)}, '{{a}}'")
    expected = [read for _, read in BASES.values() for _ in "abc"]
    assert site.ask(table, "rows", sort="a0")["data"] == [expected]
    assert site.counts(table, "c0=2024-01-31, c4=0.1, c11=r, c12=n") == (1, 1)


ODD_TYPES = {
    "mariadb": "BIT(3), POINT, GEOMETRY, JSON, INET6, UUID, YEAR, TIME(3), SET('a','b'), BINARY(2),"
    " ENUM('it''s','a,b'), MEDIUMBLOB, BIGINT UNSIGNED, DECIMAL(65,30), DOUBLE(9,2),"
    " CHAR(2) CHARACTER SET latin1, TEXT COMPRESSED",
    "duckdb": "HUGEINT, UHUGEINT, UBIGINT, BIGNUM, BIT, INTERVAL, TIMETZ, TIMESTAMP_NS, UUID, JSON,"
    " TIMESTAMP_S, INT[], INT[2], MAP(INT,INT), STRUCT(a INT), UNION(a INT), ENUM('a','b')",
    "sqlite": "BLOB, JSON, MONEY, VARCHAR(1,2), INT(3), DECIMAL(3), DATETIME(6), TIME, ANY",
    "trino": "JSON, UUID, IPADDRESS, ARRAY(INT), MAP(INT,INT), ROW(a INT), TIME(3) WITH TIME ZONE,"
    " INTERVAL DAY TO SECOND, TIMESTAMP(9), CHAR(2), TINYINT, HyperLogLog",
}
EVERY_TYPE = """
    SELECT oid::regtype::text FROM pg_type WHERE typtype IN ('b', 'r', 'm', 'd') AND typelem = 0
    OR typname IN ('name', 'point', '_int4', '_char', 'int2vector', 'pg_namespace')
"""


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_no_type_stops_a_table_from_being_connected(site, outside):
    if outside.kind == "postgresql":
        types = [name for (name,) in outside.execute(EVERY_TYPE) if not name.startswith("pg_")]
    else:
        types = ODD_TYPES[outside.kind].split(", ")
    columns = ", ".join(f"c{n} {each}" for n, each in enumerate(types))
    table = published(site, outside, f"n INTEGER, {columns}", "1" + ", NULL" * len(types))
    assert site.counts(table, "n=1") == (1, 1)
    names = site.ask(table, "rows", sort="n")["columns"]
    for name in names:
        assert site.get(f"/tables/{table}/columns.json", columns=name).status_code == 200, name


@only("postgresql")
def test_foreign_and_partitioned_tables_and_materialized_views(site, outside):
    plain, name = outside.create({"a": sa.Integer}, [[1], [2], [2]]), fresh_name()
    url = outside.url
    outside.execute(
        f"CREATE TABLE {name}_parted (a int) PARTITION BY RANGE (a)",
        f"CREATE TABLE {name}_part PARTITION OF {name}_parted DEFAULT",
        f"INSERT INTO {name}_parted SELECT a FROM {plain}",
        f"CREATE MATERIALIZED VIEW {name}_kept AS SELECT a FROM {plain}",
        "CREATE EXTENSION IF NOT EXISTS postgres_fdw",
        f"CREATE SERVER {name} FOREIGN DATA WRAPPER postgres_fdw"
        f" OPTIONS (host '{url.query['host']}', dbname '{url.database}')",
        f"CREATE USER MAPPING FOR CURRENT_USER SERVER {name}"
        f" OPTIONS (user '{url.username}', password '{url.password}')",
        f"CREATE FOREIGN TABLE {name}_far (a int) SERVER {name} OPTIONS (table_name '{plain}')",
    )
    listed = site.run("connect", outside.text, "--name", name)
    for table in (f"{name}_parted", f"{name}_kept", f"{name}_far"):
        assert table in listed
        assert site.counts(site.publish(outside, table), "a=2") == (2, 3)


FAR_DATES = {
    "postgresql": ["10000-01-02", "0001-12-31 BC", "200000-01-01", "infinity", "-infinity"],
    "duckdb": ["10000-01-02", "0001-12-31 (BC)", "200000-01-01", "infinity", "-infinity"],
    "mariadb": ["0000-00-00", "0000-05-05", "2024-00-10", "2024-02-31"],
    "sqlite": ["10000-01-02", "0000-05-05", "-0001-01-01", "2024-02-31", "2023-02-29 10:00"],
    "trino": ["10000-01-02", "0000-05-05", "-0001-01-01"],
}


@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"])
def test_dates_outside_the_years_1_to_9999_are_missing(site, outside, kind):
    if outside.kind in ("mariadb", "sqlite") and kind != "DATE":
        kind = "DATETIME" if kind == "TIMESTAMP" else "DATETIME(6) NOT NULL"
    real, far = ["0001-01-01", "2024-02-29", "9999-12-31"], FAR_DATES[outside.kind]
    texts = [f"'{day}{' 12:00:00+00:00' * ('ZONE' in kind)}'" for day in real]
    texts += [f"'{day}'" for day in far]
    cells = [f"{kind.split()[0]} {text}" for text in texts] if outside.kind == "trino" else texts
    name, values = fresh_name(), ", ".join(f"({n % 3}, {x})" for n, x in enumerate(cells))
    lax = ["SET sql_mode = 'ALLOW_INVALID_DATES'"] * (outside.kind == "mariadb")
    outside.execute(
        *lax, f"CREATE TABLE {name} (y INTEGER, d {kind})", f"INSERT INTO {name} VALUES {values}"
    )
    rows = site.ask(site.publish(outside, name), "rows", sort="d")["data"]
    assert [day and day[:10] for _, day in rows] == real + [None] * len(far)
    answer = site.ask(name, q="d>=2024-02-29")
    assert (answer["numerator"], answer["denominator"], answer["left_out"]) == (2, 3, len(far))
    assert sum(site.ask(name, "joint", columns="d", bins="d: width 4")["counts"]) == 3
    assert site.json("/regression", table=name, formula="y ~ d")["answer"]["n"] == 3
    assert_every_page_opens(site, name)


@only("sqlite", "postgresql", "mariadb", "trino")
def test_an_old_server_is_refused_by_name(site, outside, monkeypatch):
    kind, name = ENGINES[outside.kind], fresh_name()
    monkeypatch.setattr(type(kind), "oldest", (9000, 1))
    said = site.run("connect", outside.text, "--name", name, fails=True)
    assert f"needs {kind.title} 9000.1 or later" in said
    assert name not in site.run("connect")
