"""Every page's own fields, driven with ordinary, extreme and senseless text."""

import json
import os
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from webapp.lessons import catalogue
from webapp.lessons.fields import ChoiceField, NumberField, NumbersField, fields_of
from webapp.lessons.submission import as_query

MARKUP = "<i>$x$&amp;"
_EDGES = ["0", "1", "-1", "2", "1/3", "0.999999999", "1e-9", "1e-300", "5e-324", "1e9", "1e15"]
_EDGES += ["1e100", "-1e100", "1.7e308", "-1.7e308"]
_NONSENSE = ["", " ", "nan", "inf", "1e999", "10^10^10", "0:1e9", MARKUP, "(" * 300, "\0", "𝛑é"]
_TOKEN = re.compile(r"[\d.]+|\w+|\s+|.")


def numbers(domain):
    low, high = max(domain.low, -1e3), min(domain.high, 1e3)
    usual = st.integers(int(low), int(high)) if domain.whole else st.floats(low, high)
    return usual.map(repr) | st.sampled_from([*_EDGES, repr(domain.low), repr(domain.high)])


@st.composite
def edited(draw, text):
    """Text with a word or number changed, so that much of it still makes sense."""
    tokens = _TOKEN.findall(text) or [""]
    numeric = [index for index, token in enumerate(tokens) if token[:1].isdigit()]
    if numeric and draw(st.booleans()):
        for index in draw(st.lists(st.sampled_from(numeric), min_size=1, max_size=3)):
            tokens[index] = draw(st.sampled_from(_EDGES))
    else:
        index = draw(st.integers(0, len(tokens) - 1))
        tokens[index] = draw(st.sampled_from([*tokens, *_NONSENSE]))
    return "".join(tokens)


def texts(field, current):
    if isinstance(field, NumberField):
        return numbers(field.domain) | edited(current)
    if isinstance(field, NumbersField):
        return st.lists(numbers(field.domain), max_size=4).map(" ".join) | edited(current)
    if isinstance(field, ChoiceField):
        return st.sampled_from([*field.choices, MARKUP])
    return edited(current)


@pytest.mark.parametrize("lesson", catalogue.lessons(), ids=lambda each: each.slug)
@settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", "15")),
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
)
@given(data=st.data())
def test_any_input_gets_an_answer_or_a_message(app, lesson, data):
    query = as_query(data.draw(st.sampled_from(lesson.examples)).query)
    for _ in range(data.draw(st.integers(1, 3))):
        with app.test_request_context():
            fields = list(fields_of(lesson.form(query)))
        field = data.draw(st.sampled_from(fields))
        key = data.draw(st.sampled_from([k for k in field.keys if k in query] or field.keys[:1]))
        old = query.get(key, [field.default])
        if getattr(field, "reshapes", False):
            query[f"was_{key}"] = old
        query[key] = [data.draw(texts(field, old[-1]))]
    client = app.test_client()
    page, reply = (
        client.get(lesson.path + suffix, query_string=query, follow_redirects=True)
        for suffix in ("", ".json")
    )
    assert page.status_code == reply.status_code < 500
    assert "<i>" not in page.text
    result = json.loads(reply.text, parse_constant=pytest.fail)
    if page.status_code == 200:
        shown = page.text.partition('id="result"')[2]
        assert "nan" in str(query) or not re.search(r">[^<]*\b(nan|NaN)\b", shown)
    else:
        assert all(result["errors"].values())
