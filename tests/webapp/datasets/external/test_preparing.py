"""Prepared tables agree with pandas: in every database, and as an upload."""

import random
from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa

from tests.support.databases import KINDS, fresh_name, near

TYPES = {
    "id": sa.Integer,
    "a": sa.Integer,
    "b": sa.Integer,
    "net pay": sa.Numeric(12, 2),
    "x": sa.Double,
    "big": sa.Double,
    "city": sa.String(20),
    "likes": sa.String(40),
    "day": sa.Date,
    "seen": sa.DateTime,
}
CITY_TYPES = {"town": sa.String(20), "a": sa.Integer, "region": sa.String(20)}
CITIES = [("Oslo", 1, "north"), ("Rome", 2, "south"), ("Rome", 3, "centre"), ("Bern", 4, None)]


def _rows():
    draw = random.Random(3)

    def sometimes(value):
        return None if draw.random() < 0.1 else value

    for number in range(1, 61):
        yield (
            number,
            sometimes(draw.randrange(-3, 8)),
            draw.randrange(-4, 9),
            sometimes(Decimal(draw.randrange(-200, 900) * 5) / 100),
            sometimes(draw.gauss(1, 2)),
            draw.choice([1e308, -1e200, 1e-200, 2.5, 0.0]),
            draw.choice(["Oslo", "Rome", "Lima", None]),
            sometimes("; ".join(draw.sample(["tea", "green tea", "50%"], draw.randrange(1, 4)))),
            sometimes(date(1969, 11, 1) + timedelta(draw.randrange(900))),
            sometimes(datetime(1969, 12, 20) + timedelta(minutes=draw.randrange(90_000))),
        )


ROWS = list(_rows())
FRAME = pd.DataFrame(ROWS, columns=list(TYPES)).astype({"net pay": float})
FRAME = FRAME.assign(day=pd.to_datetime(FRAME.day), seen=pd.to_datetime(FRAME.seen))
TOWNS = pd.DataFrame(CITIES, columns=list(CITY_TYPES))
a, b, pay, x, big, city, likes, day, seen = (FRAME[name] for name in list(TYPES)[1:])


def yes_no(test, *needed):
    return test.map({True: "yes", False: "no"}).where(pd.concat(needed, axis=1).notna().all(axis=1))


def half_up(value):
    return float(Decimal(repr(value)).quantize(Decimal("0.1"), ROUND_HALF_UP))


