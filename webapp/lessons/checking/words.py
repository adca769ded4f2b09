"""Judges an answer in words, such as “no solution”, and any numbers that come with it."""

import re
from collections.abc import Callable, Iterator, Sequence

from mathcore.answer_check import Verdict
from webapp.lessons.checkable import Known, Outcomes
from webapp.lessons.checking.lists import Mark

_CLAUSES = re.compile(r"([,;:] ?(?=[^\W\d])|\. | so | therefore )")
_LEVEL = re.compile(r"(?i)\bat (?:the )?(?:(?:α|alpha) ?= ?)?[\d.]+ ?%?")
_VALUE = re.compile(r"[=<>≈] ?\S|\A ?[-(\[]?[\d.]")


def with_words(
    text: str, outcomes: Sequence[Outcomes], known: Known, mark_numbers: Callable[[str], Mark]
) -> Mark:
    pieces = _CLAUSES.split(text)
    right: list[str] = []
    wrong: list[str] = []
    for at, clause in enumerate(pieces):
        if said := next(_said(clause, outcomes, known), None):
            words, is_so, sentence = said
            (right if is_so else wrong).append(sentence)
            sides = (_LEVEL.sub("", each) for each in clause.split(words, 1))
            pieces[at] = " ".join(filter(_VALUE.search, sides))
    if wrong:
        return Mark(Verdict(False), wrong)
    if not right:
        return mark_numbers(text)
    rest = ", ".join(each.strip(" .") for each in pieces[::2] if _VALUE.search(each))
    mark = mark_numbers(rest) if rest else Mark(Verdict(True))
    note = " ".join([*dict.fromkeys(right), mark.note]).strip()
    return mark._replace(note=note) if mark.verdict.correct else mark


def _said(
    clause: str, outcomes: Sequence[Outcomes], known: Known
) -> Iterator[tuple[str, bool, str]]:
    """The words that state a case, whether it is so, and the sentence for what is."""
    for each in outcomes:
        if actual := each.actual(known):
            for case, (pattern, _) in each.cases.items():
                if found := re.search(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", clause):
                    yield found[0], case == actual, each.cases[actual][1]
