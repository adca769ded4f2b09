"""The Plot tab, against pandas, NumPy and SciPy on the same rows."""

import html
import json
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mathcore.tables import from_rows, profile
from mathcore.tables.plot_kinds import KINDS
from tests.support.sites import Guest
from webapp import create_app
from webapp.views.tables import upload

LEVELS = ["low", "medium", "high"]


def survey(rows=300):
    random = np.random.default_rng(5)
    pay = random.lognormal(10, 1, rows).round()
    pay[:4], pay[4:10] = 0, np.nan
    columns = {
        "id": [f"P{n}" for n in range(rows)],
        "age": random.integers(18, 80, rows),
        "net pay": pay,
        "height": random.normal(170, 9, rows).round(1),
        "level": random.choice(LEVELS, rows),
        "town": random.choice(["Ayr", "Bath", None], rows, p=[0.6, 0.3, 0.1]),
        "day": pd.Timestamp("2023-11-01") + pd.to_timedelta(random.integers(0, 200, rows), "D"),
        "copies": random.integers(0, 4, rows),
    }
    return pd.DataFrame(columns)


FRAME = survey()


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(upload, "PATIENCE_SECONDS", 60)
        yield Guest(create_app(tmp_path_factory.mktemp("site")))


@pytest.fixture(scope="module")
def get(owner):
    path = owner.store(FRAME.to_csv(index=False))
    return lambda suffix="", **query: owner.get(f"{path}/plot{suffix}", query_string=query)


def panels(get, **query):
    return get(".json", **query).json["answer"]["panels"]


def places(response):
    return json.loads(html.unescape(re.search(r'data-named="([^"]*)"', response.text)[1]))


def next_steps(response):
    chips = re.search(r"<span>Next step</span>(.*?)</ul>", response.text, re.S)[1]
    return {label: html.unescape(url) for url, label in re.findall(r'href="(.*?)">(.*?)<', chips)}


def test_the_columns_settle_the_kind_of_chart(get):
    for kind, names in (
        ("histogram", ["age"]),
        ("bars", ["level"]),
        ("line", ["day"]),
        ("box", ["age", "level"]),
        ("side-by-side", ["level", "town"]),
        ("scatter", ["age", "height", "level"]),
        ("line", ["height", "day", "level"]),
        ("matrix", ["age", "height", "net pay"]),
    ):
        assert get(".json", **dict(zip("xyz", names, strict=False))).json["answer"]["kind"] == kind
    changed = get(".json", x="level", kind="scatter").json
    assert changed["answer"]["kind"] == "bars"
    assert "does not fit these columns" in changed["notices"][0]


@pytest.mark.parametrize("count", ["", "copies"])
def test_every_kind_has_the_figures_of_its_rows(get, count):
    rows = FRAME.loc[FRAME.index.repeat(FRAME.copies if count else 1)].query("age > 25")
    asked = {"where": "age > 25", "count": count}
    for panel, level in zip(
        panels(get, x="age", facet="level", width=7, **asked), LEVELS, strict=True
    ):
        assert panel["edges"] == list(range(21, 85, 7))
        ages = rows.age[rows.level == level]
        assert panel["counts"] == np.histogram(ages, panel["edges"])[0].tolist()

    boxes = panels(get, x="level", y="net pay", **asked)[0]["boxes"]
    assert [box["name"] for box in boxes] == LEVELS
    expected = rows.groupby("level")["net pay"].quantile([0.25, 0.5, 0.75])
    for box in boxes:
        assert box["quartiles"] == pytest.approx(expected[box["name"]].tolist())

    crossed = panels(get, x="level", y="town", kind="mosaic", missing="keep", **asked)[0]["counts"]
    expected = pd.crosstab(rows.level.to_numpy(), rows.town.fillna("Z").to_numpy())
    assert crossed == expected.loc[LEVELS].to_numpy().tolist()

    for line in panels(get, x="age", y="net pay", z="level", log="net pay", **asked)[0]["lines"]:
        part = rows[(rows.level == line["name"]) & (rows["net pay"] > 0)]
        fit = stats.linregress(part.age, np.log10(part["net pay"]))
        assert [line["slope"], line["intercept"], line["r"]] == pytest.approx(fit[:3])

    for line in panels(get, x="age", y="height", z="copies", **asked)[0]["lines"]:
        assert line["r"] == pytest.approx(rows[line["axes"]].corr().iloc[0, 1])

    weekly = get(".json", x="day", y="height", period="week", **asked).json["answer"]
    means = rows.resample("W-MON", on="day", closed="left", label="left").height.mean()
    assert weekly["times"] == [str(each.date()) for each in means.index]
    assert weekly["panels"][0]["series"][0]["values"] == pytest.approx(means.tolist())


