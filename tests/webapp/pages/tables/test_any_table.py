"""The pages on a table with gaps, dates and awkward text."""

import html
import re
from datetime import date
from functools import partial

import pyarrow as pa
import pytest

from webapp import create_app
from webapp.accounts.permissions import Permission, needs
from webapp.datasets.dataset import Dataset
from webapp.datasets.importing import Column, Reading
from webapp.lessons.view import respond
from webapp.pages.tables.base import views

NAMES = ["<b>", "$x$ {}", "=1+1", "empty"]
ROWS = [
    ("<b>", 1.5, date(2024, 1, 1), None),
    ("$x$", None, date(2024, 1, 1), None),
    ("=1+1", 1.5, None, None),
    ("a\"b`'", -2.0, date(2024, 3, 1), None),
    (None, -2.0, date(2024, 3, 1), None),
]
QUERIES = {
    "": [{"q": q} for q in ('`<b>`="<b>" | `$x$ {}`>0', "I(`<b>`; `=1+1`)", "H(empty)", "")],
    "rows": [{"sort": "<b>", "size": "2"}, {"where": "empty=x"}],
    "columns": [{"columns": ""}],
    "plot": [
        *({"x": name} for name in NAMES),
        *({"x": NAMES[0], "y": NAMES[1], "kind": kind} for kind in ("box", "mosaic", "stacked")),
        {"x": NAMES[2], "y": NAMES[1], "facet": NAMES[0], "log": NAMES[1]},
        {"x": NAMES[2], "y": NAMES[1], "z": NAMES[0], "kind": "scatter"},
    ],
    "cross": [
        {"down": "<b>", "across": "=1+1"},
        {"down": "$x$ {}", "across": "<b>", "cells": "column"},
        {"down": "empty", "across": "<b>", "cells": "row"},
    ],
    "joint": [{"columns": NAMES[:3]}, {"columns": NAMES}],
    "groups": [
        {"by": NAMES[0], "of": NAMES[1]},
        {"by": "empty", "of": NAMES[1]},
        {"by": NAMES[:3]},
    ],
    "chi-square": [{"down": "<b>", "across": "=1+1"}, {"down": "empty", "across": "<b>"}],
    "bayes": [{"q": '`<b>`="<b>" | `$x$ {}`>0'}, {"q": "empty=x | empty=y"}],
    "naive-bayes": [{"target": t, "case": "`$x$ {}`=1.5"} for t in ("<b>", "empty")],
    "tree": [{"target": "<b>"}, {"target": "empty"}, {"target": "=1+1", "numbers": "bins"}],
    "information": [
        {"target": "<b>", "measure": "gini"},
        {"target": "=1+1", "measure": "chi-square"},
        {"target": "<b>"},
        {"target": "empty"},
    ],
}
CASES = [(f"/tables/odd/{view}".rstrip("/"), q) for view, each in QUERIES.items() for q in each]
CASES += [(path, q | {"missing": "keep", "bins": "`$x$ {}`: 0"}) for path, q in CASES]
CASES += [(path, {"where": "`$x$ {}`>9 or `=1+1`>2024-02-01"} | q) for path, q in CASES[::3]]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    app = create_app(tmp_path_factory.mktemp("instance"))
    types = [pa.string(), pa.float64(), pa.date32(), pa.string()]
    rows = pa.table(list(map(pa.array, zip(*ROWS, strict=True), types)), NAMES)
    columns = [
        Column(NAMES[0], "text", 1, [row[0] for row in ROWS[:4]]),
        Column(NAMES[1], "number", 1),
        Column(NAMES[2], "date", 1),
        Column(NAMES[3], "text", 5),
    ]
    odd = Dataset("Odd", Reading(columns, len(ROWS), ()), rows, {"table": ["odd"]})
    app.testing = True
    for page in views().values():
        lesson = page(odd, "")
        view = needs(Permission.READ)(partial(respond, lesson))
        for rule in (lesson.path, f"{lesson.path}.<suffix>"):
            app.add_url_rule(rule, lesson.path, view)
    return app


@pytest.mark.parametrize(("path", "query"), CASES)
def test_text_stays_text_in_every_format(client, path, query):
    for suffix in ("", ".json", ".tex", ".csv", ".svg"):
        response = client.get(path + suffix, query_string=query)
        assert response.status_code in ((200, 404) if suffix in (".csv", ".svg") else (200,))
        if suffix in ("", ".svg"):
            assert "<b>" not in response.text
        if suffix == ".csv":
            assert not re.search(r'(^|,)"?=', response.text, re.MULTILINE)


def test_every_count_links_to_that_many_rows(client):
    pages = "".join(client.get(path, query_string=query).text for path, query in CASES)
    links = set(re.findall(r'href="/tables/odd/rows(\?[^"]*where=[^"]*)">(\d+)<', pages))
    assert len(links) > 20
    for query, count in links:
        answer = client.get(f"/tables/odd/rows.json{html.unescape(query)}").json["answer"]
        assert answer["matching"] == int(count), query
