"""Filters, missing values, count columns and bins, against pandas and brute force."""

from collections import Counter
from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

from mathcore import InputError, tables
from mathcore.tables import Settings, explore, from_rows
from mathcore.tables.categories import MISSING
from mathcore.worked import answer_of, run

RANDOM = np.random.default_rng(4)
X = RANDOM.normal(10, 2, 150).round(2).tolist()
ROWS = [(RANDOM.choice(["a", "b", None]), RANDOM.choice(["p", "q", "r"]).item(), x) for x in X]
NAMES = ["g", "t", "x"]


def under(source, work, *arguments, **settings):
    return answer_of(explore(source, Settings(**settings), lambda s: work(s, *arguments)))


def test_mixed_conditions_under_a_filter(make):
    explored = under(make(ROWS, NAMES), tables.work_out, "g=a | 9 < x <= 12", where="t != r")
    kept = [row for row in ROWS if row[1] != "r"]
    in_play = [g for g, _, x in kept if g and 9 < x <= 12]
    chance = explored.answer
    assert (chance.numerator, chance.denominator) == (in_play.count("a"), len(in_play))
    assert (explored.rows, explored.cases) == (len(ROWS), len(kept))
    assert chance.left_out == sum(row[0] is None for row in kept)


def test_missing_as_a_value_of_its_own(make):
    source, values = make(ROWS, NAMES), Counter(row[0] for row in ROWS)
    chance = under(source, tables.work_out, "g != a", missing="keep").answer
    assert (chance.numerator, chance.denominator) == (len(ROWS) - values["a"], len(ROWS))
    bits = under(source, tables.work_out, "H(g)", missing="keep").answer.bits
    assert bits == pytest.approx(entropy(list(values.values()), base=2), rel=1e-14)
    counts = under(source, tables.distribution, ["g"], missing="keep").answer
    assert list(counts.listed().items())[-1] == ((MISSING,), values[None])


@pytest.mark.parametrize("where", ["g != a", "g=a or t=p", "not (g=b)"])
def test_a_filter_picks_the_same_rows_in_a_lesson(make, where):
    source = make(ROWS, NAMES)
    explored = under(source, tables.browse, where=where, missing="keep")
    assert tables.filtered(source, explored.portable_filter).count() == explored.cases


@pytest.mark.parametrize(
    ("rule", "cut"),
    [
        ("width 7", lambda x: pd.cut(x, 7)),
        ("width 30", lambda x: pd.cut(x, 30)),
        ("frequency 4", lambda x: pd.qcut(x, 4)),
        ("frequency 13", lambda x: pd.qcut(x, 13)),
        (f"12, {X[0]} 8", lambda x: pd.cut(x, [-np.inf, *sorted([8, X[0], 12]), np.inf])),
    ],
)
def test_bins_agree_with_pandas_and_with_their_own_tests(make, rule, cut):
    source = make([*ROWS, ("a", "p", None)], NAMES)
    counts = under(source, tables.distribution, ["x"], bins=f"x: {rule}").answer
    assert list(counts.listed().values()) == [n for n in cut(X).value_counts() if n]
    assert counts.left_out == 1
    for (category,), n in counts.listed(5).items():
        assert tables.ask(source, counts.columns[0].spell(category)).numerator == n


def test_automatic_bins_are_round_unless_one_would_be_crowded(make):
    worked = run(explore(make(ROWS, NAMES), Settings(), lambda s: tables.work_out(s, "H(x)")))
    assert set(worked.answer.binnings[0].edges) <= set(range(0, 20, 2))
    assert "“x”" in worked.notices[0]
    skewed = make([(x**9,) for x in X], ["x"])
    assert list(answer_of(tables.distribution(skewed, ["x"])).listed().values()) == [30] * 5
    unbinned = under(skewed, tables.distribution, ["x"], bins="x: none").answer
    assert unbinned.groups == len(set(X))


def test_measurements_in_a_short_table_are_binned():
    source = from_rows([(x,) for x in X[:14]], ["x"])
    assert answer_of(tables.distribution(source, ["x"])).groups < 8


