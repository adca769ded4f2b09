"""A computing page: its inputs, its calculation and what to show. `view` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from mathcore.answer_check import Alternative
from mathcore.errors import InputError
from mathcore.reading.points import pairs_as_table
from mathcore.worked import Calculation, Value
from webapp.datasets.examples import BY_SHORT_NAME
from webapp.lessons.blocks import Block
from webapp.lessons.checkable import Checkable, Outcomes
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import Group, Inputs, Query
from webapp.render.links import Link, QueryText

Result = TypeVar("Result")


def attributes(result: object, *names: str) -> dict[str, Value]:
    """Those parts of a result that go into an answer under their own names."""
    return {name: getattr(result, name) for name in names}


@dataclass(frozen=True)
class Example:
    title: str
    query: QueryText

    def __post_init__(self) -> None:
        # Under its short name, a site's own table could take the place of an example table.
        if table := BY_SHORT_NAME.get(str(self.query.get("table"))):
            object.__setattr__(self, "query", {**self.query, "table": table.name})


class Lesson(ABC, Generic[Result]):
    """A subclass anywhere in `webapp.pages` is a page of the site."""

    slug: str
    title: str
    summary: str  # one line, for lists
    intro: str  # a short paragraph on what the page is for
    examples: Sequence[Example]  # the page opens on the first
    section = "lessons"  # the first part of its path
    topic: Topic | None = None  # its heading in the index, which the section "lessons" requires
    position = 1000  # lists give the lowest first, and equals by name
    synonyms = ""  # what else a reader may search for, split by commas
    courses: Mapping[Course, int] = {}  # its position in each course that it is part of
    groups: Sequence[Group] = ()
    tabs: Sequence[Link] = ()  # sibling pages about the same thing
    tags: Mapping[str, str] = {}  # what an index can filter on
    # The keys of `answer` that a reader may check, each with its name. The headline comes first.
    checkable: Mapping[str, str | Checkable] = {}
    outcomes: Sequence[Outcomes] = ()  # the answers that are given in words
    listed_choices: Sequence["Lesson[Any]"] = ()  # of a `Menu`

    @classmethod
    def instances(cls) -> Iterable[Self]:
        """The pages that this class stands for."""
        return [cls()]

    @property
    def path(self) -> str:
        return f"/{self.section}/{self.slug}"

    @property
    def name(self) -> str:
        """The title as lists give it."""
        return self.title

    @property
    def card_link(self) -> Link:
        return Link(self.name, self.path)

    @property
    def card_query(self) -> QueryText:
        """The case whose first chart stands for this page in lists."""
        return self.examples[0].query

    def link_with(self, label: Value, query: Query, /, **changes: str) -> Link:
        """To this page with some keys changed. Its working will differ, so no step stays picked."""
        kept = {key: texts for key, texts in query.items() if key != "step"}
        return Link(label, self.path, {**kept, **changes})

    def chosen(self, inputs: Inputs) -> "Lesson[Any]":
        """The lesson that titles the page and labels its answers: this, or a menu's choice."""
        return self

    def for_query(self, query: Query) -> Self:
        """The page that answers this query: itself, unless the query changes what it is about."""
        return self

    def form(self, query: Query) -> Sequence[Group]:
        """The fields. Override this where they depend on what has been typed."""
        return self.groups

    def act(self, action: str, query: Query) -> Query:
        """The query to go to when one of a field's `actions` is pressed."""
        raise InputError("do", "This page has no such action.")

    @abstractmethod
    def solve(self, inputs: Inputs) -> Calculation[Result]:
        """The `mathcore` calculation for these checked inputs."""

    @abstractmethod
    def answer(self, result: Result) -> Mapping[str, Value]:
        """What JSON gives under `answer`."""

    def more_checkable(
        self, result: Result, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        """What else can be checked, by key, that `answer` does not hold under a key of its own."""
        return {}

    def pasted(self, text: str) -> str:
        """What is stored of a table that is pasted on this page."""
        return pairs_as_table(text)

    def slips(self, key: str, result: Result, inputs: Inputs) -> Iterable[Alternative]:
        """What each common `Slip`, and each other `Convention`, gives for this key of `answer`."""
        return ()

    @abstractmethod
    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterable[Block]:
        """The answer first, then the picture, then the steps."""
