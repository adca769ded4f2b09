"""Regression on any stored or pasted table."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mathcore import InputError
from mathcore.columns import Categories
from mathcore.columns.roles import MOST_CHOICES, unused_notice
from mathcore.errors import AmbiguityError, Choice, quoted
from mathcore.inference.decision import LEVEL
from mathcore.numerics.arrays import Array
from mathcore.regression import Analysis, analyse
from mathcore.regression.formula import columns_of, spell_name
from mathcore.regression.model_frame import Columns
from mathcore.worked import Calculation, Notice, run
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import AS_NUMBERS
from webapp.lessons.blocks import Block, Links, Prose
from webapp.lessons.curriculum import Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Builder, Field, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.lesson import Example
from webapp.pages.regression.base import RegressionPage
from webapp.pages.regression.builder import column_picker, measurements, suggested_formula

DATA = DataInput(default="zarthan", resets=["formula", "new", "versus"], weighted=True)
# Made up for these examples.
_SEEDLINGS = (
    "height,weeks,soil\n4.1,1,clay\n5.9,2,clay\n8.2,3,clay\n9.6,4,clay\n12.1,5,clay\n"
    "5.2,1,loam\n8.8,2,loam\n11.7,3,loam\n15.6,4,loam\n18.4,5,loam\n"
    "3.3,1,sand\n4.9,2,sand\n5.8,3,sand\n,4,sand\n8.9,5,sand"
)
_BRAKING = (
    "distance,speed\n6.2,20\n10.9,30\n17.8,40\n24.1,50\n35.3,60\n44,70\n57.9,80\n69.2,90\n"
    "86.5,100\n100.4,110\n121.7,120"
)


class TableColumns(Columns):
    """A table as a model reads it: stray words are missing, and labels have one spelling.

    A column of mostly numbers is converted, in `table`, only if the model uses it as numbers.
    """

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


class FormulaField(TextField):
    def reading(self, query: Query) -> tuple[Any, Sequence[str]]:
        notice = (
            f"No formula was given, so the page opens on {self.default}. To explain another "
            "column, or to use others, change the formula."
        )
        return self.read(query), [notice] * _is_unasked(query)


class Regression(RegressionPage):
    slug = "regression"
    title = "Regression on any table"
    summary = "Fit a formula to your own data, with every matrix, test and check."
    intro = (
        "Explain one column of a table by others. Choose, paste or upload a table, then pick "
        "columns or type a formula. The fit comes with its tests, predictions and checks, and "
        "with every matrix of the calculation."
    )
    topic = Topic.REGRESSION
    position = 10
    synonyms = (
        "regression, linear regression, OLS, ordinary least squares, linear model, lm, R squared, "
        "adjusted R squared, coefficient of determination, multiple regression, regression line, "
        "regression equation, regression coefficients, slope and intercept, residuals, residual "
        "plot, prediction interval, dummy variables, interaction, multicollinearity, VIF, "
        "leverage, Cook’s distance, predictors, predict y from x, line of best fit, confidence "
        "interval for a slope, test of a slope, slope, intercept, predict from, LSRL, trend line, "
        "affect, effect of, relationship between two variables, explanatory variable, dependent "
        "variable, influential points, regression outliers, advertising, house prices, depends on"
    )
    examples = (
        Example(
            "Sales in 15 districts", {"table": "zarthan", "formula": "sales ~ population + income"}
        ),
        Example(
            "Categories that interact",
            {"data": _SEEDLINGS, "formula": "height ~ weeks * soil", "versus": "weeks + soil"},
        ),
        Example(
            "A curve",
            {"data": _BRAKING, "formula": "distance ~ speed + I(speed^2)", "new": "speed=75"},
        ),
        Example("A power law", {"data": _BRAKING, "formula": "log(distance) ~ log(speed)"}),
        Example(
            "Collinear columns", {"data": _BRAKING, "formula": "distance ~ speed + I(speed/3.6)"}
        ),
        Example(
            "Penguins: species turns the slope",
            {
                "table": "penguins",
                "formula": "bill_depth_mm ~ bill_length_mm + species",
                "versus": "bill_length_mm",
            },
        ),
        Example("Anscombe’s curve", {"table": "anscombe", "formula": "y ~ x", "where": "set=II"}),
    )

    @property
    def path(self) -> str:
        return "/regression"

    def form(self, query: Query) -> Sequence[Group]:
        table = DATA.peek(query)
        hint = (
            "y ~ a + b. Also a*b, I(x^2), log(x), C(x) for categories, 0 + for no intercept and a "
            "dot for all other columns."
        )
        default = suggested_formula(table) if table else ""
        formula = FormulaField("formula", "Formula", default=default, optional=True, hint=hint)
        model: list[Field | Builder] = [formula]
        if table and any(each.kind == "number" for each in table.headings()):
            model.append(column_picker(table, formula.text(query).strip() or default))
        hint = "One to a line, such as a=2, b=high; or just the values, in the formula’s order."
        new = TextField("new", "New cases", lines=2, optional=True, hint=hint)
        hint = "A formula with terms added or removed. An F test says if they matter."
        versus = TextField("versus", "Other model", optional=True, hint=hint)
        return [
            Group("", DATA.fields(query)),
            Group("", model),
            Group("Predict", [new, NumberField.of(LEVEL)], folded=True),
            Group("Compare with another model", [versus], folded=True),
        ]

    def solve(self, inputs: Inputs) -> Calculation[Analysis]:
        table, counts = yield from DATA.with_counts(inputs)
        if not inputs["formula"]:
            mend = "Type a formula to explain one that only seems to number the rows"
            if not table.names("number"):
                mend = "To predict a category, use naive Bayes or a decision tree on its own page"
            cause = "This table has no column of measurements to explain"
            raise InputError("table", f"{cause}. {mend}, or choose another table.")
        new, versus = inputs["new"] or "", inputs["versus"] or ""
        columns = TableColumns(table, inputs["formula"])
        asked = inputs["formula"], new, versus, inputs["level"]
        result = yield from analyse(columns, *asked, counts)
        labels = [*result.rows.categories]
        notices = columns.table.notices([*result.rows.values, *labels], labels)
        yield from map(Notice, notices + columns.label_notices)
        identifiers = {each.name for each in columns.headings if each.identifier}
        for name in columns_of(result.model.factors):
            if name in identifiers and name not in result.model.text:
                yield Notice(f"The dot brings in {quoted(name)}, which only identifies the rows.")
        return result

    def show(self, result: Analysis, inputs: Inputs, query: Query) -> Iterator[Block]:
        blocks = super().show(result, inputs, query)
        yield next(blocks)
        if _is_unasked(query):
            yield from self._other_readings(result, DATA.peek(query) or inputs["table"], query)
        yield from blocks

    def _other_readings(self, result: Analysis, table: Dataset, query: Query) -> Iterator[Block]:
        used = [*result.rows.values, *result.rows.categories]
        if text := unused_notice([each for each in table.headings() if each.name not in used]):
            yield Prose("$text", text=text)
        # New cases and a rival model were written for the present response.
        kept = {key: texts for key, texts in query.items() if key not in ("new", "versus")}
        numbers = measurements(table)
        formulas = {name: suggested_formula(table, name) for name in numbers[1:MOST_CHOICES]}
        if len(numbers) == 2:
            response, other = numbers
            label = f"Swap them: predict {other} from {response}"
            swap = self.link_with(label, kept, formula=formulas[other])
            yield Links(f"This predicts {response} from {other}.", [swap])
        elif formulas:
            links = [self.link_with(name, kept, formula=text) for name, text in formulas.items()]
            yield Links("Or explain", links)


def _is_unasked(query: Query) -> bool:
    return not "".join(query.get("formula", ())).strip()
