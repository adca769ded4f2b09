"""How often an answer that is wrong at random gets a diagnosis, or is called right.

For the full figures, run `python -m tests.support.wrong_answers`.
"""

import math
import random
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from mathcore.answer_check import Claim, judge
from webapp import create_app
from webapp.lessons import catalogue
from webapp.lessons.checking.check import numbers_in
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage


def headlines(app, lessons):
    """The first number of each example that knows any slips, with those slips."""
    for lesson in lessons:
        for example in lesson.examples:
            with app.test_request_context():
                page = SolvedPage.of(Submission.of(lesson, as_query(example.query)))
                result, inputs = page.worked.answer, page.submission.inputs
                numbers = numbers_in(lesson, lesson.answer(result), inputs)
                for key, number in list(numbers.items())[:1]:
                    right = float(number.value or 0)
                    if 0 < abs(right) < math.inf and (ways := [*lesson.slips(key, result, inputs)]):
                        yield right, ways


def rates(cases, tries):
    """By significant digits typed, the shares of wrong answers that get each verdict."""
    rng, counts = random.Random(0), defaultdict(Counter)
    for right, ways in cases:
        for digits in (1, 2, 3, 4) * tries:
            anywhere = 0 < right < 1 and rng.random() < 0.5
            guess = rng.random() if anywhere else right * 3 ** rng.uniform(-1, 1)
            if not (claim := Claim.read(f"{guess:.{digits - 1}e}")).fits(right):
                verdict = judge(claim, right, ways)
                counts[digits].update(all=1, slip=bool(verdict.slips), right=verdict.correct)
    return {
        digits: {name: count[name] / count["all"] for name in ("slip", "right")}
        for digits, count in counts.items()
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        site = create_app(Path(folder))
        found = list(headlines(site, catalogue.lessons()))
        print(len(found), "examples", rates(found, 40))