def test_a_day_with_no_rows_counts_as_zero(get):
    counts = panels(get, x="day", period="day")[0]["series"][0]["values"]
    assert counts == FRAME.resample("D", on="day").size().tolist()
    assert 0 in counts


def test_what_is_not_drawn_is_named(get):
    found = get(".json", x="age", y="net pay", z="town", log="net pay").json
    gaps, lost = FRAME.town.isna(), FRAME.town.isna() | FRAME["net pay"].isna()
    assert f"{lost.sum()} of 300 rows are left out" in found["notices"][0]
    assert f"“net pay” in 6; “town” in {gaps.sum()}." in found["notices"][0]
    assert f"no place for {(~gaps[:4]).sum()} rows" in found["notices"][1]
    assert found["answer"]["left_out"] == (lost | (FRAME["net pay"] == 0)).sum()
    assert panels(get, x="net pay", log="net pay")[0]["below"] == 4
    many = get(".json", x="id").json
    assert many["answer"]["labels"][0][-1] == "(277 others)"
    assert sum(many["answer"]["panels"][0]["counts"]) == 300


def test_a_point_is_named_by_its_row_in_the_whole_table(get):
    kept = FRAME.query("age > 75").sort_values("height")
    found = sorted(places(get(x="height", y="age", where="age > 75")), key=lambda each: each[0])
    texts = [
        f"Row {n + 1} · id: P{n} · height: {row.height:g} · age: {row.age}"
        for n, row in kept.iterrows()
    ]
    assert {text for *_, text in found} == set(texts)
    assert found[-1][2] == texts[-1]


def test_dates_and_the_squares_of_a_matrix_give_their_own_values(get):
    row, start = FRAME.iloc[20], "Row 21 · id: P20 · "
    ((*_, text),) = places(get(x="day", y="age", kind="scatter", where="id=P20"))
    assert text == f"{start}day: {row.day.date()} · age: {row.age}"
    found = places(get(x="age", y="height", z="copies", log="age", where="id=P20"))
    pairs = combinations(["age", "height", "copies"], 2)
    assert {text for *_, text in found} == {
        f"{start}{a}: {row[a]:g} · {b}: {row[b]:g}" for a, b in pairs
    }


def test_many_rows_are_a_density_that_accounts_for_them_all(owner):
    frame = survey(6000)
    frame.loc[4321, "height"] = 260
    path = owner.store(frame.to_csv(index=False))
    cells = owner.get(f"{path}/plot.csv?x=age&y=height&part=plot").text.splitlines()[1:]
    assert sum(int(line.split(",")[2]) for line in cells) == 6000
    found = places(owner.get(f"{path}/plot?x=age&y=height"))
    assert (
        min(found, key=lambda each: each[1])[2]
        == f"Row 4,322 · id: P4321 · age: {frame.age[4321]} · height: 260"
    )


def test_panels_share_their_axes(get):
    for query in ({"x": "net pay"}, {"x": "age", "y": "height"}, {"x": "day", "y": "age"}):
        pictures = re.findall(r'<svg class="plot".*?</svg>', get(facet="level", **query).text)
        ticks = {tuple(re.findall(r'fill:var\(--muted\)">([^<]*)', each)) for each in pictures}
        assert (len(pictures), len(ticks)) == (3, 1)