FORMULAS = {
    "b / a": lambda: b / a,
    "mean(x, by = city)": lambda: x.groupby(city).transform("mean"),
    "sd(x, by = [city, b > 2])": lambda: x.groupby([city, b > 2]).transform("std"),
    "median(x, by = a)": lambda: x.groupby(a).transform("median"),
    "max(b, by = day)": lambda: b.groupby(day).transform("max"),
    "max(a, x, `net pay`)": lambda: pd.concat([a, x, pay], axis=1).max(axis=1, skipna=False),
    "min(a..x, skipna = true)": lambda: pd.concat([a, b, pay, x], axis=1).min(axis=1),
    "b // a": lambda: b // a,
    "b %% a": lambda: b % a,
    "-a^2 + 2b": lambda: -(a**2) + 2 * b,
    "a^b": lambda: (a**b).where(a.notna()),
    "x ** 0.5": lambda: x**0.5,
    "log(a) - b/10": lambda: np.log(a) - b / 10,
    "floor(log10(10^b))": lambda: b,
    "log(x, 2)": lambda: np.log2(x),
    "np.sqrt(df['x']) + |a|": lambda: np.sqrt(x) + a.abs(),
    "exp(200 * b)": lambda: np.exp(200.0 * b),
    "big * big": lambda: big * big,
    "big + big": lambda: big + big,
    "big / (big * 1e-150)": lambda: big / (big * 1e-150),
    "asin(x) + cos(a)": lambda: np.arcsin(x) + np.cos(a),
    "ROUND([@[net pay]]; 1)": lambda: pay.map(half_up),
    "trunc(x) + ceiling(net pay)": lambda: np.trunc(x) + np.ceil(pay),
    "pmax(a, b, 2)": lambda: np.maximum(np.maximum(a, b), 2),
    "mean(a, b, x)": lambda: (a + b + x) / 3,
    "mean(a, x, na.rm = TRUE)": lambda: FRAME[["a", "x"]].mean(axis=1),
    "min(a, x, skipna=True)": lambda: FRAME[["a", "x"]].min(axis=1),
    "(x - mean(x)) / x.std()": lambda: (x - x.mean()) / x.std(),
    "b / sum(b) + median(a)": lambda: b / b.sum() + a.median(),
    "a >= 2": lambda: yes_no(a >= 2, a),
    "(b > 0) & ~(b == 3) | b < -3": lambda: yes_no((b > 0) & (b != 3) | (b < -3), b),
    "city %in% c('Oslo', 'Lima')": lambda: yes_no(city.isin(["Oslo", "Lima"]), city),
    "(city = Rome) * 5": lambda: ((city == "Rome") * 5).where(city.notna()),
    "is.na(x)": lambda: yes_no(x.isna(), b),
    "IF(a=0, 0, b/a)": lambda: (b / a).mask(a == 0, 0),
    "'Up' if b > 0 else 'UP'": lambda: (b > 0).map({True: "Up", False: "UP"}),
    "case_when(b < 0 ~ -1, b < 4 ~ 0.5, TRUE ~ NA)": lambda: pd.Series(
        np.select([b < 0, b < 4], [-1, 0.5], np.nan)
    ),
    "coalesce(a, b)": lambda: a.fillna(b),
    'recode(city, "Oslo" = "Europe", "Rome" = "Europe")': lambda: city.replace(
        {"Oslo": "Europe", "Rome": "Europe"}
    ),
    "city.map({'Oslo': 1, 'Lima': 2.5})": lambda: city.map({"Oslo": 1, "Lima": 2.5}),
    'cut(a, c(0, 2, 5), labels = c("low", "high"))': lambda: pd.cut(
        a, [0, 2, 5], labels=["low", "high"]
    ),
    "pd.cut(b, [0, 3], right=False)": lambda: pd.cut(
        b, [-np.inf, 0, 3, np.inf], right=False, labels=["< 0", "[0, 3)", "≥ 3"]
    ),
    "qcut(x, 3, labels=[l, m, h])": lambda: pd.qcut(x, 3, labels=list("lmh")),
    'city & "-" & b': lambda: city + "-" + b.astype(str),
    "len(likes)": lambda: likes.str.len(),
    "year(day) * 100 + day.dt.month": lambda: day.dt.year * 100 + day.dt.month,
    "quarter(day) + day(seen) / 100": lambda: day.dt.quarter + seen.dt.day / 100,
    "hour(seen) * 60 + minute(seen)": lambda: seen.dt.hour * 60 + seen.dt.minute,
    "weekday(seen)": lambda: seen.dt.day_name(),
    "month_name(day)": lambda: day.dt.month_name(),
    "date(seen)": lambda: seen.dt.strftime("%Y-%m-%d"),
    "seen - day": lambda: (seen - day) / pd.Timedelta(days=1),
    "day - 1970-03-01": lambda: (day - pd.Timestamp("1970-03-01")).dt.days,
    "day >= 1970-06-01": lambda: yes_no(day >= "1970-06-01", day),
}


@pytest.fixture(scope="module", params=["upload", *KINDS])
def tables(request, site, database_of, tmp_path_factory):
    """The names of the main table and of the towns."""
    if request.param == "upload":
        folder, names = tmp_path_factory.mktemp("upload"), [fresh_name(), fresh_name()]
        for name, frame in zip(names, [FRAME.assign(day=day.dt.date), TOWNS], strict=True):
            frame.to_parquet(folder / f"{name}.parquet", index=False)
            site.run("import", folder / f"{name}.parquet", "--name", name, "--public")
        return names
    outside = database_of(request.param)
    names = [outside.create(TYPES, ROWS, key="id"), outside.create(CITY_TYPES, CITIES)]
    chosen = [option for name in names for option in ("--table", name)]
    site.run("connect", outside.text, "--name", names[0], *chosen, "--public", "--deadline", 280)
    return names


def cells(series):
    return [None if pd.isna(v) or v in (np.inf, -np.inf) else v for v in series.tolist()]


def rows_of(site, table, *steps, **query):
    result = site.json(f"/tables/{table}/rows", derive=steps, size=200, **query)
    answer = result["answer"]
    columns = map(list, zip(*answer["data"], strict=True))
    return dict(zip(answer["columns"], columns, strict=True)), result["notices"]


@pytest.mark.parametrize("half", [0, 1])
def test_formulas(site, tables, half):
    chosen = list(FORMULAS)[half::2]
    found, _ = rows_of(site, tables[0], *(f"new{n} = {text}" for n, text in enumerate(chosen)))
    with np.errstate(all="ignore"):
        for n, text in enumerate(chosen):
            assert found[f"new{n}"] == near(cells(FORMULAS[text]())), text


