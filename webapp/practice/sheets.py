"""What a class is set, and each student's own version of it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from werkzeug.utils import cached_property

from mathcore.worked import Formula, Table
from webapp.lessons import catalogue
from webapp.lessons.submission import Submission, as_query
from webapp.lessons.view import SolvedPage
from webapp.practice.question import Draws, PracticeTopic, Question, Solution
from webapp.render.links import Link, QueryText

MIXED = "mixed"
PER_TOPIC = 5
FOR_PRACTICE = (
    "These sheets are for practice, not for tests: anyone with a sheet’s link can see its answers."
)


@dataclass(frozen=True)
class Assignment:
    """Every student gets the same kinds of question: `each` from every topic."""

    topics: Sequence[PracticeTopic]
    each: int
    seed: int

    @property
    def title(self) -> str:
        return self.topics[0].title if len(self.topics) == 1 else "Mixed practice"

    @cached_property
    def kinds(self) -> list[tuple[PracticeTopic, int]]:
        return [
            (topic, kind)
            for topic in self.topics
            for kind in sorted(Draws(topic.slug, self.seed).several(range(PER_TOPIC), self.each))
        ]

    @property
    def query(self) -> QueryText:
        slugs = [topic.slug for topic in self.topics]
        return {"topics": slugs, "each": str(self.each), "seed": str(self.seed)}

    def link(self, student: int | None = None) -> Link:
        """Without a student, to a page that asks which one."""
        who = {"student": str(student or "")}
        if len(self.topics) == 1 and self.each == PER_TOPIC:
            path = f"/practice/{self.topics[0].slug}"
            return Link(self.title, path, {"seed": str(self.seed)} | who)
        return Link(self.title, f"/practice/{MIXED}", {**self.query, **who})


@dataclass(frozen=True)
class Sheet:
    assignment: Assignment
    student: int

    @cached_property
    def questions(self) -> list[Question]:
        seed = self.assignment.seed
        return [topic.question(kind, seed, self.student) for topic, kind in self.assignment.kinds]

    @property
    def link(self) -> Link:
        return self.assignment.link(self.student)

    @property
    def label(self) -> str:
        return f"Student {self.student}, seed {self.assignment.seed}"

    @cached_property
    def printed(self) -> list[tuple[str, Table | Formula | None]]:
        """Each question's words and figure. A table that several share appears only once."""
        figures = [question.figure for question in self.questions]
        return [
            (f"Use the table of question {first + 1}. {question.asked}", None)
            if question.figure and (first := figures.index(question.figure)) < place
            else (question.text, question.figure)
            for place, question in enumerate(self.questions)
        ]


@dataclass(frozen=True)
class Pack:
    assignment: Assignment
    students: range
    _solved: dict[str, SolvedPage] = field(default_factory=dict, init=False)

    @cached_property
    def sheets(self) -> list[Sheet]:
        return [Sheet(self.assignment, student) for student in self.students]

    def solution(self, question: Question) -> Solution:
        """A calculation that several questions share is done once."""
        if (name := f"{question.path}{question.query}") not in self._solved:
            form = Submission.of(catalogue.lesson_at(question.path), as_query(question.query))
            self._solved[name] = SolvedPage.of(form)
        return Solution.of(question, self._solved[name])

    def solutions(self, sheet: Sheet) -> list[Solution]:
        return list(map(self.solution, sheet.questions))
