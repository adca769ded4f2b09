"""A question is a text, and the page that solves it. That page does all the mathematics."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from typing import Any

from mathcore.answer_check import Claim, Slip, Verdict
from mathcore.formatting.numbers import exact_text
from mathcore.formatting.text import plain_text
from mathcore.worked import Formula, Step, Table, Worked, run
from webapp.lessons import catalogue
from webapp.lessons.answer_check import AnswerCheck, Numbers, numbers_in
from webapp.lessons.submission import Submission, as_query
from webapp.practice.random_draws import Draws
from webapp.render.links import Link

DIGITS = 6
_ASIDES = ("The mean and variance", "The prediction interval")  # steps that no question needs


@dataclass(frozen=True)
class Question:
    problem: str
    path: str
    query: Mapping[str, str]
    key: str  # which number of that page's answer is wanted, as its `check` field names it
    _: KW_ONLY
    places: int = 3
    figure: Table | Formula | None = None
    setting: str = ""  # what the figure shows, which a sheet says only once
    plan: str = ""  # how the words become the page's inputs
    steps: tuple[str, ...] = ("",)  # how the titles of the steps for a worked key start

    @property
    def text(self) -> str:
        return f"{self.setting} {self.asked}".lstrip()

    @property
    def asked(self) -> str:
        wanted = {0: "as a whole number", 1: "to 1 decimal place"}
        precision = wanted.get(self.places, f"to {self.places} decimal places")
        return f"{self.problem} Give your answer {precision}."

    @property
    def full_text(self) -> str:
        """With the figure spelt out."""
        if isinstance(self.figure, Table):
            rows = (plain_text(row, DIGITS) for row in (self.figure.columns, *self.figure.rows))
            return "\n".join([self.text, *rows])
        return f"{self.text}\n{plain_text(self.figure, DIGITS)}" if self.figure else self.text

    @property
    def tolerance(self) -> Fraction:
        """Half of the last place asked for."""
        return Fraction(1, 2 * 10**self.places)

    def link(self, mine: str = "") -> Link:
        """To the worked solution, which shows the slip behind `mine` beside its step."""
        query = {**self.query, "check": self.key} | ({"mine": mine} if mine else {})
        return Link("Worked solution", self.path, query)


@dataclass(frozen=True)
class PageRun:
    """One run of a page, which may answer several questions."""

    submission: Submission
    worked: Worked[Any]
    numbers: Numbers

    @classmethod
    def of(cls, question: Question) -> "PageRun":
        lesson = catalogue.lesson_at(question.path)
        submission = Submission.of(lesson, as_query(question.query))
        assert not submission.errors, submission.errors
        worked = run(lesson.solve(submission.inputs))
        numbers = numbers_in(lesson, lesson.answer(worked.answer), submission.inputs)
        return cls(submission, worked, numbers)


@dataclass(frozen=True)
class Solution:
    question: Question
    calculation: PageRun

    @property
    def answer(self) -> float:
        value = self.calculation.numbers[self.question.key].value
        assert value is not None
        return float(value)

    @property
    def rounded(self) -> str:
        """As the question asks for it. A half rounds away from 0, as it does by hand."""
        nudged = self.answer * (1 + 1e-12)
        return f"{nudged:.{self.question.places}f}"

    @property
    def steps(self) -> list[Step]:
        steps = self.calculation.worked.steps
        wanted = (step for step in steps if step.title.startswith(self.question.steps))
        return [step for step in wanted if not step.title.startswith(_ASIDES)]

    def slips(self) -> Iterator[Slip]:
        source, result = self.calculation.submission, self.calculation.worked.answer
        yield from source.lesson.slips(self.question.key, result, source.inputs)

    def mark(self, mine: str, field: str) -> AnswerCheck:
        """Right means within the precision asked for, however many digits were typed."""
        source = self.calculation.submission
        inputs = {**source.inputs, "mine": mine, "check": self.question.key}
        claim = Claim.read(mine, field)
        check = AnswerCheck.of(source.lesson, self.calculation.worked, inputs, strict=True)
        assert check is not None
        if replace(claim, tolerance=self.question.tolerance).fits(self.answer):
            return replace(check, verdict=Verdict(True))
        if claim.fits(self.answer):
            rough = Slip("You rounded too far. Give as many places as the question asks for.", None)
            return replace(check, verdict=Verdict(False, (rough,)))
        return check


@dataclass(frozen=True)
class PracticeTopic:
    """A sheet has one question of each of `kinds`.

    Links to sheets outlive upgrades, so never change what a published topic asks, nor the order of
    its kinds or of its draws. Add a topic instead.
    """

    slug: str
    title: str
    summary: str
    kinds: Sequence[Callable[[Draws], Question]]
    position: int = 1000  # lists give the lowest first
    one_case: bool = False  # all kinds get the same draws, and so ask about the same data

    def question(self, kind: int, seed: int, student: int) -> Question:
        return self.kinds[kind](Draws(self.slug, 0 if self.one_case else kind, seed, student))


def percent(hundredths: int) -> str:
    """A percentage as a field takes it."""
    return exact_text(Fraction(hundredths, 100))
