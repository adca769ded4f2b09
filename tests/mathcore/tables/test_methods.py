"""Profiles, groups, rankings, Bayes and trees, against SciPy, scikit-learn and exact sums."""

import statistics
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from mathcore import tables
from mathcore.tables import Settings, counts, explore, moments
from mathcore.worked import answer_of, run

RANDOM = np.random.default_rng(7)
FRAME = pd.DataFrame(
    {
        "a": RANDOM.integers(0, 3, 160),
        "b": RANDOM.integers(0, 4, 160),
        "x": RANDOM.normal(size=160).round(3),
        "z": RANDOM.normal(size=160).round(3),
    }
)
NOISE = RANDOM.normal(size=160)
FRAME.insert(0, "y", np.digitize(FRAME.a + FRAME.x - FRAME.z + NOISE, [0, 2]))


@pytest.fixture
def source(make):
    return make(FRAME.itertuples(index=False), list(FRAME))


def test_profile(source):
    found = answer_of(tables.profile(source, "x"))
    assert found.quartiles == pytest.approx(np.quantile(FRAME.x, [0.25, 0.5, 0.75]), rel=1e-14)
    assert (found.moments.mean, found.moments.sd) == pytest.approx(
        (FRAME.x.mean(), FRAME.x.std()), rel=1e-13
    )
    assert (found.least, found.distinct, found.missing) == (FRAME.x.min(), FRAME.x.nunique(), 0)


@pytest.mark.parametrize("cap", [3, counts.MAX_GROUPS])
def test_groups(source, monkeypatch, cap):
    monkeypatch.setattr(moments, "MAX_GROUPS", cap)
    found = answer_of(tables.by_group(source, ["a", "b"], "x"))
    truth = FRAME.groupby(["a", "b"]).x.agg(["count", "mean", "std", "max"])
    assert (found.counts.groups, len(found.counts.cells)) == (12, min(cap, 12))
    for key in found.counts.cells:
        each = found.moments[key]
        assert [each.n, each.mean, each.sd, each.greatest] == pytest.approx(list(truth.loc[key]))
    assert found.overall.sd == pytest.approx(FRAME.x.std(), rel=1e-13)


@pytest.mark.parametrize(
    "groups",
    [
        {"a": [1e15 + 1, 1e15 + 2, 1e15 + 4], "b": [1e-9, 3e-9, 4e-9], None: [-1e9 - 0.5, -1e9]},
        {"a": [10**18 + 1, 10**18 + 2, 10**18 + 4], "b": [1, 2]},
        {"a": [1e12 + 0.1] * 3, "b": [1e12 + 0.1, 1e12 + 0.3]},
        {"a": [-(2**63) + 1, 2**63 - 1], "b": [0, 1]},
    ],
)
def test_spreads_keep_their_digits_on_large_offsets(make, groups):
    source = make([(g, x) for g, values in groups.items() for x in values], ["g", "x"])
    working = explore(source, Settings(missing="keep"), lambda s: tables.by_group(s, ["g"], "x"))
    found = answer_of(working).answer
    typed = [[Fraction(repr(x)) for x in values] for values in groups.values()]
    for key, values in zip(found.counts.listed(), typed, strict=True):
        assert found.moments[key].sd == pytest.approx(statistics.stdev(values), rel=1e-13, abs=0)
    everything = [x for values in typed for x in values]
    assert found.overall.sd == pytest.approx(statistics.stdev(everything), rel=1e-13, abs=0)


def test_a_spread_whose_square_is_beyond_a_float(make):
    values = [-(2.0**990), 2.0**990, 3e300]
    found = answer_of(tables.profile(make([(x,) for x in values], ["x"]), "x")).moments
    assert (found.mean, found.sd) == pytest.approx((1e300, statistics.stdev(values)), rel=1e-14)


def test_ranking(source):
    gains = {g.name: g for g in answer_of(tables.ranking(source, "y", "gini"))}
    assert [g.gini for g in gains.values()] == sorted(
        (g.gini for g in gains.values()), reverse=True
    )

    def gini(labels):
        return 1 - (labels.value_counts(normalize=True) ** 2).sum()

    for name in "ab":
        test = stats.chi2_contingency(pd.crosstab(FRAME[name], FRAME.y), correction=False)
        after = sum(len(part) * gini(part) for _, part in FRAME.groupby(name).y) / len(FRAME)
        bits, found = mutual_info_score(FRAME[name], FRAME.y) / np.log(2), gains[name]
        assert [found.bits, found.gini, found.test.statistic, found.test.p, found.test.df] == (
            pytest.approx([bits, gini(FRAME.y) - after, *test[:3]], rel=1e-10)
        )


def test_a_ranking_counts_a_target_with_many_values_once(monkeypatch):
    monkeypatch.setattr(counts, "MAX_GROUPS", 5)
    rows = [("ab"[n % 2], "abc"[n % 3], "abcde"[n % 5], f"u{n % 12}") for n in range(90)]
    source, queries = tables.from_rows(rows, ["a", "b", "c", "user"]), []
    sa.event.listen(source.connection, "before_cursor_execute", lambda *a: queries.append(a[2]))
    gains = answer_of(tables.ranking(source, "user"))
    *columns, users = zip(*rows, strict=True)
    expected = sorted(mutual_info_score(each, users) / np.log(2) for each in columns)
    assert [gain.bits for gain in reversed(gains)] == pytest.approx(expected)
    assert len(queries) == len(set(queries))


