"""Questions on a table that has a summary, against brute force."""

import itertools
import random
from dataclasses import replace
from statistics import mean, stdev

import pytest

from mathcore import tables
from mathcore.worked import answer_of, run


def summarised(rows, names=None):
    whole = tables.from_rows(rows, names)
    return replace(whole, summaries=tables.summarise(whole), origin=whole)


def test_a_short_table_has_no_summary():
    assert tables.summarise(tables.from_rows([("a",), ("b",)] * 50, ["x"])) == []


def test_answers_are_the_same_inside_the_summary_and_outside():
    chance, sizes = random.Random(3), {"a": 3, "b": 30, "c": 90, "d": 1200}
    rows = [{k: chance.randrange(n) or None for k, n in sizes.items()} for _ in range(30_000)]
    rows = [row | {"c": row["c"] and f"c{row['c']}"} for row in rows]
    source = summarised(rows)
    assert source.summaries[0].places == [2, 0]  # text first
    for x, y in itertools.permutations(sizes, 2):
        first, second = ("c1" if name == "c" else 1 for name in (x, y))
        complete = [row for row in rows if row[x] and row[y]]
        given = [row for row in complete if row[y] != second]
        worked = run(tables.work_out(source, f"{x}={first} | {y}!={second}"))
        assert worked.answer.numerator == sum(row[x] == first for row in given)
        assert (worked.answer.denominator, worked.answer.kept) == (len(given), len(complete))
        queries = worked.steps[1].code.split("\n\n")
        assert len(queries) == (1 if {x, y} == {"a", "c"} else 2)


@pytest.mark.parametrize("apart", [0, 1e12])
def test_a_summary_holds_the_columns_with_few_values_and_is_used(apart):
    rows = [(n, "ab"[n % 2], n % 7 or None, n % 2 * apart + n / 8 or None) for n in range(30_000)]
    source = summarised(rows, ["id", "t", "day", "x"])
    whole, (summary,) = source.origin, source.summaries
    assert (summary.places, summary.measures) == ([1, 2], [3])
    for question, used in (("t=a | day>3", True), ("t=a | id>3", False)):
        worked, direct = run(tables.work_out(source, question)), tables.ask(whole, question)
        assert worked.answer.probability == direct.probability
        assert ("summary.key_2" in worked.steps[1].code) == used
    found = answer_of(tables.by_group(tables.filtered(source, "day<3"), ["t"], "x"))
    assert ("summary.key_1" in found.counts.sql) == (not apart)
    for name in "ab":
        values = [x for _, t, day, x in rows if t == name and day in (1, 2)]
        each = found.moments[name,]
        assert [each.n, each.mean, each.sd, each.least] == pytest.approx(
            [len(values), mean(values), stdev(values), min(values)], rel=1e-13
        )