CASES = {
    "histogram": {"x": "net pay", "log": "net pay"},
    "box": {"x": "level", "y": "net pay"},
    "bars": {"x": "level"},
    **dict.fromkeys(["side-by-side", "stacked", "mosaic"], {"x": "level", "y": "town"}),  # noqa: RUF024
    "scatter": {"x": "age", "y": "net pay", "z": "town", "log": "net pay"},
    "line": {"x": "day", "y": "height"},
    "matrix": {"x": "age", "y": "height", "z": "level", "more": "net pay"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_exports_and_leads_on_with_the_same_rows(get, owner, kind):
    query = {**CASES[kind], "kind": kind, "where": "age > 30"}
    assert get(".json", **query).json["answer"]["kind"] == kind
    for suffix, start in (".svg", b"<?xml"), (".png", b"\x89PNG"), (".pdf", b"%PDF"):
        assert get(suffix, **query).data.startswith(start)
    assert get(".csv", **query).status_code == get(".tex", **query).status_code == 200
    links = next_steps(get(**query))
    assert links
    for label, url in links.items():
        assert "where=age" in url
        assert owner.get(url.replace("?", ".json?")).json.get("errors") is None, label


def test_the_regression_of_a_scatter_plot_has_its_line(get, owner):
    query = {"x": "age", "y": "net pay", "log": "net pay", "where": "level=low"}
    (line,) = panels(get, **query)[0]["lines"]
    fit = owner.get(next_steps(get(**query))["Regression"].replace("?", ".json?")).json["answer"]
    assert fit["coefficients"] == pytest.approx([line["intercept"], line["slope"]])


def follow(get, owner, label, **query):
    return owner.get(next_steps(get(**query))[label].replace("?", ".json?")).json["answer"]


@pytest.mark.parametrize("count", ["", "copies"])
@pytest.mark.parametrize(
    ("value", "summary"), [("net pay", "total"), ("net pay", "mean"), ("", "mean")]
)
def test_the_trend_of_a_line_is_fitted_to_its_points(get, owner, value, summary, count):
    rows = FRAME.loc[FRAME.index.repeat(FRAME.copies if count else 1)].query("age > 25")
    months = rows.resample("MS", on="day")
    drawn = months[value].agg(summary.replace("total", "sum")) if value else months.size()
    query = {"x": "day", "y": value, "period": "month", "summary": summary, "count": count}
    label = f"Trend and forecast of {value or 'the counts'}"
    found = follow(get, owner, label, where="age > 25", **query)
    assert (found["n"], found["unit"]) == (len(drawn), "months")
    assert found["coefficients"][::-1] == pytest.approx(np.polyfit(range(len(drawn)), drawn, 1))


def test_a_trend_keeps_unchosen_periods_and_a_log_axis(get, owner):
    for query in ({"x": "day", "summary": "total"}, {"x": "age", "kind": "line"}):
        query |= {"y": "height", "log": "height"}
        drawn = panels(get, **query)[0]["series"][0]["values"]
        found = follow(get, owner, "Trend and forecast of height", **query)
        assert (found["n"], found["model"]) == (len(drawn), "exponential")


def test_a_trend_says_when_its_slope_may_be_chance(client):
    for values, is_doubted in ("3 6 1 5 2 4", True), ("1 2 4 3 5 6", False):
        page = client.get("/lessons/trend", query_string={"data": values})
        assert ("Chance alone could give such a slope" in page.text) == is_doubted


def test_several_lines_have_no_one_trend(get):
    assert "/lessons/trend?" not in get(x="day", y="height", z="level").text


def test_a_trend_says_what_it_cannot_gather(client):
    query = {"data": "when,sold\nQ1 2020,1\nQ2 2020,2\nQ3 2020,4", "summary": "total"}
    assert list(client.get("/lessons/trend.json", query_string=query).json["errors"]) == ["summary"]


def test_the_correlation_of_a_chart_is_the_one_that_it_shows(get, owner):
    rows = FRAME[FRAME["net pay"] > 0].assign(pay=lambda each: np.log10(each["net pay"]))
    query = {"x": "age", "y": "net pay", "log": "net pay", "derive": "`log10_net pay` = 0"}
    assert follow(get, owner, "Correlation", **query)["r"] == pytest.approx(rows.age.corr(rows.pay))
    matrix = follow(get, owner, "Correlation", z="height", **query)["matrix"]
    assert np.array(matrix) == pytest.approx(rows[["age", "pay", "height"]].corr().to_numpy())


@pytest.mark.parametrize(
    "query",
    [
        {"x": "net pay", "y": "height"},
        {"x": "day", "y": "age", "bins": "age: 30 50"},
        {"x": "level", "y": "day"},
        {"x": "level", "y": "m", "derive": "m = round(height / 97, 3)"},
    ],
)
def test_the_test_of_bars_has_their_bins(get, owner, query):
    drawn = np.array(panels(get, kind="stacked", **query)[0]["counts"])
    found = follow(get, owner, "Chi-square test", kind="stacked", **query)
    expected = stats.chi2_contingency(drawn[drawn.any(axis=1)])
    assert found["chi_square"] == pytest.approx(expected.statistic)


def test_bins_with_a_time_of_day_are_carried_too(owner):
    frame = FRAME.assign(day=FRAME.day + pd.to_timedelta(FRAME.age * 7, "min"))
    path = owner.store(frame.to_csv(index=False))
    url = next_steps(owner.get(f"{path}/plot?x=level&y=day&kind=stacked"))["Cross-table"]
    drawn = owner.get(f"{path}/plot.json?x=level&y=day&kind=stacked").json["answer"]["bins"]
    assert owner.get(url.replace("?", ".json?")).json["answer"]["bins"] == drawn


def test_a_link_says_what_it_pools_and_no_lesson_is_offered_twice(get):
    page = get(x="age", y="height", z="level", facet="town")
    assert list(next_steps(page)) == ["Correlation, not split by level and town", "Regression"]
    assert page.text.count('href="/regression?') == 1
    assert next(iter(next_steps(get(x="level", y="age")))) == "Describe age by level"


def test_the_columns_can_be_swapped(get, owner):
    link = re.search(
        r'href="([^"]*)">Swap the columns', get(x="level", y="id", kind="stacked").text
    )
    found = owner.get(html.unescape(link[1]).replace("?", ".json?")).json["answer"]
    assert (found["kind"], found["groups"]) == ("stacked", ["id", "level"])
    assert "Swap the columns" in get(x="age", y="height").text
    assert "Swap the columns" not in get(x="day", y="height", kind="scatter").text


def test_shares_have_the_quartiles_that_describe_gives_them(owner):
    path = owner.store("g,x,share\na,1,0.25\na,2,0.25\na,4,0.3\na,9,0.2\n")
    groups = owner.get(f"{path}/groups.json?by=g&of=x&count=share").json["answer"]
    plotted = owner.get(f"{path}/plot.json?x=g&y=x&count=share").json["answer"]
    assert groups["quartiles"][0] == plotted["panels"][0]["boxes"][0]["quartiles"] == [1.5, 3, 4]


def test_bad_input_names_its_field(get):
    for field, query in (
        ("width", {"x": "height", "width": "0.001"}),
        ("x", {"x": "nothing"}),
        ("log", {"x": "net pay", "log": "net pay", "where": "`net pay`=0"}),
        ("more", {"x": "level", "y": "town", "z": "day", "more": "age"}),
    ):
        assert list(get(".json", **query).json["errors"]) == [field]
    assert get(".json", x="age", where="age > 200").json["outcome"] == "undefined"


def test_a_stored_column_is_read_whole_or_as_filtered_or_derived(owner, monkeypatch):
    monkeypatch.setattr("mathcore.tables.profiles._LONG", 1)
    path, pay = owner.store(FRAME.to_csv(index=False)), FRAME["net pay"]
    for query, cells in (
        ({"columns": "net pay"}, pay),
        ({"columns": "net pay", "where": "age>50"}, pay[FRAME.age > 50]),
        ({"columns": "half", "derive": "half = `net pay` / 2"}, pay / 2),
    ):
        (found,) = owner.get(f"{path}/columns.json", query_string=query).json["answer"]["profiles"]
        figures = [found[key] for key in ("present", "mean", "sd", "min")]
        assert [*figures, *found["quartiles"], found["max"]] == pytest.approx(
            cells.describe().tolist()
        )


@pytest.mark.parametrize("name", ["age", "net pay", "height", "copies"])
def test_a_long_column_is_profiled_as_the_database_would(name, monkeypatch):
    source = from_rows(survey(2000)[[name]])
    slow = profile(source, name).answer
    monkeypatch.setattr("mathcore.tables.profiles._LONG", 1)
    worked = profile(source, name)
    quick, cells = worked.answer, survey(2000)[name]
    assert worked.method == "sorting"
    assert list(quick.counts.cells.items()) == list(slow.counts.cells.items())
    for each in (quick, slow):
        figures = each.present, each.moments.mean, each.moments.sd, each.least, *each.quartiles
        assert [*figures, each.greatest] == pytest.approx(cells.describe().tolist())
        assert (each.distinct, each.missing) == (cells.nunique(), cells.isna().sum())
