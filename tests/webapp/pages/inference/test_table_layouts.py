"""The same samples and counts, written in each way that people do, give SciPy's answer."""

import random

import numpy as np
import pytest
from scipy import stats

from tests.support.answers import sentence

TESTS = "/lessons/hypothesis-tests"


def wide(samples, gap):
    depth = max(map(len, samples.values()))
    columns = [[name, *values, *[""] * (depth - len(values))] for name, values in samples.items()]
    return "\n".join(gap.join(map(str, row)) for row in zip(*columns, strict=True))


def long(samples, heading, label, line="{label},{value}"):
    pairs = [(label(n, name), v) for n, name in enumerate(samples, 1) for v in samples[name]]
    rows = (line.format(row=row, label=a, value=b) for row, (a, b) in enumerate(pairs, 1))
    return "\n".join([heading, *rows])


def by_row(samples, line, gap):
    return "\n".join(line.format(name, gap.join(map(str, v))) for name, v in samples.items())


WRITINGS = {
    "wide": lambda s: wide(s, ","),
    "wide, from a spreadsheet": lambda s: wide(s, "\t"),
    "wide, in German": lambda s: wide(s, ";").replace(".", ","),
    "names": lambda s: long(s, "kind,score", lambda n, name: name),
    "names last": lambda s: long(s, "id\tscore\tkind", lambda n, a: a, "{row}\t{value}\t{label}"),
    "codes": lambda s: long(s, "group,score", lambda n, name: n),
    "codes from 0": lambda s: long(s, "which,score", lambda n, name: n - 1),
    "rows": lambda s: by_row(s, "{} {}", " "),
    "rows with colons": lambda s: by_row(s, "Group {}: {}", ", "),
    "rows of cells": lambda s: by_row(s, "{}\t{}", "\t"),
    "rows with commas": lambda s: by_row(s, "{},{}", ","),
    "R": lambda s: by_row(s, "{} <- c({})", ", "),
    "blocks": lambda s: by_row(s, "{}\n{}\n", "\n"),
}


@pytest.mark.parametrize("writing", WRITINGS)
@pytest.mark.parametrize("test", ["two-means", "anova"])
def test_every_layout_gives_the_same_test(ask, test, writing):
    for seed in range(6):
        chance = random.Random(seed)
        pool = range(60, 96) if seed % 2 else [n / 10 for n in range(99, 200)]
        names = "AB" if test == "two-means" else "ABCD"[: chance.randint(3, 4)]
        samples = {name: chance.choices(pool, k=chance.randint(4, 9)) for name in names}
        expected = stats.f_oneway(*samples.values())
        if test == "two-means":
            expected = stats.ttest_ind(*samples.values(), equal_var=False)
        answer = ask(TESTS, test=test, data=WRITINGS[writing](samples))["answer"]
        assert (answer["statistic"], answer["p"]) == pytest.approx(tuple(expected)[:2])
        assert answer["sizes"] == list(map(len, samples.values()))


@pytest.mark.parametrize(
    "data",
    [
        "before,after\n7,9\n5,10\n6,8\n3,11",
        "patient,x,z\n107,7,9\n101,5,10\n115,6,8\n122,3,11",
        "name,age,before,after\nAnn,31,7,9\nBob,45,5,10\nCy,22,6,8\nDi,51,3,11",
        "Subject\t1\t2\t3\t4\nBefore\t7\t5\t6\t3\nAfter\t9\t10\t8\t11",
        "7 5 6 3\n9 10 8 11",
        "Ann: 7, 9\nBob: 5, 10\nCy: 6, 8\nDi: 3, 11",
        "who,time,score\nA,pre,7\nB,pre,5\nC,pre,6\nD,pre,3\nE,pre,4\nD,post,11\nB,post,10\n"
        "C,post,8\nA,post,9",
        "subject,time,score\n1,1,7\n1,2,9\n2,1,5\n2,2,10\n3,1,6\n3,2,8\n4,1,3\n4,2,11",
        "when,score\nbefore,7\nbefore,5\nbefore,6\nbefore,3\nafter,9\nafter,10\nafter,8\nafter,11",
    ],
)
def test_pairs_in_every_layout(ask, data):
    answer = ask(TESTS, test="paired", data=data)["answer"]
    expected = stats.ttest_rel([7, 5, 6, 3], [9, 10, 8, 11])
    assert (answer["statistic"], answer["p"]) == pytest.approx(tuple(expected)[:2])


