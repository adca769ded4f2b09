"""Trees, rankings and naive Bayes on surveys with gaps, against C4.5 worked row by row."""

from collections import Counter
from functools import cache
from itertools import pairwise
from math import log2, prod

import numpy as np
import pytest

from mathcore import tables
from mathcore.tables.tree_prediction import predict

NAMES = [*(f"q{n}" for n in range(38)), "y"]
NUMERIC = NAMES[:38:5]


@cache
def survey(seed):
    """No row is complete. The first three questions tell something about y."""
    chance, rows = np.random.default_rng(seed), []
    for _ in range(100):
        answers = chance.integers(3, size=38).tolist()
        y = "yes" if sum(answers[:3]) + chance.normal() > 3 else "no"
        cells = [
            n * 2 + int(chance.integers(2)) if q in NUMERIC else "abc"[n]
            for q, n in zip(NAMES, answers, strict=False)
        ]
        gaps = chance.random(39) < [*np.linspace(0.25, 0.05, 38), 0.03]
        rows.append([None if gap else cell for cell, gap in zip([*cells, y], gaps, strict=True)])
    return rows


def cases(seed):
    return [(dict(zip(NAMES, row, strict=True)), 1) for row in survey(seed) if row[-1]]


def weight(rows):
    return sum(w for _, w in rows)


def classes(rows):
    return [sum(w for row, w in rows if row["y"] == y) for y in ("no", "yes")]


def impurity(rows, criterion):
    shares = [n / weight(rows) for n in classes(rows) if n]
    return sum(-p * log2(p) if criterion == "entropy" else p * (1 - p) for p in shares)


def candidates(rows, name, thresholds=True):
    """Each way to split by a column, as a function from its value to a branch."""
    values = sorted({row[name] for row, _ in rows} - {None})
    if name in NUMERIC and thresholds:
        return [lambda x, cut=(a + b) / 2: x > cut for a, b in pairwise(values)]
    return [lambda x: x] * (len(values) > 1)


def scored(rows, name, branch, criterion):
    known = [(row, w) for row, w in rows if row[name] is not None]
    keys = sorted({branch(row[name]) for row, _ in known})
    groups = {key: [(row, w) for row, w in known if branch(row[name]) == key] for key in keys}
    after = sum(weight(g) * impurity(g, criterion) for g in groups.values()) / weight(known)
    return weight(known) / weight(rows) * (impurity(known, criterion) - after), name, branch, groups


def c45(rows, depth, criterion):
    leaf = {"counts": classes(rows), "children": {}}
    if not depth or weight(rows) < 2 - 1e-9:
        return leaf
    ways = [scored(rows, q, way, criterion) for q in NAMES[:-1] for way in candidates(rows, q)]
    gain, name, branch, groups = max(ways, key=lambda way: round(way[0], 11))
    if gain < 1e-12:
        return leaf
    gaps = [(row, w) for row, w in rows if row[name] is None]
    for key, group in groups.items():
        share = weight(group) / sum(map(weight, groups.values()))
        child = c45(group + [(row, w * share) for row, w in gaps], depth - 1, criterion)
        leaf["children"][key] = child | {"share": share}
    return leaf | {"name": name, "gain": gain, "branch": branch}


def chances(node, row):
    if not node["children"]:
        return np.array(node["counts"]) / sum(node["counts"])
    value = row[node["name"]]
    if value is not None and (child := node["children"].get(node["branch"](value))):
        return chances(child, row)
    return sum(child["share"] * chances(child, row) for child in node["children"].values())


def test_a_tree_uses_every_row_as_c45_does(make):
    compare_trees(make(survey(1), NAMES), 1, "entropy")


@pytest.mark.parametrize(("seed", "criterion"), [(2, "gini"), (6, "entropy")])
def test_other_surveys_and_criteria(seed, criterion):
    compare_trees(tables.from_rows(survey(seed), NAMES), seed, criterion)


def compare_trees(table, seed, criterion):
    tree = tables.grow(table, "y", criterion=criterion).answer
    expected = c45(cases(seed), 3, criterion)
    assert list(tree.classes) == ["no", "yes"]
    assert tree.total == len(cases(seed)) > 90
    assert sum(leaf.size for leaf in tree.leaves) == pytest.approx(tree.total)
    pairs = [(tree.nodes[0], expected)]
    for node, other in pairs:
        assert node.counts == pytest.approx(other["counts"])
        assert (node.split and node.split.column.name) == other.get("name")
        assert not node.split or node.split.gain == pytest.approx(other["gain"])
        pairs += zip(node.children, other["children"].values(), strict=True)
    for row, _ in cases(seed + 10)[:6]:
        case = {name: value for name, value in row.items() if name != "y"}
        found = predict(table, tree, case).answer
        assert found.probabilities == pytest.approx(chances(expected, row).tolist())


@pytest.mark.parametrize(("measure", "criterion"), [("gain", "entropy"), ("gini", "gini")])
def test_a_ranking_scales_each_column_by_its_known_share(make, measure, criterion):
    gains = tables.ranking(make(survey(3), NAMES), "y", measure).answer
    expected = {q: scored(cases(3), q, lambda x: x, criterion)[0] for q in NAMES[:-1]}
    assert {gain.name: gain.score(measure) for gain in gains} == pytest.approx(expected)


def test_a_column_with_two_answers_does_not_rank_first():
    y = ["no", "yes"] * 20
    table = {"rare": ["a", "b", *[None] * 38], "good": [*y[:-4], *y[:4][::-1]], "y": y}
    assert [gain.name for gain in tables.ranking(tables.from_rows(table), "y").answer] == [
        "good",
        "rare",
    ]


def test_naive_bayes_counts_each_fact_on_the_rows_that_have_it(make):
    rows = [row for row, _ in cases(4)]
    case = {name: value for name, value in cases(5)[0][0].items() if name != "y"}
    assert None in case.values()

    def likelihood(y, name):
        seen = Counter(row[name] for row in rows if row["y"] == y and row[name] is not None)
        return (seen[case[name]] + 1) / (seen.total() + len({row[name] for row in rows} - {None}))

    known = [name for name, value in case.items() if value is not None]
    scores = [
        sum(row["y"] == y for row in rows) * prod(likelihood(y, name) for name in known)
        for y in ("no", "yes")
    ]
    found = tables.classify(make(survey(4), NAMES), "y", case, smoothing=1).answer
    assert found.counts.total == len(rows)
    assert list(map(float, found.posteriors)) == pytest.approx([n / sum(scores) for n in scores])


def test_naive_bayes_skips_a_fact_that_a_class_never_has():
    table = tables.from_rows({"a": ["p", "q", None], "b": ["u", "v", "v"], "y": ["n", "n", "y"]})
    worked = tables.classify(table, "y", "a=p, b=v")
    assert worked.answer.posteriors == [0.5, 0.5]
    assert "it is skipped" in " ".join(worked.notices)


def test_the_steps_tell_the_whole_box_from_the_rows_with_a_value():
    table = tables.from_rows({"a": ["p", "q", None, None], "y": ["n", "y", "y", "y"]})
    _, choice, split, sharing = tables.grow(table, "y", depth=1).steps
    assert choice.values["before"] == pytest.approx(2 - 0.75 * log2(3))
    assert [split.values[key] for key in ("before", "known", "rows", "gain")] == [1, 2, 4, 0.5]
    assert [list(map(float, row[2:])) for row in sharing.table.rows] == [
        [1, 1, 2, 0.5],
        [0, 2, 2, 0.5],
    ]