def test_what_has_no_answer_is_counted_and_named(site, tables):
    _, notices = rows_of(site, tables[0], "r = sqrt(b) / a", "sq = big^2")
    roots, zeros, gaps = b < 0, (b >= 0) & (a == 0), (b >= 0) & a.isna()
    assert notices == [
        f"“r” has no value in {(roots | zeros | gaps).sum()} rows, because of a root of a negative "
        f"number in {roots.sum()}, division by zero in {zeros.sum()} and a missing value in "
        f"{gaps.sum()}.",
        f"“sq” has no value in {(big.abs() > 1e199).sum()} rows, because of a number too large "
        "to hold.",
    ]


def test_later_steps_filters_and_lessons_use_new_columns(site, tables):
    steps = ["share = b / a", "high = share > 0.5", "b = b + high"]
    share = (b / a).where(a != 0)
    expected = (b + 1)[share > 0.5]
    assert rows_of(site, tables[0], *steps, where="high = yes")[0]["b"] == expected.tolist()
    query = {"table": tables[0], "derive": steps, "where": "high = yes", "formula": "b ~ share"}
    slope, intercept = np.polyfit(share[share > 0.5], expected, 1)
    assert site.json("/regression", **query)["answer"]["coefficients"] == near([intercept, slope])
    groups = site.ask(tables[0], "joint", derive="s = if(b > 0, 'up', 'Down')", columns="s")
    assert sorted(groups["counts"]) == sorted((b > 0).value_counts())


def test_questions_take_arithmetic(site, tables):
    known = a.notna() & (a != 0)
    cents = (pay * 100).round()
    for question, hits, counted in [
        ("a + b > 7", a + b > 7, a.notna()),
        ("b / a >= 0.5 | b > 0", b / a >= 0.5, known & (b > 0)),
        ("b > 2 * a", b > 2 * a, a.notna()),
        ("1 < abs(a - b) <= 4", (a - b).abs().between(2, 4), a.notna()),
        ("b / a is missing", ~known, b.notna()),
        ("b mod 3 in (0, 1)", b % 3 < 2, b.notna()),
        ("year(day) = 1970", day.dt.year == 1970, day.notna()),
        ("(`net pay` * 3) mod 0.1 = 0", cents * 3 % 10 == 0, pay.notna()),
    ]:
        assert site.counts(tables[0], question) == ((hits & counted).sum(), counted.sum()), question


def test_split(site, tables):
    found, _ = rows_of(site, tables[0], "split likes")
    for name, ticks in likes.str.get_dummies("; ").items():
        assert found[f"likes_{name}"] == cells(yes_no(ticks == 1, likes))


def test_stack(site, tables):
    found, _ = rows_of(site, tables[0], "stack a..net pay as what, size", "twice = 2 * size")
    long = FRAME.melt("id", ["a", "b", "net pay"]).sort_values("id", kind="stable")
    assert (found["id"], found["what"]) == (cells(long.id), cells(long.variable))
    assert found["twice"] == near(cells(2 * long.value))
    assert "a" not in found


@pytest.mark.parametrize("how", ["left", "inner"])
def test_join(site, tables, how):
    main, towns = tables
    step = f"{how} join {towns} on city = town"
    found, notices = rows_of(site, main, step, "n = b + 1")
    both = FRAME.merge(TOWNS, how, left_on="city", right_on="town", suffixes=("", "_other"))
    both = both.sort_values(["id", "a_other"])
    assert (found["id"], found["region"]) == (cells(both.id), cells(both.region))
    assert found[f"a_{towns}"] == cells(both.a_other)
    assert f"for {(~city.isin(TOWNS.town)).sum()} of the 60 rows" in notices[0]
    assert notices[0].endswith("“Lima” and “(missing)”.")
    assert notices[1].endswith(f"which adds {(city == 'Rome').sum()} rows.")
    fit = site.json("/regression", table=main, derive=step, formula=f"b ~ a_{towns}")
    both = both.dropna(subset="a_other")
    assert fit["answer"]["coefficients"] == near(np.polyfit(both.a_other, both.b, 1)[::-1].tolist())


def test_a_join_needs_one_database(site, tables):
    reply = site.get(f"/tables/{tables[0]}/rows.json", derive="join customers on city = age")
    is_outside = "own database" in site.get(f"/tables/{tables[0]}/rows").text
    assert ("same database" if is_outside else "No row finds") in reply.json["errors"]["derive"]