@pytest.mark.parametrize(
    "data", ["group,n,mean,sd\nA,10,21,3\nB,12,25,3.5", ",A,B\nn,10,12\nMean,21,25\nSD,3,3.5"]
)
def test_a_table_of_summary_figures_is_not_raw_data(ask, data):
    answer = ask(TESTS, test="two-means", data=data)["answer"]
    expected = stats.ttest_ind_from_stats(21, 3, 10, 25, 3.5, 12, equal_var=False)
    assert (answer["p"], answer["groups"]) == (pytest.approx(expected.pvalue), ["A", "B"])


@pytest.mark.parametrize(
    ("data", "groups", "named"),
    [
        ("day,A,B,C\n1,5,7,9\n2,6,8,8\n3,4,9,12", "A B C", "Not used: “day”"),
        ("A,B,C,Total\n5,7,9,21\n6,8,8,22\n4,9,12,25", "A B C", "Not used: “Total”"),
        ("A,B,C\n5,6,absent\n6,8,absent\n4,7,12\n5,5,9", "A B C", "“absent” in row 1"),
        ("Yields\nA 5 6 7 8\nB 6 8 9 9\nC 4 7 12 9", "A B C", "Left out: the first line"),
        ("None 1 2 3\nLow 4 5 7\nHigh 7 8 12", "None Low High", "along the rows"),
        ("Treatment,Rep1,Rep2,Rep3\nA,1,2,3\nB,4,5,7\nC,7,8,12", "A B C", "along the rows"),
        ("A: 5 kg, 6 kg, 7 kg\nB: 6 kg, 8 kg, 9 kg", "A B", "“kg”"),
        ("block,kind,kg\n1,a,5\n1,b,7\n2,a,6\n2,b,9\n3,a,4\n3,b,8", "a b", "Not used: “block”"),
    ],
)
def test_the_groups_are_found_and_the_rest_is_named(ask, data, groups, named):
    reply = ask(TESTS, test="anova", data=data)
    assert reply["answer"]["groups"] == groups.split()
    assert named in " ".join(reply["notices"])


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ({"test": "paired", "table": "zarthan"}, 3),
        ({"test": "one-mean", "table": "zarthan"}, 3),
        ({"test": "two-means", "data": "g,x,z\na,1,3\na,2,5\nb,4,4\nb,6,9"}, 3),
        ({"test": "two-means", "data": "g,y\na,1\na,2\nb,4\nb,6\nc,8\nc,7.5"}, 3),
        ({"test": "anova", "data": "1 2 3 4 5\n4 5 7 5 6\n7 8 12 9 9"}, 2),
        ({"test": "anova", "data": "A B C\n1 2 3\n4 5 6\n7 8\n9"}, 1),
        ({"test": "one-mean", "data": "s\n40\n52\n61", "null": "50%"}, 2),
        ({"test": "one-proportion", "data": "coin\nH\nT\nH\nH"}, 2),
        ({"test": "one-proportion", "table": "customers"}, 2),
        ({"test": "two-proportions", "data": "A,B\n1,0\n0,0\n1,1\n1,0\n1,0\n0,1\n1,1"}, 3),
    ],
)
def test_each_reading_has_a_button_with_its_own_answer(choices, query, count):
    answers = choices(TESTS, **query).values()
    assert len({str(each["answer"]) for each in answers}) == count


def test_a_subjects_number_is_never_a_sample_unless_ticked(ask, refused):
    query = {"test": "two-means", "data": "id,score\n1,5\n2,7\n3,4"}
    assert "two columns of numbers" in refused(TESTS, **query)["columns"]
    assert ask(TESTS, **query, columns=["score", "id"])["answer"]["estimate"] == pytest.approx(
        10 / 3
    )


def test_long_whole_numbers_keep_their_spread(ask):
    data = "\n".join(["x", *(str(2**60 + n) for n in (1, 2, 6)), "absent"])
    answer = ask(TESTS, data=data, null=str(2**60))["answer"]
    assert answer["statistic"] == pytest.approx(stats.ttest_1samp([1, 2, 6], 0).statistic)


