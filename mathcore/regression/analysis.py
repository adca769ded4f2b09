"""A formula fitted to a table: the rows used, the fit, predictions and a rival model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, SupportsFloat

import numpy as np

from mathcore.descriptive.frequencies import case_counts
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.grammar.questions import spell_column, spell_value
from mathcore.inference.decision import LEVEL
from mathcore.numerics.arrays import Array, Data
from mathcore.reading import read_cases
from mathcore.regression.coding import Coding
from mathcore.regression.formula import Model, columns_of, read_formula
from mathcore.regression.model import Fit
from mathcore.regression.model_frame import (
    Columns,
    FrameColumns,
    ModelFrame,
    as_column,
    named_columns,
)
from mathcore.regression.normal_equations import UndeterminedError, fit_design, least_squares
from mathcore.regression.prediction import Prediction, predict_row
from mathcore.regression.significance import Comparison, compare
from mathcore.wording import named
from mathcore.worked import Calculation, Notice, answer_of, calculation, short_repr, with_working

_MOST_FILLED = 20  # rows that lack only the response, and so are predicted


@short_repr("prediction", "values", "row")
class Case(NamedTuple):
    """A predicted case. `row` is its place in the table, unless it is new."""

    row: int | None
    values: Mapping[str, Any]
    prediction: Prediction


@short_repr("fit", "cases", "comparison")
@dataclass(frozen=True, eq=False)
class Analysis:
    model: Model
    coding: Coding
    rows: ModelFrame  # those used
    dropped: Array  # the numbers of those that lack a value
    fit: Fit | UndeterminedError
    level: float
    rival: Model | None
    comparison: Comparison | None = None
    cases: Sequence[Case] = ()


@with_working
def fit_formula(formula: str, data: Any) -> Calculation[Fit | UndeterminedError]:
    """Fit `formula` to the rows of `data` that have every value; `analyse` says what both may be.

    >>> fit_formula("y ~ g", {"y": [1, 3, 6, 8], "g": ["a", "a", "b", "b"]})
    Fit(terms=['intercept', 'g[b]'], coefficients=[2, 5], r_squared=0.862069, n=4)
    """
    return (yield from analyse(data, formula)).fit


@calculation
def analyse(
    data: Any,
    formula: str,
    new: Any = "",
    versus: str = "",
    level: SupportsFloat = 0.95,
    counts: Data | None = None,
) -> Calculation[Analysis]:
    """Fit a formula, predict new cases, and test it against another model.

    Args:
        data: A pandas, Polars or Arrow frame, or a mapping from names to columns. A categorical
            column's first category is its baseline.
        formula: As in R: `log(y) ~ a * b + I(x^2) + C(year)`.
        new: Text such as "a=1, b=x", a data frame, or a mapping or a list of them.
        versus: A formula with terms added or removed.
        level: The confidence level of the intervals.
        counts: How many cases each row stands for, from 1 up.

    >>> working = analyse({"x": [1, 2, 3], "y": [2, 5, 5]}, "y ~ x", new={"x": 4})
    >>> working.answer.cases[0].prediction.value
    Fraction(7, 1)
    """
    if not isinstance(formula, str):
        raise InputError("formula", 'Give the formula as text, such as "y ~ x".')
    table = data if isinstance(data, Columns) else FrameColumns(data)
    model = read_formula(formula, table.headings)
    rival = _rival(str(versus), model, table) if versus else None
    factors = [model.response, *model.factors, *(rival.factors if rival else ())]
    whole = ModelFrame.read(table, columns_of(factors, False), columns_of(factors, True))
    yield from map(Notice, model.notices + (rival.notices if rival else ()))
    for name, origin in whole.origins.items():
        start = np.datetime_as_string(origin, unit="auto")
        yield Notice(f"{quoted(name)} is counted in days from {start}.")
    rows = yield from whole.complete()

    coding = yield from Coding.of(model, rows)
    times = None if counts is None else case_counts(counts, len(whole))[rows.places]
    design = replace(coding.design(rows), counts=times)
    yield from coding.steps()
    fit = yield from least_squares(design)
    dropped = np.delete(whole.numbers, rows.places)
    analysis = Analysis(model, coding, rows, dropped, fit, LEVEL.check(level), rival)
    if not isinstance(fit, Fit):
        return analysis
    if rival:
        other = fit_design(replace((yield from Coding.of(rival, rows)).design(rows), counts=times))
        if other.error_df == fit.error_df:
            raise InputError("versus", "These two models fit alike. Add or remove a predictor.")
        smaller, larger = sorted([fit, other], key=lambda each: len(each.terms))
        analysis = replace(analysis, comparison=(yield from compare(smaller, larger)))
    return replace(analysis, cases=(yield from _predictions(analysis, fit, new, whole)))


def _rival(text: str, model: Model, table: Columns) -> Model:
    left, _, right = text.rpartition("~")
    if left.strip() in ("", "."):
        response = model.text.replace("=", "~", "~" not in model.text).rpartition("~")[0]
        text = f"{response.strip()} ~ {right.strip()}"
    rival = read_formula(text, table.headings, "versus")
    if rival.response != model.response:
        cause = f"Both models must explain the same response, {quoted(model.response.name)}"
        raise InputError("versus", f"{cause}. Change what is before the ~.")
    if not (model.holds(rival) or rival.holds(model)):
        cause = "The models are not nested: each has a term that the other lacks"
        raise InputError("versus", f"{cause}. Only add terms, or only remove them.")
    return rival


def _predictions(
    analysis: Analysis, fit: Fit, new: Any, whole: ModelFrame
) -> Calculation[list[Case]]:
    """The first prediction is worked out in steps, and the others in the same way without."""
    used, names = analysis.rows, columns_of(analysis.model.factors)
    given = (yield from _typed(new, names, used)) if isinstance(new, str) else _given(new, names)
    typed = [used.new_case(cells, number) for number, cells in enumerate(given, 1)]
    unanswered = [
        used.new_case({name: whole.cell(name, place) for name in names}, whole.numbers[place])
        for place in _unanswered(analysis.model, whole, used)
    ]
    found: list[Case] = []
    for number, row in enumerate(typed + unanswered):
        place = None if number < len(typed) else int(row.numbers[0])
        try:
            working = predict_row(fit, analysis.coding.rows(row)[0].tolist(), analysis.level)
        except InputError:
            if place is None:
                raise
            continue  # such as the logarithm of 0; the row is already reported as left out
        prediction = answer_of(working) if found else (yield from working)
        found.append(Case(place, {name: row.cell(name, 0) for name in names}, prediction))
    if typed and (outside := [x for x in typed[0].values if _is_outside(x, typed, used)]):
        yield Notice(
            f"A new case lies outside the data’s range of {named(outside)}. Its prediction holds "
            "only if the pattern goes on."
        )
    return found


def _typed(
    text: str, names: Sequence[str], used: ModelFrame
) -> Calculation[Sequence[Mapping[str, Any]]]:
    units = {name: unit for name, unit in used.units.items() if name not in used.categories}
    try:
        cases = read_cases(text, names, units)
    except AmbiguityError:
        raise
    except InputError as error:
        cells = (spell_value(str(used.cell(name, 0)).removesuffix(".0")) for name in names)
        example = ", ".join(map("{}={}".format, map(spell_column, names), cells))
        raise InputError("new", f"{error.message} Write something like {example}.") from None
    yield from map(Notice, cases.notices)
    return cases.rows


def _given(new: Any, names: Sequence[str]) -> list[Mapping[str, Any]]:
    cases: list[Mapping[str, Any]] = []
    for part in map(named_columns, new if isinstance(new, Sequence) else [new] * (new is not None)):
        columns = [np.atleast_1d(as_column(part[name])) for name in names if name in part]
        if len(columns) < len(names) or len(set(map(len, columns))) > 1:
            raise InputError("new", f"Give each case one value for {named(names)}.")
        cases += [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
    return cases


def _unanswered(model: Model, whole: ModelFrame, used: ModelFrame) -> Array:
    """The places of the first rows that lack the response but have all that a prediction needs."""
    known = {name: values == values for name, values in whole.values.items()}
    for name, cells in whole.categories.items():
        levels = set(used.categories[name].labels)
        known[name] = cells.by_row(map(levels.__contains__, cells.labels), False)
    answered = np.all([known[name] for name in columns_of([model.response])], axis=0)
    wanted = np.all([~answered, *(known[name] for name in columns_of(model.factors))], axis=0)
    return np.flatnonzero(wanted)[:_MOST_FILLED]


def _is_outside(name: str, cases: Sequence[ModelFrame], used: ModelFrame) -> bool:
    seen = used.amounts(name).astype(float)
    new = np.concatenate([case.amounts(name) for case in cases]).astype(float)
    return bool(new.min() < seen.min() or new.max() > seen.max())
