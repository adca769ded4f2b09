"""A lesson's table as a model reads it: stray words are missing, and labels have one spelling."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mathcore.columns import Categories
from mathcore.errors import AmbiguityError, Choice
from mathcore.linalg.entries import Array
from mathcore.regression.formula import spell_name
from mathcore.worked import run
from webapp.datasets.dataset import Dataset
from webapp.datasets.importing import Column
from webapp.datasets.number_conversion import AS_NUMBERS


class ModelFrame:
    """A `Frame` that converts a column of mostly numbers only if the model uses it as numbers."""

    def __init__(self, table: Dataset, formula: str = "") -> None:
        self.row_numbers = table.row_numbers
        self._given = self._table = table
        self._formula = formula
        self._kinds = {each.name: each.kind for each in table.headings()}
        self._label_notices: dict[str, Sequence[str]] = {}

    def names(self, *kinds: str) -> list[str]:
        return [name for name, kind in self._kinds.items() if not kinds or kind in kinds]

    def column(self, name: str, field: str) -> Column:
        column = self._table.column(name, field)
        if column.kind == self._kinds[column.name]:
            return column
        return replace(column, kind="number", identifier=False)

    def numbers(self, name: str, field: str) -> Array:
        # Few values that recur, such as the grades K, 1 and 2, may well be categories.
        recur = 0 < 2 * len(self._table.column(name).categories) <= self._table.reading.rows
        try:
            self._table = self._table.with_numbers([name], field, ask=recur)
        except AmbiguityError as question:
            if AS_NUMBERS in question.choices[0].changes:
                question.choices = [*question.choices, *self._as_categories(name)]
            raise
        return self._table.numbers(name, field)

    def values(self, name: str, field: str) -> Array:
        return self._table.values(name, field)

    def dates(self, name: str, field: str) -> Array:
        return self._table.dates(name, field)

    def categories(self, name: str, field: str) -> Categories:
        worked = run(self._given.labels(name, field))
        self._label_notices[name] = worked.notices
        return worked.answer

    def notices(self, names: Sequence[str]) -> list[str]:
        found = self._table.notices(names, labels=[*self._label_notices])
        return found + [text for texts in self._label_notices.values() for text in texts]

    def _as_categories(self, name: str) -> list[Choice]:
        """The other reading of a predictor such as 0, 1, 2, 3+."""
        left, tilde, right = self._formula.partition("~")
        spelt = spell_name(name)
        word = re.compile(rf"(?<![\w.]){re.escape(spelt)}(?![\w.])", re.I)
        if not tilde or word.search(left):
            return []
        right, count = word.subn(lambda _: f"C({spelt})", right)
        formula = f"{left}~{right}" + f" - {spelt} + C({spelt})" * (not count)
        return [Choice("Read the column as categories", {"formula": formula})]
