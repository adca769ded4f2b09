"""Survey weights appear as sums of the reader's own column, on every page and engine."""

import re
from decimal import Decimal

import numpy as np
import pytest
import sqlalchemy as sa

CHANCE = np.random.default_rng(5)
ROWS = [
    ("ab"[k % 2], None if k % 7 == 3 else "uvw"[k % 3], k * 7 % 31, k % 5, round(w, 6))
    for k, w in enumerate(CHANCE.uniform(0.002, 0.05, 30).tolist())
]
COLUMNS = {"g": sa.String(5), "h": sa.String(5), "x": sa.Integer, "y": sa.Integer, "w": sa.Double}
PAGES = [
    ("", {"q": "g=a | h=u"}),
    ("", {"q": "I(g; h)"}),
    ("rows", {}),
    ("columns", {}),
    ("joint", {"columns": "x", "bins": "x: frequency 3"}),
    ("cross", {"down": "g", "across": "h", "cells": "row"}),
    ("bayes", {"q": "g=a | h=u"}),
    ("groups", {"by": "g", "of": "x"}),
    ("tree", {"target": "g", "case": "x=3"}),
    ("information", {"target": "g", "measure": "gini"}),
    ("naive-bayes", {"target": "g", "case": "h=u, x=3", "numbers": "normal"}),
    ("plot", {"x": "x"}),
    ("plot", {"x": "g", "y": "h", "kind": "mosaic"}),
    ("plot", {"x": "x", "y": "y", "facet": "g"}),
    ("plot", {"x": "y", "y": "x", "kind": "line", "summary": "total"}),
]


def total(test=lambda row: True):
    return float(sum(Decimal(str(row[-1])) for row in ROWS if test(row)))


def check_sums(ask):
    found = ask("", q="g=a | h=u")
    assert found["numerator"] == total(lambda r: r[:2] == ("a", "u"))
    assert found["denominator"] == total(lambda r: r[1] == "u")
    assert found["left_out"] == total(lambda r: r[1] is None)
    by_g = [total(lambda r, g=g: r[0] == g) for g in "ab"]
    tree = ask("tree", target="g")
    assert tree["nodes"][0]["counts"] == by_g
    leaves = [sum(node["counts"]) for node in tree["nodes"] if not node["children"]]
    assert len(leaves) > 1
    assert sum(leaves) == pytest.approx(total())
    assert ask("plot", x="g")["panels"][0]["counts"] == by_g
    assert sum(ask("plot", x="x")["panels"][0]["counts"]) == pytest.approx(total())
    (line,) = ask("plot", x="y", y="x", kind="line", summary="total")["panels"][0]["series"]
    assert sum(line["values"]) == pytest.approx(sum(r[2] * r[4] for r in ROWS))
    x, w = np.array([(r[2], r[4]) for r in ROWS if r[0] == "a"]).T
    assert ask("groups", by="g", of="x")["sds"][0] == pytest.approx(
        np.cov(x, aweights=w, ddof=0) ** 0.5
    )


def test_an_outside_table_gives_sums_of_its_weights(site, outside):
    table = site.publish(outside, outside.create(COLUMNS, ROWS))
    check_sums(lambda view, **query: site.ask(table, view, count="w", **query))


def test_no_page_shows_scaled_weights(site, tmp_path):
    lines = [",".join("" if x is None else str(x) for x in row) for row in [COLUMNS, *ROWS]]
    (file := tmp_path / "weighted.csv").write_text("\n".join(lines))
    site.run("import", file, "--name", "weighted", "--public")
    check_sums(lambda view, **query: site.ask("weighted", view, count="w", **query))
    for view, query in PAGES:
        page = site.get(f"/tables/weighted/{view}".rstrip("/"), count="w", **query)
        assert page.status_code == 200, view
        text = re.sub(r"(?s)<(pre|script|textarea|form|annotation)\b.*?</\1>|<.*?>", " ", page.text)
        assert "is a sum of “w”" in text, view
        large = r".{0,30}(?<![\d.])(?:\d{5,}|\d+,\d{3}|\d\.\d{12,}).{0,30}"
        assert not re.findall(large, re.sub(r"\s+", " ", text)), (view, query)


def test_a_tree_claims_no_accuracy_for_parts_of_rows(site, tmp_path):
    (file := tmp_path / "gappy.csv").write_text("h,g\nu,a\nu,a\nu,a\nv,b\n,b\n")
    site.run("import", file, "--name", "gappy", "--public")
    assert site.ask("gappy", "tree", target="g")["correct"] == 4.25
    page = site.get("/tables/gappy/tree", target="g").text
    assert "counting parts of rows" in page
    assert "correctly classifies" not in page
