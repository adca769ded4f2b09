"""An example's questions stay in the form when its parameters change, but set no axis."""

import re

import pytest

from mathcore import InputError
from webapp.lessons import catalogue
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage
from webapp.pages.distributions.page import DistributionPage

NO_QUESTIONS = {"event": "", "at": "", "probs": ""}


@pytest.fixture
def charts(client):
    def charts(path, query):
        submission = Submission.of(catalogue.lesson_at(path), as_query(query))
        if submission.errors:
            raise InputError(*submission.errors.popitem())
        return SolvedPage.of(submission).charts

    with client.application.test_request_context():
        yield charts


def test_no_family_keeps_the_axis_of_its_example(charts):
    for lesson in (each for each in catalogue.lessons() if isinstance(each, DistributionPage)):
        example, tried = {**lesson.examples[0].query, "draws": ""}, 0
        for field in lesson.parameters.fields(as_query(example)):
            for text in {"0.05", "3", "12"} - {example.get(field.name)}:
                query = example | {field.name: text}
                try:
                    bare = charts(lesson.path, query | NO_QUESTIONS)
                except InputError:
                    continue
                drawn, tried = charts(lesson.path, query), tried + 1
                assert drawn["pdf"].x_range == drawn["cdf"].x_range == bare["pdf"].x_range, query
        assert tried


@pytest.mark.parametrize(
    ("query", "held"),
    [
        ({"mu": "8", "sigma": "1", "event": "X < 1.5"}, 1.5),
        ({"mu": "8", "sigma": "1", "event": "-1.96 <= X <= 1.96", "at": "2"}, 2),
        ({"mu": "0", "variance": "1", "event": "X > 10"}, 10),
    ],
)
def test_the_axis_holds_a_readers_own_question_or_an_unchanged_example(charts, query, held):
    low, high = charts("/distributions/normal", query)["pdf"].x_range
    assert low < held < high


def test_the_examples_new_point_does_not_squeeze_other_rows(charts):
    rows = {"data": "a,b,class\n1,1,x\n2,3,x\n5,2,y\n6,4,y", "k": "1"}
    left, own = (
        next(iter(charts("/lessons/knn", rows | {"at": at}).values()))
        for at in ("57 43500", "57 43000")
    )
    assert left.y_range[1] < 10 < 43000 < own.y_range[1]


def answer(client, family, **query):
    page = client.get(f"/distributions/{family}", query_string=query).text
    return re.search(r'<section class="answer".*?</section>', page, re.DOTALL)[0]


@pytest.mark.parametrize(
    ("family", "changed"),
    [("normal", {"mu": "1250000", "sigma": "0.02"}), ("binomial", {"n": "5000"})],
)
def test_the_example_s_event_under_other_parameters(client, family, changed):
    example = catalogue.lesson_at(f"/distributions/{family}").examples[0].query
    assert "off the chart" not in answer(client, family, **example)
    assert "off the chart. It is still the example" in answer(client, family, **example | changed)


def test_a_reader_s_own_far_event(client):
    shown = answer(client, "normal", mu=0, sigma=1, event="X > 98765")
    assert ("names 98765, far off the chart" in shown, "example" in shown) == (True, False)
