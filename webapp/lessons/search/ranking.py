"""Ranks pages for a query: by FTS5's score for its words, and by the names that it holds."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from webapp.lessons.search.documents import Document, Entry, Findable
from webapp.lessons.search.index import Index, Phrase, Query
from webapp.lessons.search.spelling import Speller
from webapp.lessons.search.syllabus import TOPICS, Topic
from webapp.lessons.search.words import prose_words, words
from webapp.render.links import Link

_COLUMNS = {"title": 3, "synonyms": 1.5, "summary": 0.7, "intro": 0.3, "cases": 0.4, "steps": 0.2}
_TITLE, _SYNONYM = 1.3, 1.0
_MOST_WORDS = 60
_MOST_KEYWORDS = 5  # a longer query is prose, such as a word problem
_MOST_HITS = 8
_LEAST_SHARE = 0.2  # of the best score
_PLAINLY_NAMED = 9  # a score for names, which one rare word does not reach
_PLAINLY_WORDED = 7  # the same for FTS5's scores
_FEW_PAGES = 5


class Results(NamedTuple):
    pages: dict[Findable, Link]  # best first
    lacking: Sequence[str] = ()  # topics that were asked for, which no lesson teaches
    unknown: Sequence[str] = ()  # keywords that no page uses


class Search:
    """An index of these pages, which never changes."""

    def __init__(self, pages: Iterable[Findable]) -> None:
        self._documents = [Document.of(page) for page in pages]
        self._index = Index(_COLUMNS, map(_columns, self._documents))
        names = chain(
            *(each.titles + each.synonyms for each in self._documents),
            *(topic.names + topic.near for topic in TOPICS),
        )
        spelt = {name: prose_words(name) for name in set(names)}
        stems = self._index.stems(chain(*spelt.values()))
        self._speller = Speller(stems, lambda word: bool(self._index.scores(word)))
        self._phrases = {name: tuple(map(stems.__getitem__, each)) for name, each in spelt.items()}
        self._named: dict[Phrase, dict[int, float]] = defaultdict(dict)
        for number, each in enumerate(self._documents):
            for weight, listed in ((_SYNONYM, each.synonyms), (_TITLE, each.titles)):
                for phrase in filter(None, map(self._phrases.get, listed)):
                    self._named[phrase][number] = weight
        self._untaught: dict[Phrase, tuple[str, Topic]] = {}
        for topic in TOPICS:
            self._learn(topic)

    def _learn(self, topic: Topic) -> None:
        phrases = {self._phrases[name]: name for name in topic.names}
        teachers = {number for phrase in phrases for number in self._named.get(phrase, ())}
        teachers.update(*(self._index.titled(prose_words(name)) for name in topic.names))
        for phrase, name in phrases.items():
            if teachers:
                self._named[phrase] = dict.fromkeys(teachers, _SYNONYM) | self._named[phrase]
            else:
                self._untaught[phrase] = name, topic

    def find(self, text: str, tables: Iterable[Entry] = ()) -> Results:
        """`tables` differ from reader to reader, so they are not indexed, and match by title."""
        typed = words(text)[:_MOST_WORDS]
        is_prose = len(typed) > _MOST_KEYWORDS or len(text.split()) > 2 * _MOST_KEYWORDS
        query = Query(self._index, list(self._speller.mend(typed, is_prose)), is_prose)
        gaps = self._gaps(query)
        ranked = self._near(query, gaps) if gaps else self._ranked(query)
        own: dict[Findable, Link] = {each: each.card_link for each in tables if _fits(each, text)}
        found = {self._documents[each].page: self._link(each, query) for each in ranked}
        if own:
            return Results(own | found)
        lacking = {topic.names[0]: name for name, topic in map(self._untaught.__getitem__, gaps)}
        return Results(found, list(lacking.values()), [] if is_prose or gaps else query.unknown)

    def _gaps(self, query: Query) -> list[Phrase]:
        """The untaught topics that the query is about."""
        held = [each for each in (*self._untaught, *self._named) if query.holds(each)]
        gaps = [
            phrase
            for phrase in held
            if phrase in self._untaught
            and query.says(phrase, prose_words(self._untaught[phrase][0]))
            and not any(set(phrase) < set(other) for other in held)  # as "power" in "matrix power"
        ]
        # The median has no page of its own, say, but the page of each distribution gives one.
        for number in self._titled(query, gaps):
            gaps = [each for each in gaps if number not in query.scores_of(each)]
        # A word problem may mention its sample size, and be about something else.
        rest = self._name_scores(query, self._rarity(query, gaps)) if query.is_prose else {}
        return [] if max(rest.values(), default=0) > _PLAINLY_NAMED else gaps

    def _titled(self, query: Query, gaps: Sequence[Phrase]) -> list[int]:
        """The pages named in the query outside those topics: "logistic regression" names none."""
        rest = set(query.stems).difference(*gaps)
        return [
            number
            for phrase, pages in self._named.items()
            if rest.issuperset(phrase) and query.has(phrase)
            for number, weight in pages.items()
            if weight == _TITLE
        ]

    def _near(self, query: Query, gaps: Sequence[Phrase]) -> list[int]:
        near = (self._phrases[name] for phrase in gaps for name in self._untaught[phrase][1].near)
        named = filter(None, map(self._named.get, near))
        helpful = [max(pages, key=pages.__getitem__) for pages in named]
        return list(dict.fromkeys(self._titled(query, gaps) + helpful))[:_MOST_HITS]

    def _rarity(self, query: Query, without: Sequence[Phrase] = ()) -> dict[str, float]:
        return {
            stem: math.log(1 + len(self._documents) / max(len(query.scores[stem]), 2))
            for stem in sorted(set(query.stems).difference(*without))
        }

    def _ranked(self, query: Query) -> list[int]:
        rarity = self._rarity(query)
        named = self._name_scores(query, rarity)
        known = sum(weight for stem, weight in rarity.items() if query.scores[stem])
        # Where most keywords are strange to the site, a page that shares a word is not near.
        is_foreign = not query.is_prose and 2 * len(query.unknown) > len(query.stems)
        scores = {}
        for number in sorted(set(named).union(*query.scores.values())):
            held = [stem for stem in rarity if number in query.scores[stem]]
            share = sum(map(rarity.__getitem__, held)) / (known or 1)
            text = sum(query.scores[stem][number] for stem in held)
            text += 0.5 * sum(each.get(number, 0) for each in query.pair_scores)
            if number in named or (not is_foreign and (share > 0.4 or text > _PLAINLY_WORDED)):
                scores[number] = (text + named.get(number, 0)) * (0.5 + share)
        least = _LEAST_SHARE * max(scores.values(), default=0)
        best = sorted(scores, key=lambda number: -scores[number])[:_MOST_HITS]
        return [number for number in best if scores[number] >= least]

    def _name_scores(self, query: Query, rarity: dict[str, float]) -> dict[int, float]:
        """A word counts once for a page, by the best of that page's names in which it stands."""
        credit: dict[int, dict[str, float]] = defaultdict(dict)
        for phrase, pages in self._named.items():
            if not rarity.keys() >= set(phrase):
                continue
            if phrase == query.stems:
                fit = 3.0
            elif query.has(phrase):
                fit = 1.5 if len(phrase) > 1 else 1.0
            else:
                fit = 0.5 if query.is_prose else 1.2
            for number, weight in pages.items():
                for stem in phrase:
                    credit[number][stem] = max(credit[number].get(stem, 0), fit * weight)
        return {
            number: 1.5 * sum(rarity[stem] * each for stem, each in stems.items())
            for number, stems in credit.items()
        }

    def _link(self, number: int, query: Query) -> Link:
        """To the first case that has those words of a hit which the page's title lacks."""
        document = self._documents[number]
        page = document.page
        rest = {stem for stem in query.stems if number in query.scores[stem]}
        rest -= set(self._phrases[document.titles[0]])
        # A common word does not ask for an example: "inverse of a matrix" for "Hilbert matrix".
        is_telling = any(len(query.scores[stem]) <= _FEW_PAGES for stem in rest)
        titles = [prose_words(case.title) for case in document.cases] if is_telling else []
        stems = self._index.stems(chain(*titles))
        for case, title in zip(document.cases, titles, strict=False):
            if rest <= {stems[word] for word in title}:
                return Link(page.name, page.path, case.query)
        return page.card_link


def _columns(document: Document) -> list[str]:
    page = document.page
    cases = [case.title for case in document.cases]
    columns = [page.title], document.synonyms, [page.summary], [page.intro], cases, document.steps
    return [" ".join(prose_words(" ".join(texts))) for texts in columns]


def _fits(table: Entry, text: str) -> bool:
    """Whether each word typed begins a word of the table's title."""
    typed, title = prose_words(text) or text.casefold().split(), table.title.casefold()
    known = (*prose_words(title), *title.split())
    return bool(typed) and all(any(each.startswith(word) for each in known) for word in typed)
