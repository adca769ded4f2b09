"""Whatever any lesson offers or shows accepts itself when rounded, and nothing far from it."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from mathcore.steps import Grid, unwrapped
from webapp.lessons import catalogue
from webapp.lessons.checking.check import AnswerCheck
from webapp.lessons.checking.targets import answer_targets, listed
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage

LESSONS = {type(each): each for each in catalogue.lessons_and_choices() if not each.listed_choices}
EVERY_LESSON = pytest.mark.parametrize("page", LESSONS.values(), ids=lambda each: each.slug)
LARGEST = 100


def spelt(value, change=lambda x: x):
    value = unwrapped(value)
    if isinstance(value, Grid | list | tuple | np.ndarray):
        items = value.array if isinstance(value, Grid) else value
        return f"[{', '.join(spelt(each, change) for each in items)}]"
    number = change(complex(float(value) if isinstance(value, Fraction | Decimal) else value))
    return f"{number.real:#.4g}".removesuffix(".") + (f"{number.imag:+.4g}i" if number.imag else "")


def wrong(value):
    """Moved by more than its size, and each entry by another amount."""
    moves = iter(np.random.default_rng(1).uniform(2, 9, LARGEST))
    return spelt(value, lambda x: 1.37 * x.real + next(moves) * 1234.567 if np.isfinite(x) else 7)


def can_be_typed(target):
    cells = np.array(getattr(target.value, "array", target.value), dtype=object).ravel()
    is_missing = (each is None or isinstance(each, str) or each != each for each in cells)
    return (
        len(cells) <= LARGEST and not any(is_missing) and (cells.size > 1 or abs(cells[0]) < 1e300)
    )


def solved(page, example):
    return SolvedPage.of(Submission.of(catalogue.lesson_at(page.path), as_query(example.query)))


def assert_checkable(report, targets):
    source = report.submission
    for target in filter(can_be_typed, targets):
        for mine, is_right in ((spelt(target.value), True), (wrong(target.value), False)):
            inputs = source.inputs | {"mine": mine.strip("[]") if "," not in mine else mine}
            inputs["check"] = target.key
            check = AnswerCheck.of(source.lesson, report.worked, inputs, lambda: report.blocks)
            assert check.verdict.correct is is_right, (target.key, mine, check.differences)


@EVERY_LESSON
def test_every_part_of_the_answer(app, page):
    with app.test_request_context():
        for example in page.examples[: None if page.section == "matrix" else 2]:
            report = solved(page, example)
            lesson, inputs = report.submission.lesson, report.submission.inputs
            assert_checkable(
                report, listed(answer_targets(lesson, lesson.answer(report.worked.answer), inputs))
            )


@EVERY_LESSON
def test_what_the_steps_and_tables_show(app, page):
    with app.test_request_context():
        report = solved(page, page.examples[0])
        places = report.check.places
        for key in list(places.menu(None))[:8]:
            place = places.of(key)
            assert_checkable(report, [*place.values[:2], *place.values[2:][-1:], *place.lists[-2:]])
