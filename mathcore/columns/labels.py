"""A column of classes, groups or items, with one spelling for each."""

from mathcore.columns.rows import Categories
from mathcore.errors import AmbiguityError, InputError, counted, quoted
from mathcore.reading.points import UNKNOWN
from mathcore.reading.values.spellings import one_spelling, spelling_groups, spelling_notices
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

LETTER_CASE = "letter_case"  # the parameter, and so the URL key, that settles the question
_MEND = f"Set {LETTER_CASE} to matters or ignored."


def as_labels(cells: Categories, name: str, letter_case: str = "") -> Calculation[Categories]:
    """`?` is missing, and `Milk` is `milk`. Symbols such as `Aa` and `aa` are asked about.

    `letter_case` answers that question: it is "matters" or "ignored".
    """
    if letter_case not in ("", "matters", "ignored"):
        raise InputError(LETTER_CASE, _MEND)
    count_of = dict(zip(cells.labels, cells.counts, strict=True))
    spellings: dict[str, str] = {}  # the commonest, for each label that has several
    groups = [] if letter_case == "matters" else spelling_groups(count_of)
    for group in (each for each in groups if len(each) > 1):
        if not letter_case and len(set(one_spelling(group).values())) > 1:
            question = f"Are {named(group)} in {quoted(name)} one value? {_MEND}"
            answers = {"Different values": "matters", "One value": "ignored"}
            raise AmbiguityError.respelling(LETTER_CASE, question, answers)
        spellings |= dict.fromkeys(group, group[0])
    yield from map(Notice, spelling_notices(spellings))
    if UNKNOWN in count_of:
        cells_lost = counted(count_of[UNKNOWN], "cell")
        yield Notice(f"Column {quoted(name)}: “{UNKNOWN}” is read as missing ({cells_lost}).")
    elif not spellings:
        return cells
    return cells.respelt({**spellings, UNKNOWN: None})
