"""Finds pages by their names, synonyms and descriptions."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeAlias

from webapp.lessons.lesson import Lesson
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


def _terms(page: Findable) -> tuple[list[list[str]], dict[str, int]]:
    """A page's names, and the weight of each word that it uses."""
    names = [page.name, page.slug, *page.synonyms.split(",")]
    texts = (page.intro, page.summary, " ".join(names), page.title)
    weights = {word: 3**rank for rank, text in enumerate(texts) for word in _words(text)}
    return list(map(_words, names)), weights


def search(text: str, pages: Iterable[Findable]) -> list[Findable]:
    """The pages that use every word, best first. A word may be cut short or a little misspelt."""
    index = {page: _terms(page) for page in pages}
    typed = _words(text[:200])[:_MOST_WORDS]
    words = [word for word in typed if word not in _FILLER] or typed
    vocabulary = {word for _, weights in index.values() for word in weights}
    readings = [
        [each for each in vocabulary if each == word or (len(word) > 2 and each.startswith(word))]
        or get_close_matches(word, vocabulary, cutoff=0.8)
        for word in words
    ]
    scores = {}
    for page, (names, weights) in index.items():
        found = [max((weights.get(word, 0) for word in each), default=0) for each in readings]
        if found and all(found):
            scores[page] = sum(found) + 100 * (typed in names or words in names)
    return sorted(scores, key=scores.__getitem__, reverse=True)
