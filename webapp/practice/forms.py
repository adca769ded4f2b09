"""The forms of practice. They are lessons so as to be read, checked and refused like any page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.errors import InputError
from mathcore.params import Domain
from mathcore.worked import Calculation, Notice, Value
from webapp.lessons.blocks import Block, Links
from webapp.lessons.fields import SEED, ChoicesField, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.search import Entry
from webapp.practice.question import PracticeTopic
from webapp.practice.sheets import FOR_PRACTICE, MIXED, PER_TOPIC, Assignment, Pack, Sheet
from webapp.practice.topics import TOPICS
from webapp.render.links import Link

MAX_STUDENTS = 500
MAX_QUESTIONS = 8000  # in a pack: every question of every topic, for 200 students
MAX_WORKED = 250  # questions in one part of a worked key
_ON_A_PAGE = 6

_TOPICS = ChoicesField("topics", "Topics", {slug: topic.title for slug, topic in TOPICS.items()})
_HINT = f"Up to {PER_TOPIC}. If empty, about a page in all."
_LIMITS = f"Up to {MAX_STUDENTS} students, and {MAX_QUESTIONS:,} questions in all."
_FEW, _CLASS = Domain(1, PER_TOPIC, whole=True), Domain(1, MAX_STUDENTS, whole=True)
_ANYONE = Domain(0, 10**12, whole=True)
_EACH = NumberField("each", "Questions per topic", _FEW, optional=True, hint=_HINT)
_STUDENT = NumberField("student", "Student number", _ANYONE, default="1", optional=True)
_STUDENTS = NumberField("students", "Class size", _CLASS, default="30", hint=_LIMITS)
_FIRST = NumberField("first", "First student", _CLASS, default="1", optional=True)
ANSWERS = [f"mine{number}" for number in range(1, PER_TOPIC * len(TOPICS) + 1)]


def _assignment(inputs: Inputs) -> Assignment:
    topics = [topic for slug, topic in TOPICS.items() if slug in inputs["topics"]]
    each = inputs["each"] or min(max(_ON_A_PAGE // len(topics), 1), PER_TOPIC)
    return Assignment(topics, each, inputs["seed"])


def _listed(pack: Pack, sheet: Sheet) -> list[dict[str, Value]]:
    return [
        {
            "text": solution.question.full_text,
            "answer": solution.answer,
            "also_right": list(map(float, solution.also_right)),
            "places": solution.question.places,
            "solution_url": solution.question.link().url,
        }
        for solution in pack.solutions(sheet)
    ]


class SheetPage(Lesson[Pack]):
    """One student's sheet: a whole topic, or without one a mixture."""

    section = "practice"

    def __init__(self, topic: PracticeTopic | None = None) -> None:
        self.is_mixed = topic is None
        self.slug, self.title = (topic.slug, topic.title) if topic else (MIXED, "Mixed practice")
        self.summary = self.intro = topic.summary if topic else "Questions from several topics."
        self.examples = (Example("The first sheet", {} if topic else {"topics": list(TOPICS)}),)
        self.groups = (
            Group("", [_STUDENT, SEED], side_by_side=True),
            Group("", [] if topic else [_TOPICS, _EACH]),
            Group("", [TextField(name, "Your answer", optional=True) for name in ANSWERS]),
        )

    def solve(self, inputs: Inputs) -> Calculation[Pack]:
        yield Notice(FOR_PRACTICE)
        whole = {} if self.is_mixed else {"topics": [self.slug], "each": PER_TOPIC}
        student = inputs["student"]
        return Pack(_assignment({**inputs, **whole}), range(student, student + 1))

    def answer(self, result: Pack) -> Mapping[str, Value]:
        return {"questions": _listed(result, result.sheets[0])}

    def show(self, result: Pack, inputs: Inputs, query: Query) -> Iterator[Block]:
        again = replace(result.assignment, seed=(inputs["seed"] + 1) % 2**32)
        links = [replace(again.link(inputs["student"]), label="New numbers")]
        links.append(Link("Other topics", "/practice"))
        links.append(Link("A pack for a class", "/practice", result.assignment.query, "pack"))
        yield Links("Go on", links)


class PackPage(Lesson[Pack]):
    section = "practice"
    slug = "pack"
    title = "Practice"
    summary = "Word problems with your own numbers, checked on the spot."
    intro = (
        "Every student gets different numbers. Type an answer and it is checked at once; if a "
        "common slip gives your number, the page names it, and the worked solution is a click away."
    )
    examples = (Example("Normal probabilities", {"topics": "normal"}),)
    groups = (
        Group("", [_TOPICS]),
        Group("", [_STUDENTS, _EACH, replace(SEED, hint="Another seed gives other questions.")]),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return (*self.groups, Group("", [_FIRST]))

    def solve(self, inputs: Inputs) -> Calculation[Pack]:
        yield Notice(FOR_PRACTICE)
        assignment, students = _assignment(inputs), inputs["students"]
        if (total := students * len(assignment.kinds)) > MAX_QUESTIONS:
            cause = f"That makes {total:,} questions, and a pack holds up to {MAX_QUESTIONS:,}."
            raise InputError("students", f"{cause} Choose fewer students, topics or questions.")
        if inputs["first"] > students:
            raise InputError("first", f"The class has only {students} students. Start earlier.")
        return Pack(assignment, range(inputs["first"], students + 1))

    def answer(self, result: Pack) -> Mapping[str, Value]:
        sheets = [
            {"student": sheet.student, "url": sheet.link.url, "questions": _listed(result, sheet)}
            for sheet in result.sheets
        ]
        return {"sheets": sheets}

    def show(self, result: Pack, inputs: Inputs, query: Query) -> Iterator[Block]:
        def link(label: str, name: str, students: range = result.students) -> Link:
            first = {"first": str(students[0])} if students[0] > 1 else {}
            chosen = {**result.assignment.query, "students": str(students[-1]), **first}
            return Link(label, f"/practice/{name}", chosen)

        yield Links("To print", [link("Sheets", "sheets"), link("Answers", "answers")])
        files = {"Sheets as LaTeX": "sheets.tex", "Answers as CSV": "answers.csv"}
        files["Moodle XML"] = "moodle.xml"
        yield Links("To download", [link(label, name) for label, name in files.items()])
        parts = key_parts(result)
        for label, name in (("Worked key", "key"), ("Worked key as LaTeX", "key.tex")):
            names = (f"Students {part[0]} to {part[-1]}" for part in parts)
            yield Links(label, [link(n, name, part) for n, part in zip(names, parts, strict=True)])


def search_entries() -> Iterator[Entry]:
    words = "exercises, homework, quiz, worksheet, sheet, questions, word problems, revision, exam"
    yield Entry("/practice", PackPage.title, PackPage.summary, words)
    summary = "A sheet for each student, and the answers."
    synonyms = "teacher, answer key, Moodle, print, practice sheets, homework, worksheet"
    yield Entry("/practice#pack", "A pack for a class", summary, synonyms)
    for slug, topic in TOPICS.items():
        title = f"Practice: {topic.title}"
        yield Entry(f"/practice/{slug}", title, topic.summary, f"{slug} practice", words)


def key_parts(pack: Pack) -> list[range]:
    """A large class's worked key would run to hundreds of pages, so it comes in parts."""
    size = MAX_WORKED // len(pack.assignment.kinds)
    return [pack.students[start : start + size] for start in range(0, len(pack.students), size)]
