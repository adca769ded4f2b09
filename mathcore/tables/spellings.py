"""Which values of a text column are spellings of one value, by the rule of the lessons."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mathcore.columns.labels import LETTER_CASE, as_labels
from mathcore.columns.rows import Categories
from mathcore.params import Option
from mathcore.reading.points import UNKNOWN
from mathcore.reading.values.spellings import folded
from mathcore.worked import run

CASE_RULE = Option(
    LETTER_CASE,
    "Capitals",
    {"": "Milk is milk; ask about F and f", "ignored": "Never matter", "matters": "Always matter"},
)


class Spellings(NamedTuple):
    kept: Mapping[str, str] = {}  # the commonest spelling, for each value that has several
    notices: Sequence[str] = ()

    def of(self, text: str) -> list[str]:
        """Every spelling of this value, if it has several."""
        return [each for each, kept in self.kept.items() if kept == self.kept.get(text)]


def near_duplicates(labels: Iterable[str]) -> tuple[str, ...]:
    """Those that differ from another only in capitals, spacing or a closing full stop."""
    keys = {label: folded(label) for label in labels if label != UNKNOWN}
    sizes = Counter(keys.values())
    return tuple(label for label, key in keys.items() if sizes[key] > 1)


def merge_spellings(labels: Sequence[str], name: str, letter_case: str) -> Spellings:
    """`labels` come commonest first. Symbols raise a question, unless `letter_case` settles it."""
    worked = run(as_labels(Categories(np.arange(len(labels)), tuple(labels)), name, letter_case))
    codes, kept = worked.answer
    pairs = zip(labels, codes, strict=True)
    return Spellings({label: kept[code] for label, code in pairs}, worked.notices)
