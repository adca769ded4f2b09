"""A further test needs only its data and one call."""

import numpy as np
import pytest
from scipy import stats

from mathcore import inference
from webapp.lessons.lesson import Example
from webapp.lessons.submission import Submission
from webapp.lessons.view import SolvedPage
from webapp.pages.inference.page import HypothesisTest
from webapp.pages.inference.sample_input import SampleInput


def test_a_test_without_summary_figures_opens_on_its_table(app):
    class Spreads(HypothesisTest):
        value, examples = "spreads", (Example("Three groups", {}),)
        data = SampleInput(None, "A: 1, 5, 9, 20\nB: 4, 5, 7, 8\nC: 3, 9, 4, 6")

        def test(self, found, inputs):
            return inference.anova(abs(each - np.median(each)) for each in found.values)

    lesson = Spreads()
    with app.test_request_context():
        form = Submission.of(lesson, {"level": ["0.9"]})
        assert not form.errors
        assert "source" not in form.inputs
        answer = lesson.answer(SolvedPage.of(form).worked.answer)
    assert answer["p"] == pytest.approx(stats.levene([1, 5, 9, 20], [4, 5, 7, 8], [3, 9, 4, 6])[1])
    assert answer["groups"] == ["A", "B", "C"]
