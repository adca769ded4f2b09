"""A full-text index in SQLite's FTS5, which stems the words and ranks the rows."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from threading import Lock
from typing import TypeAlias

Phrase: TypeAlias = tuple[str, ...]  # of stems


class Index:
    """Rows of plain words, in memory. A row's number is its place among `rows`."""

    def __init__(self, weights: Mapping[str, float], rows: Iterable[Sequence[str]]) -> None:
        self._lock = Lock()
        self._db = sqlite3.connect(":memory:", check_same_thread=False)
        self._rank = f"bm25(pages, {', '.join(map(str, weights.values()))})"
        self._db.executescript(f"""
            CREATE VIRTUAL TABLE pages USING fts5({", ".join(weights)}, tokenize=porter);
            CREATE VIRTUAL TABLE scratch USING fts5(word, tokenize=porter);
            CREATE VIRTUAL TABLE stems USING fts5vocab(scratch, instance);
        """)
        with self._db:
            self._db.executemany(f"INSERT INTO pages VALUES ({','.join('?' * len(weights))})", rows)

    def stems(self, words: Iterable[str]) -> dict[str, str]:
        """FTS5 shows its stems only as the vocabulary of a table."""
        listed = list(set(words))
        with self._lock:
            self._db.executemany(
                "INSERT INTO scratch(rowid, word) VALUES (?, ?)", enumerate(listed)
            )
            found = dict(self._db.execute("SELECT doc, term FROM stems"))
            self._db.rollback()
        return {word: found.get(number, word) for number, word in enumerate(listed)}

    def scores(self, *words: str) -> dict[int, float]:
        """The BM25 score of each row that has these words together. Higher is better."""
        return self._match(f'"{" ".join(words)}"')

    def titled(self, words: Sequence[str]) -> list[int]:
        return list(self._match(f'title: "{" ".join(words)}"'))

    def _match(self, expression: str) -> dict[int, float]:
        query = f"SELECT rowid - 1, -{self._rank} FROM pages WHERE pages MATCH ?"
        with self._lock:
            return dict(self._db.execute(query, [expression]))


class Query:
    """A reader's words, with the rows that hold each."""

    def __init__(self, index: Index, words: list[str], is_prose: bool) -> None:
        stems = index.stems(words)
        self._index, self._spelling = index, {stem: word for word, stem in stems.items()}
        self._words, self.is_prose = words, is_prose
        self.stems: Phrase = tuple(map(stems.__getitem__, words))
        self.scores = {stem: index.scores(word) for stem, word in self._spelling.items()}
        self.pair_scores = [index.scores(*pair) for pair in dict.fromkeys(pairwise(words))]
        self.unknown = [word for word in dict.fromkeys(words) if not self.scores[stems[word]]]

    def has(self, phrase: Phrase) -> bool:
        """Whether its words stand together, in order."""
        return f" {' '.join(phrase)} " in f" {' '.join(self.stems)} "

    def holds(self, phrase: Phrase) -> bool:
        """Keywords may come in any order."""
        return self.has(phrase) if self.is_prose else self.scores.keys() >= set(phrase)

    def says(self, phrase: Phrase, words: list[str]) -> bool:
        """A lone word must be typed itself, since "expected" has the stem of "expectation"."""
        if len(phrase) > 1:
            return self.has(phrase)
        return words[0].removesuffix("s") in {word.removesuffix("s") for word in self._words}

    def scores_of(self, phrase: Phrase) -> dict[int, float]:
        return self._index.scores(*map(self._spelling.__getitem__, phrase))
