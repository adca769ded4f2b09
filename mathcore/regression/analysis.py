"""A formula fitted to a table: the rows used, the fit, predictions and a rival model."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple, SupportsFloat

import numpy as np

from mathcore.columns.rows import missing_rows_notice
from mathcore.errors import InputError, quoted
from mathcore.inference.decision import LEVEL
from mathcore.linalg.entries import Array
from mathcore.regression import cases
from mathcore.regression.coding import Coding
from mathcore.regression.formula import Model, columns_of, read_formula
from mathcore.regression.frames import Frame, Rows
from mathcore.regression.inference import Comparison, compare
from mathcore.regression.model import Fit
from mathcore.regression.normal_equations import UndeterminedError, fitted, least_squares
from mathcore.regression.prediction import Prediction, predict
from mathcore.wording import named
from mathcore.worked import Calculation, Notice, Value, answer_of

_MOST_FILLED = 20  # rows that lack only the response, and so are predicted


class Case(NamedTuple):
    """A predicted case. `row` is its place in the table, unless it was typed."""

    row: int | None
    values: Mapping[str, Value]
    prediction: Prediction


@dataclass(frozen=True, eq=False)
class Analysis:
    model: Model
    rows: Rows  # those used
    dropped: Array  # the places of those that lack a value
    fit: Fit | UndeterminedError
    level: float
    cases: Sequence[Case] = ()
    rival: Model | None = None
    comparison: Comparison | None = None


def analyse(
    frame: Frame,
    formula: str,
    new: str | Sequence[Mapping[str, Fraction]] = "",
    versus: str = "",
    level: SupportsFloat = 0.95,
) -> Calculation[Analysis]:
    """Fit `formula`, predict the `new` cases, and test it against the nested model `versus`."""
    model = read_formula(formula, frame)
    rival = _rival(versus, model, frame) if versus else None
    whole = _read(frame, [model, rival] if rival else [model])
    yield from map(Notice, model.notices + (rival.notices if rival else ()))
    for name, origin in whole.origins.items():
        yield Notice(f"{quoted(name)} is counted in days from {origin}.")
    gaps = whole.gaps()
    lacking = _any_of(list(gaps.values()), len(whole))
    rows = whole.take(~lacking) if gaps else whole
    if not len(rows):
        cause = f"No row has a value in all of {named(list(gaps))}"
        raise InputError("formula", f"{cause}. Leave out the column with the most gaps.")
    if gaps:
        yield missing_rows_notice(whole.places[lacking], len(whole), [*gaps])

    coding = Coding.of(model, rows)
    design = coding.design(rows)
    yield from coding.notices()
    yield from coding.steps()
    fit = yield from least_squares(design)
    analysis = Analysis(model, rows, whole.places[lacking], fit, LEVEL.check(level), rival=rival)
    if not isinstance(fit, Fit):
        return analysis
    if rival:
        rival_coding = Coding.of(rival, rows)
        yield from rival_coding.notices()
        other = fitted(rival_coding.design(rows))
        if isinstance(other, InputError):
            raise other
        if other.error_df == fit.error_df:
            raise InputError("versus", "These two models fit alike. Add or remove a predictor.")
        smaller, larger = sorted([fit, other], key=lambda each: len(each.terms))
        analysis = replace(analysis, comparison=(yield from compare(smaller, larger)))
    found = yield from _predictions(coding, fit, rows, new, _unanswered(coding, whole, gaps), level)
    return replace(analysis, cases=found)


def _rival(text: str, model: Model, frame: Frame) -> Model:
    left, _, right = text.rpartition("~")
    if left.strip() in ("", "."):
        response = model.text.replace("=", "~", "~" not in model.text).rpartition("~")[0]
        text = f"{response.strip()} ~ {right.strip()}"
    rival = read_formula(text, frame, "versus")
    if rival.response != model.response:
        cause = f"Both models must explain the same response, {quoted(model.response.name)}"
        raise InputError("versus", f"{cause}. Change what is before the ~.")
    if not (model.holds(rival) or rival.holds(model)):
        cause = "The models are not nested: each has a term that the other lacks"
        raise InputError("versus", f"{cause}. Only add terms, or only remove them.")
    return rival


def _read(frame: Frame, models: Sequence[Model]) -> Rows:
    factors = [factor for model in models for factor in (model.response, *model.factors)]
    numeric = columns_of(factor for factor in factors if not factor.categorical)
    return Rows.read(frame, numeric, columns_of(each for each in factors if each.categorical))


def _any_of(masks: Sequence[Array], count: int) -> Array:
    return reduce(np.logical_or, masks, np.zeros(count, bool))


def _unanswered(coding: Coding, whole: Rows, gaps: Mapping[str, Array]) -> Rows:
    """The first rows that lack the response but have all that a prediction needs."""
    model = coding.model
    wanted, barred = (
        _any_of([gaps[name] for name in columns_of(factors) if name in gaps], len(whole))
        for factors in ([model.response], model.factors)
    )
    picked = np.flatnonzero(wanted & ~barred)
    for factor, levels in coding.levels.items():
        codes, labels = whole.categories[factor.name]
        picked = picked[np.isin(codes[picked], list(map(labels.index, levels)))]
    return whole.take(picked[:_MOST_FILLED])


def _predictions(
    coding: Coding,
    fit: Fit,
    used: Rows,
    new: str | Sequence[Mapping[str, Fraction]],
    unanswered: Rows,
    level: SupportsFloat,
) -> Calculation[list[Case]]:
    """The first prediction is worked out in steps, and the others in the same way without."""
    names = columns_of(coding.model.factors)
    if isinstance(new, str):
        typed = cases.typed_cases(new, names, used)
        yield from map(Notice, typed.notices)
    sources: list[tuple[int | None, Rows]] = [
        (None, cases.read_cases([case], used))
        for case in (typed.rows if isinstance(new, str) else new)
    ]
    sources += [(int(row), unanswered.take([k])) for k, row in enumerate(unanswered.places)]
    found: list[Case] = []
    for number, (place, row) in enumerate(sources, 1):
        numbered = row if place else replace(row, places=np.array([number]))
        try:
            columns = coding.predictors(numbered, cases.FIELD)
        except InputError:
            if place is None:
                raise
            continue  # such as the logarithm of 0; the row is already reported as left out
        working = predict(fit, [each.best[0] for each in columns[fit.intercept :]], level)
        prediction = answer_of(working) if found else (yield from working)
        found.append(Case(place, {name: row.cell(name, 0) for name in names}, prediction))
    yield from _extrapolations(used, [row for place, row in sources if place is None])
    return found


def _extrapolations(used: Rows, new: Sequence[Rows]) -> Iterator[Notice]:
    outside = []
    for name in new[0].numbers if new else ():
        low, high = used.numbers[name].min(), used.numbers[name].max()
        if any(not float(low) <= float(row.numbers[name][0]) <= float(high) for row in new):
            outside.append(name)
    if outside:
        yield Notice(
            f"A new case lies outside the data’s range of {named(outside)}. Its prediction holds "
            "only if the pattern goes on."
        )
