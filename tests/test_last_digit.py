"""Tests and summaries against exact fractions, on data whose leading digits cancel."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from mathcore import inference
from mathcore.inference import Hypothesis, Sample
from mathcore.learning.spread import spread
from mathcore.numerics.decimals import Scaled
from mathcore.worked import answer_of
from webapp import create_app
from webapp.cli import main


def close(expected):
    return pytest.approx(float(expected), rel=2e-14, abs=0)


def mean(values):
    return sum(values, Fraction(0)) / len(values)


def squares(values):
    centre = mean(values)
    return sum((value - centre) ** 2 for value in values)


def variance(values):
    return squares(values) / (len(values) - 1)


def smls(number):
    """NIST's SmLs01 to SmLs09, as typed: nine groups, each a centre and pairs around it."""
    lead, pairs = (1, 10**6, 10**12)[(number - 1) // 3], 10 ** ((number - 1) % 3 + 1)
    return [[f"{lead}.{d}" for d in [c, *[c - 1, c + 1] * pairs]] for c in [4, *[3, 5] * 4]]


# NIST's certified sums of squares between and within the groups, and F.
CERTIFIED = [(1.68, 1.8, 21), (16.08, 18, 201), (160.08, 180, 2001)]


@pytest.mark.parametrize("number", range(1, 10))
def test_anova_of_the_nist_sets(number):
    samples = [Sample.of(np.array(group, float)) for group in smls(number)]
    assert answer_of(inference.anova(samples)).statistic == close(CERTIFIED[(number - 1) % 3][2])


@pytest.mark.parametrize("lead", ["1", "1000000", "10000000", "10000000000000"])
def test_spread_of_the_numacc_sets(lead):
    found = spread(np.array([f"{lead}.{d}" for d in [2, *[1, 3] * 500]], float))
    assert (found.mean, found.sample_sd) == (float(f"{lead}.2"), close(0.1))


def written(rng, count):
    """Numbers that share their leading digits, as fractions and as a page would pass them."""
    form = rng.choice(["float", "float", "int64", "fraction"])
    lead = rng.randrange(10**14, 9 * 10**14) * (1 if form == "float" else 10**4)
    unit = Fraction(10) ** (0 if form == "int64" else rng.randrange(-48, 20))
    lead *= rng.choice([1, -1])
    kind = {"float": float, "int64": np.int64, "fraction": object}[form]
    columns = [[(lead + rng.randrange(1000)) * unit for _ in range(count)] for _ in range(2)]
    return columns, [
        np.array([int(x) for x in c] if kind is np.int64 else c, kind) for c in columns
    ]


@pytest.mark.parametrize("seed", range(60))
def test_every_test_of_means(seed):
    rng = random.Random(seed)
    (a, b), (first, second) = written(rng, n := rng.choice([3, 8, 70]))
    one = answer_of(inference.one_mean(Sample.of(first), Hypothesis(b[0])))
    assert one.statistic == close((mean(a) - b[0]) / math.sqrt(variance(a) / n))
    two = answer_of(inference.two_means(Sample.of(first), Sample.of(second), Hypothesis()))
    assert two.statistic == close((mean(a) - mean(b)) / math.sqrt((variance(a) + variance(b)) / n))
    gaps = [x - y for x, y in zip(a, b, strict=True)]
    paired = answer_of(inference.paired(first, second, Hypothesis()))
    assert paired.statistic == close(mean(gaps) / math.sqrt(variance(gaps) / n))
    assert spread(first).sample_variance == close(variance(a))


def test_summary_figures_are_subtracted_before_rounding():
    figures = [
        Sample(21, m, 0.1) for m in [1000000000000.4, *[1000000000000.3, 1000000000000.5] * 4]
    ]
    assert answer_of(inference.anova(figures)).statistic == close(21)
    long = Sample(4, Fraction("1000000000000000000.25"), Fraction(1, 10))
    assert answer_of(inference.one_mean(long, Hypothesis(10**18))).statistic == close(5)
    assert answer_of(inference.one_mean(Sample.of([0.1, 0.2, 0.3]), Hypothesis(0.2))).statistic == 0


def test_a_long_column_with_a_late_finer_value():
    values = np.append(np.tile([1000000000.1, 1000000000.3], 15_000), 1000000000.20005)
    exact = [Fraction(repr(value)) for value in values.tolist()]
    found = Scaled.of(values)
    assert (found.mean, float(found.squares)) == (mean(exact), close(squares(exact)))


NUMBERS = st.one_of(
    st.lists(kind, min_size=1, max_size=6)
    for kind in (
        st.floats(-1e100, 1e100),
        st.integers(-(2**64), 2**64),
        st.fractions(-(10**30), 10**30),
        st.floats(-1e6, 1e6).map(lambda x: round(x, 3)),
    )
)


@given(NUMBERS, NUMBERS)
def test_any_numbers_come_back_and_subtract(first, second):
    first, second = first[: len(second)], second[: len(first)]
    slack = 1e-15 * float(max(map(abs, first + second))) + 1e-320
    a, b = Scaled.of(first), Scaled.of(second)
    assert a.beyond(0) == pytest.approx(list(map(float, first)), abs=slack)
    gaps = [float(Fraction(x) - Fraction(y)) for x, y in zip(first, second, strict=True)]
    assert (a - b).beyond(0) == pytest.approx(gaps, abs=slack)
    assert float(a.mean) == pytest.approx(float(mean(list(map(Fraction, first)))), abs=slack)


def as_table(groups):
    return "g,y\n" + "\n".join(f"g{n},{y}" for n, group in enumerate(groups) for y in group)


def long_wholes(count):
    return [[str(10**17 + 3 * n + i * i % 7) for i in range(count)] for n in range(3)]


TABLES = {
    **{f"SmLs0{number}": smls(number) for number in range(1, 10)},
    "15 digits": [[y.replace("1", "90", 1) for y in group] for group in smls(7)],
    "far apart": [[f"{n + 1}{y[1:]}" for y in group] for n, group in enumerate(smls(8))],
    "tiny": [[f"6.626070150000{y[-1]}e-34" for y in group] for group in smls(2)],
    "a few long wholes": long_wholes(5),
    "many long wholes": long_wholes(400),
    "long wholes with a gap": [[*group, ""] for group in long_wholes(400)],
    "summarised": [group * 2 for group in smls(9)],
}


@pytest.mark.parametrize("name", TABLES)
def test_a_stored_table_in_the_explorer_and_in_regression(name, tmp_path):
    groups = [[Fraction(y) for y in group if y] for group in TABLES[name]]
    everything = [y for group in groups for y in group]
    (tmp_path / "t.csv").write_text(as_table(TABLES[name]))
    command = ["import", str(tmp_path / "t.csv"), "--name=t", "--public"]
    assert not CliRunner(env={"WORKINGS_INSTANCE": str(tmp_path)}).invoke(main, command).exit_code
    client = create_app(tmp_path).test_client()

    by_group = client.get("/tables/t/groups.json?by=g&of=y").json["answer"]
    assert by_group["means"] == [float(mean(group)) for group in groups]
    assert by_group["sds"] == [close(math.sqrt(variance(group))) for group in groups]
    (column,) = client.get("/tables/t/columns.json?columns=y").json["answer"]["profiles"]
    assert [by_group["sd"], column["sd"]] == [close(math.sqrt(variance(everything)))] * 2

    fit = client.get("/regression.json?table=t&formula=y~g").json["answer"]
    within = sum(map(squares, groups))
    assert [fit["sse"], fit["ssr"]] == [close(within), close(squares(everything) - within)]
    assert fit["coefficients"][1] == close(mean(groups[1]) - mean(groups[0]))


@pytest.mark.parametrize("name", ["SmLs07", "15 digits", "tiny", "a few long wholes"])
def test_the_lessons_on_pasted_data(name, ask):
    typed = TABLES[name]
    groups = [list(map(Fraction, group)) for group in typed]
    (a, b, *_), n = groups, len(groups[0])
    within = sum(map(squares, groups))
    between = squares([y for group in groups for y in group]) - within
    data = "a,b\n" + "\n".join(map(",".join, zip(*typed[:2], strict=True)))

    def statistic(test, **query):
        return ask("/lessons/hypothesis-tests", test=test, **query)["answer"]["statistic"]

    f = between / (len(groups) - 1) / (within / (len(groups) * (n - 1)))
    assert statistic("anova", data=as_table(typed)) == close(f)
    t = (mean(a) - mean(b)) / math.sqrt((variance(a) + variance(b)) / n)
    assert statistic("two-means", data=data) == close(t)
    t = (mean(a) - b[0]) / math.sqrt(variance(a) / n)
    assert statistic("one-mean", data=data, columns="a", null=typed[1][0]) == close(t)
    for query in ({"data": data, "column": "a"}, {"values": " ".join(typed[0])}):
        assert ask("/lessons/spread", **query)["answer"]["sample_variance"] == close(variance(a))