def test_a_column_of_names_is_not_ranked(make):
    source = make([(f"name {n // 2 if n < 4 else n}", n % 2) for n in range(40)], ["name", "y"])
    worked = run(tables.ranking(source, "y"))
    assert worked.answer == []
    assert "“name”" in worked.notices[0]


@pytest.mark.parametrize("given", ["x>0", "x>-99", "x>99"])
def test_bayes_rule_gives_what_counting_gives(source, given):
    found = answer_of(tables.reverse(source, f"y=1 | {given}"))
    among = FRAME[FRAME.y == 1]
    assert found.backward.probability == Fraction(len(among.query(given)), len(among))
    assert found.prior == Fraction(len(FRAME.query(given)), len(FRAME))


@pytest.mark.parametrize("smoothing", [Fraction(1, 2), 1])
def test_naive_bayes(source, smoothing):
    features = np.column_stack([FRAME.a, FRAME.b, np.digitize(FRAME.x, [-1, 0.5], right=True)])
    expected = (
        CategoricalNB(alpha=float(smoothing)).fit(features, FRAME.y).predict_proba([[2, 0, 1]])
    )
    working = explore(
        source,
        Settings(bins="x: -1 0.5"),
        lambda s: tables.classify(s, "y", "a=2, b=0, x=0.5", smoothing),
    )
    assert answer_of(working).answer.posteriors == pytest.approx(expected[0], rel=1e-12)


@pytest.mark.parametrize("x", [0.3, 60])
def test_naive_bayes_with_normal_curves(source, x):
    parts = FRAME.groupby("y").x
    logs = np.log(parts.size()) + stats.norm.logpdf(x, parts.mean(), parts.std())
    found = answer_of(tables.classify(source, "y", f"x={x}", numbers="normal"))
    expected = np.exp(logs - np.logaddexp.reduce(logs.to_numpy()))
    assert found.posteriors == pytest.approx(list(expected), rel=1e-9)


@pytest.mark.parametrize(("unit", "case"), [(1e-160, "u=0, v=0"), (1e-305, "u=0")])
def test_naive_bayes_tells_huge_scores_apart(unit, case):
    """One class has twice the spread, and so half the density at the mean, for each fact."""
    rows = [(y, k * unit, k * unit) for y, s in (("a", 1), ("b", 2)) for k in (-s, 0, s)]
    source = tables.from_rows(rows, ["y", "u", "v"])
    found = answer_of(tables.classify(source, "y", case, numbers="normal"))
    odds = 2 ** case.count("=")
    assert found.posteriors == pytest.approx([odds / (odds + 1), 1 / (odds + 1)], rel=1e-9)
    assert found.best == ["a"]


def test_naive_bayes_keeps_a_score_too_small_for_a_float():
    names = [f"c{n}" for n in range(40)]
    source = tables.from_rows([["a", *"p" * 40], ["b", *"q" * 40]], ["y", *names])
    case, smoothing = ", ".join(f"{name}=p" for name in names), Fraction(1, 10**10)
    found = answer_of(tables.classify(source, "y", case, smoothing))
    assert found.posteriors[1].log == pytest.approx(40 * np.log(1e-10 / (1 + 1e-10)), rel=1e-12)


@pytest.mark.parametrize("criterion", ["entropy", "gini"])
def test_a_tree_splits_as_scikit_learn_does(source, criterion):
    grown = answer_of(tables.grow(source, "y", criterion=criterion, depth=2))
    features = FRAME.drop(columns="y")
    model = DecisionTreeClassifier(criterion=criterion, max_depth=2, random_state=0)
    fitted = model.fit(features, FRAME.y).tree_

    def compare(node, place):
        assert sum(node.counts) == fitted.n_node_samples[place]
        if node.split:
            assert node.split.column.name == features.columns[fitted.feature[place]]
            assert node.split.threshold == pytest.approx(fitted.threshold[place], abs=1e-6)
            compare(node.children[0], fitted.children_left[place])
            compare(node.children[1], fitted.children_right[place])

    compare(grown.nodes[0], 0)
    assert len(grown.nodes) == fitted.node_count
    assert grown.correct == round(model.score(features, FRAME.y) * len(FRAME))


def test_a_tree_tries_quantiles_of_a_column_with_very_many_values(source, monkeypatch):
    monkeypatch.setattr("mathcore.tables.splits.MAX_THRESHOLDS", 50)
    worked = run(tables.grow(source, "y", ["x"], depth=2))
    assert "quantiles" in worked.notices[0]
    for leaf in worked.answer.leaves:
        rows = FRAME.query(leaf.path[0].text.replace(",", " and"))
        assert leaf.counts == np.bincount(rows.y, minlength=3).tolist()
