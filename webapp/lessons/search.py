"""Finds pages by their names, synonyms, descriptions, examples and options."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import compress
from typing import Any, TypeAlias

from webapp.lessons.fields import ChoiceField, fields_of
from webapp.lessons.lesson import Example, Lesson
from webapp.lessons.menu import Menu
from webapp.lessons.submission import as_query
from webapp.render.links import Link


@dataclass(frozen=True)
class Entry:
    """Something to find that is not a lesson."""

    path: str
    title: str
    summary: str
    synonyms: str = ""
    intro: str = ""
    slug = ""

    @property
    def name(self) -> str:
        return self.title

    @property
    def card_link(self) -> Link:
        return Link(self.title, self.path)


Findable: TypeAlias = Lesson[Any] | Entry

_FILLER = {"a", "an", "the", "of", "to", "how", "what", "is", "distribution", "calculator"}
_MOST_WORDS = 12


def _words(text: str) -> list[str]:
    """Lower-case words without accents or a plural s."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    words = re.findall(r"[^\W_]+", plain)
    return [word[:-1] if len(word) > 3 and word.endswith("s") else word for word in words]


@cache
def _cases(lesson: Lesson[Any]) -> list[Example]:
    """The ways to open a lesson that have a name: its examples, and the options of its form."""
    if isinstance(lesson, Menu):
        listed, menu = {each.slug for each in lesson.listed_choices}, lesson.field
        unlisted = (
            item for item in menu.choices.items() if f"{lesson.slug}-{item[0]}" not in listed
        )
        return [Example(label, {menu.name: value}) for value, label in unlisted]
    query = lesson.examples[0].query
    # The options of a table's page are its columns, which say nothing of the page.
    fields = fields_of(lesson.form(as_query(query))) if lesson.section == "lessons" else ()
    menus = (each for each in fields if type(each) is ChoiceField and not each.reshapes)
    options = ((each.name, *item) for each in menus for item in each.choices.items())
    return [*lesson.examples, *(Example(text, {**query, key: x}) for key, x, text in options)]


def _terms(page: Findable) -> tuple[list[list[str]], dict[str, int]]:
    """A page's names, and the weight of each word that it uses."""
    names = [page.name, page.slug, *page.synonyms.split(",")]
    cases = " ".join(each.title for each in _cases(page)) if isinstance(page, Lesson) else ""
    texts = (f"{page.intro} {cases}", page.summary, " ".join(names), page.title)
    weights = {word: 3**rank for rank, text in enumerate(texts) for word in _words(text)}
    return list(map(_words, names)), weights


def _link(page: Findable, readings: Iterable[list[str]]) -> Link:
    """To the first case that has those words of a hit which the page's title lacks."""
    rest = [set(each) for each in readings if set(each).isdisjoint(_words(page.title))]
    for case in _cases(page) if rest and isinstance(page, Lesson) else ():
        if all(each.intersection(_words(case.title)) for each in rest):
            return Link(page.name, page.path, case.query)
    return page.card_link


def search(text: str, pages: Iterable[Findable]) -> tuple[dict[Findable, Link], bool]:
    """The pages with the most of the words, best first, and whether they have every word.

    They need at least half. A word may be cut short or a little misspelt.
    """
    index = {page: _terms(page) for page in pages}
    typed = _words(text[:200])[:_MOST_WORDS]
    words = [word for word in typed if word not in _FILLER] or typed
    vocabulary = {word for _, weights in index.values() for word in weights}
    readings = [
        [each for each in vocabulary if each == word or (len(word) > 2 and each.startswith(word))]
        or get_close_matches(word, vocabulary, cutoff=0.8)
        for word in words
    ]
    scores, used = {}, {}
    for page, (names, weights) in index.items():
        found = [max((weights.get(word, 0) for word in each), default=0) for each in readings]
        scores[page] = sum(found) + 100 * (typed in names or words in names)
        used[page] = list(compress(readings, found))
    most = max(1, len(words) / 2, *map(len, used.values()))
    best = sorted((page for page in used if len(used[page]) == most), key=lambda p: -scores[p])
    return {page: _link(page, used[page]) for page in best}, most == len(words)
