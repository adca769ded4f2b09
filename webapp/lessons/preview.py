"""What lists and the search take from a lesson's worked example."""

from functools import cache
from typing import Any, NamedTuple

from webapp.charts import Chart
from webapp.lessons import catalogue
from webapp.lessons.lesson import Lesson
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage


class Preview(NamedTuple):
    chart: Chart | None
    step_titles: list[str]


@cache
def preview(lesson: Lesson[Any]) -> Preview:
    served_by = catalogue.lesson_at(lesson.path)  # a choice is served by its menu
    page = SolvedPage.of(Submission.of(served_by, as_query(lesson.card_query)))
    titles = dict.fromkeys(step.title for step in page.worked.steps)
    return Preview(next(iter(page.charts.values()), None), list(titles))