@pytest.mark.parametrize("start", [date(2024, 1, 1), datetime(2024, 1, 1, 9, 30)])
@pytest.mark.parametrize("rule", ["", "d: frequency 3", "d: 2024-01-20", "d: width 40"])
def test_dates_are_binned(make, start, rule):
    source = make([(start + timedelta(days=n),) for n in range(50)], ["d"])
    counts = under(source, tables.distribution, ["d"], bins=rule).answer
    assert counts.total == 50 > counts.groups > 1
    for (category,), n in counts.listed(5).items():
        assert tables.ask(source, counts.columns[0].spell(category)).numerator == n


def test_a_tallied_table_answers_as_the_rows_that_it_stands_for(make):
    rows = [(g, t, round(x * 3)) for g, t, x in ROWS]
    questions = [
        (tables.work_out, ["t=p | x>30"], lambda r: (r.numerator, r.denominator)),
        (tables.work_out, ["I(t; g)"], lambda r: r.bits),
        (tables.chi_square, ["t", "x"], lambda r: r.result.statistic),
        (tables.by_group, [["t"], "x"], lambda r: [r.moments["p",].sd, r.overall.mean]),
        (tables.profile, ["x"], lambda r: r.quartiles),
        (tables.classify, ["t", "g=a, x=30", 1], lambda r: r.posteriors),
        (tables.grow, ["t"], lambda r: [n for node in r.nodes for n in node.counts]),
    ]
    settings = {"bins": "x: frequency 3", "where": "x > 20"}
    plain = from_rows(rows, NAMES)
    tally = [(*row, n) for row, n in Counter(rows).items()]
    source = make([*tally, ("z", "z", 99, 0), ("a", "p", 30, None)], [*NAMES, "n"])
    for work, arguments, figures in questions:
        expected = figures(under(plain, work, *arguments, **settings).answer)
        found = figures(under(source, work, *arguments, count="n", **settings).answer)
        assert found == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"count": "t"}, "does not hold numbers"),
        ({"bins": "t: width 3"}, "holds text"),
        ({"bins": "x: width 1"}, "from 2 to 100"),
        ({"bins": "x: width 999999999"}, "from 2 to 100"),
        ({"bins": "x: 1 two"}, "not a number"),
        ({"bins": "x:"}, "from 2 to 100"),
        ({"bins": "x"}, "a colon"),
        ({"bins": "y: none"}, "no column"),
        ({"bins": "x: none; x: 3"}, "twice"),
        ({"where": "H(x)"}, "plain test"),
    ],
)
def test_bad_settings_name_their_field(settings, words):
    with pytest.raises(InputError, match=words) as error:
        under(from_rows(ROWS, NAMES), tables.browse, **settings)
    assert error.value.field in settings


@pytest.mark.parametrize("shares", [[0.25, 0.5, 0.15, 0.1], [1 / 3, 2 / 7, 1e-3, 17.5]])
def test_shares_give_probabilities_and_means_but_no_test(make, shares):
    values = [1.0, 4.0, 2.0, 8.0]
    table = make(list(zip("aabb", values, shares, strict=True)), ["g", "x", "w"])

    def counted(work):
        return tables.explore(table, tables.Settings(count="w"), work).answer.answer

    chance = counted(lambda rows: tables.work_out(rows, "g=a")).probability
    assert chance == pytest.approx(sum(shares[:2]) / sum(shares), rel=1e-11)
    overall = counted(lambda rows: tables.by_group(rows, ["g"], "x")).overall
    assert overall.mean == pytest.approx(np.average(values, weights=shares), rel=1e-11)
    assert overall.total == pytest.approx(np.dot(values, shares), rel=1e-11)
    assert overall.sd == pytest.approx(np.cov(values, aweights=shares, ddof=0) ** 0.5, rel=1e-11)
    with pytest.raises(InputError, match="how many cases"):
        counted(lambda rows: tables.chi_square(rows, "g", "x"))


def test_a_negative_share_is_refused():
    with pytest.raises(InputError, match=r"holds -0\.5"):
        under(from_rows({"w": [0.25, -0.5]}), tables.browse, count="w")
