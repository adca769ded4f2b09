"""A question is a text, and the page that solves it. That page does all the mathematics."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from fractions import Fraction
from hashlib import sha256
from itertools import count, takewhile
from typing import TypeVar, cast

from werkzeug.utils import cached_property

from mathcore.answer_check import (
    Alternative,
    Claim,
    Convention,
    Rounding,
    Slip,
    Verdict,
    judge,
    rounded,
)
from mathcore.formatting.numbers import exact_text
from mathcore.formatting.text import plain_text
from mathcore.wording import listed
from mathcore.worked import Formula, Step, Table
from webapp.lessons.checking.check import AnswerCheck, numbers_in
from webapp.lessons.view import SolvedPage
from webapp.render.links import Link

DIGITS = 6
_ASIDE = "moments"  # the key of a step that no question needs
Item = TypeVar("Item")


@dataclass(frozen=True)
class Question:
    problem: str
    path: str
    query: Mapping[str, str]
    key: str = "probability"  # the number wanted from its answer, as its `check` field names it
    _: KW_ONLY
    places: int = 3
    figure: Table | Formula | None = None
    setting: str = ""  # what the figure shows, which a sheet says only once
    plan: str = ""  # how the words become the page's inputs
    steps: tuple[str, ...] = ()  # the keys of those for a worked key, if not all of them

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
class Solution:
    question: Question
    page: SolvedPage
    answer: float

    @classmethod
    def of(cls, question: Question, page: SolvedPage) -> "Solution":
        lesson, inputs = page.submission.lesson, page.submission.inputs
        value = numbers_in(lesson, lesson.answer(page.worked.answer), inputs)[question.key].value
        assert value is not None
        return cls(question, page, float(value))

    @property
    def rounded(self) -> str:
        """As the question asks for it."""
        return f"{rounded(self.answer, self.question.places):.{self.question.places}f}"

    @cached_property
    def roundings(self) -> list[Rounding]:
        """What printed tables give. Lessons list these first, so no slip need be worked out."""
        first = takewhile(lambda each: isinstance(each, Rounding), self.slips())
        return cast(list[Rounding], list(first))

    @property
    def also_right(self) -> list[str]:
        """The other answers, to the places asked for, that printed tables lead to."""
        places, reach = self.question.places, float(self.question.tolerance) / 1e6
        values = (float(each.value) for each in self.roundings if each.value is not None)
        # A table's 0.3085 may be rounded either way.
        found = {round(value + nudge, places) for value in values for nudge in (-reach, reach)}
        return [text for each in sorted(found) if (text := f"{each:.{places}f}") != self.rounded]

    @property
    def allowance(self) -> str:
        """A sentence for a key, if any other answer is right."""
        if not (others := self.also_right):
            return ""
        return f"Printed tables or rounded steps give {listed(others, 'or')}, which is right too."

    @property
    def steps(self) -> list[Step]:
        steps, keys = self.page.worked.steps, self.question.steps
        return [step for step in steps if step.key in keys or not (keys or step.key == _ASIDE)]

    def slips(self) -> Iterable[Alternative]:
        source = self.page.submission
        return source.lesson.slips(self.question.key, self.page.worked.answer, source.inputs)

    def mark(self, mine: str, field: str) -> AnswerCheck:
        """Right means within the precision asked for, however many digits were typed."""
        source = self.page.submission
        inputs = {**source.inputs, "mine": mine, "check": self.question.key}
        claim = Claim.read(mine, field)
        check = AnswerCheck.of(source.lesson, self.page.worked, inputs, strict=True)
        assert check is not None
        assert check.verdict is not None
        return replace(check, verdict=self._as_asked(claim, check.verdict))

    def _as_asked(self, claim: Claim, verdict: Verdict) -> Verdict:
        """A question fixes the precision and the method, where the page leaves them open."""
        asked = replace(claim, tolerance=self.question.tolerance)
        if asked.fits(self.answer):
            return Verdict(True)
        for each in self.roundings:
            if asked.fits(each.value):
                return Verdict(True, convention=each)
        if not verdict.correct:
            return verdict
        if (way := verdict.convention) and not isinstance(way, Rounding):
            return Verdict(False, (_not_asked(way),))
        if claim.tolerance <= asked.tolerance:
            return Verdict(False, close=True)
        rough = Slip("You rounded too far. Give as many places as the question asks for.", None)
        return Verdict(False, (rough,))

    def wrong_answers(self) -> Iterator[tuple[float, str]]:
        """Each slip's value and diagnosis, if the places asked for are enough to tell it."""
        ways = [
            _not_asked(way) if type(way) is Convention else way
            for way in self.slips()
            if way.value is not None and abs(float(way.value)) < 1e15
        ]
        places = self.question.places
        firsts: dict[str, float] = {}
        for value in (float(way.value or 0) for way in ways if isinstance(way, Slip)):
            firsts.setdefault(f"{rounded(value, places):.{places}f}", value)
        for typed, value in firsts.items():
            claim = Claim(Fraction(typed), self.question.tolerance)
            if text := judge(claim, self.answer, ways).slip:
                yield value, text


def _not_asked(way: Convention) -> Slip:
    return Slip(f"{way.text} This question does not ask for that.", way.value, way.step)


class Draws:
    """Choices that look random but are a hash of `names`, so that no upgrade can change them."""

    def __init__(self, *names: str | int) -> None:
        self._name = "/".join(map(str, names))
        self._turns = count()

    def pick(self, items: Sequence[Item]) -> Item:
        digest = sha256(f"{self._name}/{next(self._turns)}".encode()).digest()
        return items[int.from_bytes(digest) % len(items)]

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Both ends are included."""
        return self.pick(range(low, high + 1, step))

    def several(self, items: Sequence[Item], size: int) -> list[Item]:
        """Without replacement."""
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(size)]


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
