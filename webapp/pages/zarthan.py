"""The Zarthan Company: multiple regression, one matrix at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore import InputError, regression
from mathcore.floats import as_float
from mathcore.params import Domain
from mathcore.inference.decision import LEVEL
from mathcore.worked import Formula, Table, Value, Working
from webapp.blocks import Answer, Block, Links, Prose, Steps
from webapp.charts import Chart, Colour, Line, Points
from webapp.data import read_rows
from webapp.fields import GridField, Group, Inputs, NumberField, Query
from webapp.lesson import Example, Lesson
from webapp.links import shaded, unlinked

_HEADINGS = {"sales": "Sales", "population": "Population", "income": "Income"}
_PREDICTORS = ("population", "income")
_DATA = {name: [row[name] for row in read_rows("zarthan")] for name in _HEADINGS}
_SIZES = Domain(-1e50, 1e50)


@dataclass(frozen=True)
class Result:
    fit: regression.Fit
    prediction: regression.Prediction


class Zarthan(Lesson[Result | InputError]):
    section = "regression"
    slug = "zarthan"
    title = "Zarthan: regression by matrices"
    summary = "Skin-cream sales in 15 districts, fitted one matrix at a time."
    intro = (
        "The Zarthan Company sells a skin cream in 15 districts. How do sales depend on a "
        "district’s target population and its discretionary income per head? Every matrix of the "
        "calculation is below; change any number and they all follow. The data are from Neter, "
        "Wasserman and Kutner, Applied Linear Statistical Models, 3rd edition."
    )
    examples = (
        Example("The textbook’s data", {"new_population": "220", "new_income": "2500"}),
        Example("With an outlier", {"sales": ",".join(["262", *_DATA["sales"][1:]])}),
        Example("Six districts", {name: ",".join(cells[:6]) for name, cells in _DATA.items()}),
    )
    groups = (
        Group(
            "Predict a new district",
            [
                NumberField("new_population", "Population", _SIZES, default="220"),
                NumberField("new_income", "Income", _SIZES, default="2500"),
                NumberField.of(LEVEL),
            ],
            side_by_side=True,
        ),
        Group(
            "The districts",
            [
                GridField(
                    "districts",
                    "The districts",
                    _HEADINGS,
                    _DATA,
                    domain=_SIZES,
                    hint="Fill in the last row to add a district; clear a row to remove it. "
                    "Changes become part of this page’s link.",
                )
            ],
        ),
    )

    def solve(self, inputs: Inputs) -> Working[Result | InputError]:
        data = inputs["districts"]
        rows = zip(*(data[name] for name in _PREDICTORS), strict=True)
        fit = yield from regression.least_squares(rows, data["sales"], _PREDICTORS)
        if isinstance(fit, InputError):
            return fit
        case = [inputs[f"new_{name}"] for name in _PREDICTORS]
        return Result(fit, (yield from regression.predict(fit, case, inputs["level"])))

    def answer(self, result: Result | InputError) -> Mapping[str, Value]:
        if isinstance(result, InputError):
            return {"coefficients": None}
        fit, prediction = result.fit, result.prediction
        names = "terms coefficients standard_errors t n ssr sse ssto mse f r_squared residual_sd"
        return {name: getattr(fit, name) for name in [*names.split(), "fitted", "residuals"]} | {
            "p": list(map(unlinked, fit.t_tests)),
            "f_p": unlinked(fit.f_test),
            "prediction": prediction.value,
            "confidence_interval": prediction.confidence_interval,
            "prediction_interval": prediction.prediction_interval,
        }

    def show(self, result: Result | InputError, inputs: Inputs, query: Query) -> Iterator[Block]:
        if isinstance(result, InputError):
            undefined = Formula(r"\mathbf{b} \text{ is undefined}")
            yield Answer([undefined], Prose("$reason", reason=result.message))
            yield Steps()
            return
        fit = result.fit
        yield _headline(result, inputs)
        yield from _charts(fit, inputs["districts"]["sales"])
        labels = ["F test", *(f"t test of {term}" for term in fit.terms)]
        tests = zip(labels, [fit.f_test, *fit.t_tests], strict=True)
        if links := [replace(shaded(test), label=label) for label, test in tests if test]:
            yield Links("See each test shaded", links)
        yield Steps()


def _headline(result: Result, inputs: Inputs) -> Answer:
    fit, prediction = result.fit, result.prediction
    terms = [
        Formula(rf"{'-' if b < 0 else '+'} $size \times $name", size=abs(b), name=name)
        for name, b in zip(fit.terms[1:], fit.coefficients[1:], strict=True)
    ]
    right = Formula.join("", [fit.coefficients[0], *terms])
    text = (
        "R² is $r2. A district with population $new_population and income $new_income is "
        "predicted to sell $value."
    )
    values = {**inputs, "r2": fit.r_squared, "value": prediction.value}
    if prediction.confidence_interval and prediction.prediction_interval:
        text += (
            " The $percent% confidence interval for the mean of such districts is $a to $b; the "
            "prediction interval for one of them is $c to $d."
        )
        ends = (*prediction.confidence_interval, *prediction.prediction_interval)
        values |= dict(zip("abcd", ends, strict=True), percent=100 * inputs["level"])
    return Answer([Formula(r"\text{sales} = $right", right=right)], Prose(text, **values))


def _charts(fit: regression.Fit, sales: Sequence[Fraction]) -> Iterator[Chart]:
    data = Table(
        ["District", "Sales", "Fitted", "Residual"],
        list(zip(range(1, fit.n + 1), sales, fit.fitted, fit.residuals, strict=True)),
    )
    fitted, residuals = list(map(as_float, fit.fitted)), list(map(as_float, fit.residuals))
    ends = [min(fitted), max(fitted)]
    yield Chart(
        name="fit",
        title="Sales against fitted sales",
        description="One point for each district. The nearer the diagonal, the better the fit.",
        data=data,
        x_label="Fitted sales",
        y_label="Sales",
        marks=[
            Line(ends, ends, colour=Colour.ORANGE, label="Perfect fit", width=1.5),
            Points(fitted, list(map(float, sales)), label="District"),
        ],
    )
    yield Chart(
        name="residuals",
        title="Residuals against fitted sales",
        description="If the model suits the data, the points scatter about 0 with no pattern.",
        data=data,
        x_label="Fitted sales",
        y_label="Residual",
        marks=[
            Line(ends, [0, 0], colour=Colour.ORANGE, label="Perfect fit", width=1.5),
            Points(fitted, residuals, label="District"),
        ],
    )


LESSONS = [Zarthan()]
