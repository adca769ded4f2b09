"""Judges an answer in words, such as “no solution”, if every word of it is understood."""

import re
from collections.abc import Callable, Iterator, Sequence

from mathcore.answer_check import Verdict
from webapp.lessons.checkable import Known, Outcomes
from webapp.lessons.checking.lists import Mark, unsure

_CLAUSES = re.compile(
    r"(?i)(?:[,;:] ?| and )(?=[^\W\d])|\. | (?:so|therefore|hence|because|since) "
)
_LEVEL = re.compile(
    r"(?i)\bat (?:the |an? )?(?:(?:α|alpha) ?= ?)?[\d.]+ ?%?(?: significance)?(?: level)?"
    r"(?: of significance)?"
)
_VALUE = re.compile(r"[=<>≈] ?\S|\A ?[-(\[]?[\d.]")
# Words that cannot change a conclusion's sense. Any other may, as “no” and “alternative” do.
_FILLER = (
    r"(?:we|i|it|there|this|the|an?|is|are|was|be|has|have|do|does|can|should|must|would|will|so"
    r"|therefore|hence|thus|since|because|conclude|conclusion|decision|answer|that|result|h_?[0₀o]"
    r"|null|hypothesis|statistically|system|matrix|problem|variables|they|class|where|for|any|real"
    r"|free|number|[rℝst])\b"
)
_EDGES = re.compile(rf"(?i)\A(?:\W*{_FILLER}(?! ?[=<>≈(]))+|(?:(?<![=<>≈+-]) {_FILLER})+\W*\Z")
_WORDS = re.compile(r"[^\W\d]{3,}")


def with_words(
    text: str, outcomes: Sequence[Outcomes], known: Known, mark_numbers: Callable[[str], Mark]
) -> Mark:
    right: list[str] = []
    wrong: list[str] = []
    rest: list[str] = []
    for clause in _CLAUSES.split(_LEVEL.sub("", text)):
        if said := next(_said(clause, outcomes, known), None):
            found, is_so, sentence = said
            (right if is_so else wrong).append(sentence)
            sides = clause[: found.start()], clause[found.end() :]
        else:
            sides = clause, ""
        rest += (_EDGES.sub("", each).strip(" .!") for each in sides)
    numbers = list(filter(_VALUE.search, rest))
    unread = [each for each in rest if each not in numbers and re.search(r"\w", each)]
    is_prose = not numbers and len(_WORDS.findall(text)) > 1 and not re.search(r"[1-9]", text)
    if not (right or wrong or (outcomes and is_prose)):
        return mark_numbers(text)
    if unread or not (right or wrong):
        return unsure(f"Those words could be misread. {outcomes[0].request}")
    mark = mark_numbers(", ".join(numbers)) if numbers else Mark(Verdict(True))
    if wrong:
        return Mark(Verdict(False), wrong)
    note = " ".join([*dict.fromkeys(right), mark.note]).strip()
    return mark._replace(note=note) if mark.verdict.correct else mark


def _said(
    clause: str, outcomes: Sequence[Outcomes], known: Known
) -> Iterator[tuple[re.Match[str], bool, str]]:
    """The words that state a case, whether it is so, and the sentence for what is."""
    for each in outcomes:
        if actual := each.actual(known):
            cases = each.cases(known) if callable(each.cases) else each.cases
            for case, (pattern, _) in cases.items():
                if found := re.search(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", clause):
                    yield found, case == actual, cases[actual][1]
