import re

import pytest

from webapp.lessons import catalogue

AWKWARD = {
    "newton-root": [
        {"f": f, "start": start}
        for f, start in [
            ("1/x", "0"),
            ("x", "0"),
            ("sqrt(x)", "-1"),
            ("tan(x) - x", "4"),
            ("x^2 - 2", "1e308"),
            ("x^9999999999 - 2", "1"),
            ("1e-300*x - 1e300", "1"),
            ("x^400 - 1", "1000"),
            ("exp(x) - x^300", "1e5"),
            ("`<b>$x`^2 - 2", "1"),
        ]
    ],
    "minimise": [
        {"f": f, "start": start, "method": method}
        for method in ("newton", "trust-region", "gradient-descent")
        for f, start in [
            ("x^2", "0"),
            ("ln(x) + y^2", "1 1"),
            ("abs(x) + abs(y - 1)", "2 3"),
            ("-exp(x*y)", "1 2"),
            ("x - x + y - y", "0 0"),
            ("a^2 + (b - 1)^2 + (c - a)^4", "1 2 3"),
        ]
    ],
    "conjugate-gradient": [
        {"a": "0 0; 0 0"},
        {"a": "1 1; 1 1", "b": "1 2"},
        {"a": "1 0; 0 -1", "b": "2 1"},
        {"a": "1e-50 0; 0 1e50", "b": "1e50 1e-50"},
        {"a": "1e-300 0; 0 1", "b": "1 1"},
        {"a": "5", "b": "2"},
        {"b": "0 0"},
        {"problem": "own"},
        {"problem": "own", "a": "3"},
        {"problem": "random", "size": "200", "drift": "0.5"},
    ],
    "linear-programming": [
        {"programme": text}
        for text in [
            "max x",
            "min x + y",
            "max x + y; x = 1; y = 2",
            "max 0x + 0y; x - x <= -1",
            "min x; x + y = 2; x, y free",
            "max `$x` + y; <i>: `$x` + y <= 1e20",
        ]
    ],
}
AWKWARD["newton-root"].append({"f": "cos(x) - x", "tolerance": "1e-16"})
CASES = [
    pytest.param(lesson, query, id=f"{lesson.slug}-{number}")
    for lesson in catalogue.lessons()
    if lesson.slug in AWKWARD
    for number, query in enumerate(
        [*(each.query for each in lesson.examples), *AWKWARD[lesson.slug]]
    )
]


@pytest.mark.parametrize(("lesson", "query"), CASES)
def test_the_page_and_its_steps_are_drawn(client, ask, lesson, query):
    count = len(ask(lesson.path, **query)["steps"])
    for step in {min(2, count), count}:
        page = client.get(lesson.path, query_string={**query, "step": step})
        assert page.status_code == 200
        assert not re.search(r">[^<]*\b(nan|NaN)\b|<b>|<i>|<m[ion][^>]*>\\", page.text)
    assert "part=step-" in page.text
