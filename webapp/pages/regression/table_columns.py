"""A lesson's table as a model reads it: stray words are missing, and labels have one spelling."""

import re

import numpy as np

from mathcore.columns import Categories
from mathcore.errors import AmbiguityError, Choice
from mathcore.numerics.arrays import Array
from mathcore.regression.formula import spell_name
from mathcore.regression.model_frame import Columns
from mathcore.worked import run
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import AS_NUMBERS


class TableColumns(Columns):
    """A column of mostly numbers is converted, in `table`, only if the model uses it as numbers."""

    def __init__(self, table: Dataset, formula: str) -> None:
        self.headings, self.row_numbers = table.headings(), table.row_numbers
        self._given = self.table = table
        self._formula = formula
        self.label_notices: list[str] = []

    def values(self, name: str) -> Array:
        # Few values that recur, such as the grades K, 1 and 2, may well be categories.
        recur = 0 < 2 * len(self.table.column(name).categories) <= self.table.reading.rows
        try:
            self.table = self.table.with_numbers([name], "formula", ask=recur)
        except AmbiguityError as question:
            if AS_NUMBERS in question.choices[0].changes:
                question.choices = [*question.choices, *self._as_categories(name)]
            raise
        if (values := self.table.values(name, "formula")).dtype.kind != "i":
            return values
        kind = object if (np.abs(values * 1.0) >= 2**53).any() else float  # which would round them
        return np.ma.filled(values.astype(kind), np.nan)

    def categories(self, name: str) -> Categories:
        worked = run(self._given.labels(name, "formula"))
        self.label_notices += worked.notices
        return worked.answer

    def unit(self, name: str) -> str:
        return self.table.column(name).unit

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