CASES = [("a", "yes")] * 30 + [("a", "no")] * 20 + [("b", "yes")] * 18 + [("b", "no")] * 32
TWO_WAY = [
    "team,won\n" + "\n".join(map(",".join, CASES)),
    "won,group\n" + "\n".join(f"{int(won == 'yes')},{1 + (team == 'b')}" for team, won in CASES),
    "team,won,n\na,yes,30\na,no,20\nb,yes,18\nb,no,32",
    "team,won,games\na,yes,30\na,no,20\nb,yes,18\nb,no,32",
    "\tYes\tNo\tTotal\na\t30\t20\t50\nb\t18\t32\t50\nTotal\t48\t52\t100",
]


@pytest.mark.parametrize(
    ("test", "data"),
    [
        *((test, data) for test in ("independence", "two-proportions") for data in TWO_WAY),
        ("independence", "30 20 50\n18 32 50\n48 52 100"),
        ("two-proportions", "variant,visitors,conversions\nA,50,30\nB,50,18"),
    ],
)
def test_two_way_counts_in_every_layout(ask, test, data):
    answer = ask(TESTS, test=test, data=data)["answer"]
    expected = stats.chi2_contingency([[30, 20], [18, 32]], correction=False)
    assert answer["p"] == pytest.approx(expected.pvalue)
    assert answer["estimate"] in (None, pytest.approx(0.24))


@pytest.mark.parametrize(
    "query",
    [
        {"data": "colour\n" + "a\n" * 10 + "b\n" * 20 + "c\n" * 30, "expected": "1 1 2"},
        {"data": "colour,sold\nz,10\nb,20\nc,30", "expected": "1:1:2"},
        {"data": "red,green,blue\n10,20,30", "expected": "blue 2, red 1, green 1"},
        {"data": "Face\t1\t2\t3\nCount\t10\t20\t30", "expected": "1 1 2"},
        {"data": "kind,observed,expected\nz,10,15\na,20,15\nm,30,30"},
        {"observed": "red 10, green 20, blue 30", "expected": "blue 50%, red 25%, green 25%"},
    ],
)
def test_one_way_counts_in_every_layout(ask, query):
    answer = ask(TESTS, test="goodness-of-fit", **query)["answer"]
    assert answer["p"] == pytest.approx(stats.chisquare([10, 20, 30], [15, 15, 30]).pvalue)
    assert answer["most_over"] == answer["categories"][1]


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            {"test": "paired", "data": "before,after\n7,9\n5,10\n6,11"},
            "The mean of after is 4 higher than before",
        ),
        (
            {
                "test": "two-means",
                "data": "group,kg\n1,72\n1,76\n2,70\n2,68",
                "alternative": "less",
            },
            "The mean kg for group 1 is 5 higher than for group 2",
        ),
        ({"test": "anova", "data": "A: 1 2 3\nB: 7 8 12\nC: 4 5 6"}, "highest for B (9)"),
        ({"test": "one-proportion", "data": "won\nyes\nno\nyes\nyes"}, "won = yes is 0.75"),
        (
            {"test": "independence", "observed": "\tYes\tNo\nTea\t30\t20\nJam\t18\t32"},
            "Tea with Yes",
        ),
        ({"data": "<b>$x\n1\n2\n6"}, "The mean of <b>$x is 3"),
    ],
)
def test_the_answer_says_what_it_is_about(client, query, words):
    assert words in sentence(client, TESTS, **query)


def test_odd_data_never_crash_a_test(client):
    chance = np.random.default_rng(5)
    cells = ["1", "2", "1", "0", "7.5", "", "a", "yes", "no", "?", "n", "2024-01-31", "3+", "A:"]
    tests = "one-mean two-means paired anova one-proportion two-proportions goodness-of-fit"
    for _ in range(60):
        grid = chance.choice(chance.choice(cells, 5), chance.integers(1, [7, 5])).tolist()
        data = "\n".join(map(str(chance.choice([",", "\t", " "])).join, grid))
        for test in (*tests.split(), "independence"):
            reply = client.get(f"{TESTS}.json", query_string={"test": test, "data": data})
            assert reply.status_code in (200, 400), (test, data)
