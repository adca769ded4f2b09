"""What the regression pages share: one analysis, given as JSON and shown as blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.answer_check import Slip
from mathcore.numerics.floats import as_float
from mathcore.regression import Analysis, Diagnostics, Fit
from mathcore.regression.analysis import Case
from mathcore.regression.effects import simple_effects
from mathcore.regression.formula import columns_of
from mathcore.regression.model import each_or_none
from mathcore.regression.slips import regression_slips
from mathcore.steps import unwrapped
from mathcore.wording import listed
from mathcore.worked import Formula, Value
from webapp.lessons.blocks import Answer, Block, Heading, Links, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.fields import Inputs, Query
from webapp.lessons.lesson import Lesson
from webapp.pages.regression import listings, plots
from webapp.render.links import Link, shaded

MOST_ROWS_IN_JSON = 10_000
_MOST_TERMS_WRITTEN = 12
_MOST_TEST_LINKS = 8
_MOST_EFFECTS = 4
_SUMS = ("ssr", "sse", "ssto", "mse", "r_squared", "adjusted_r_squared")


class RegressionPage(Lesson[Analysis]):
    section = "regression"
    checkable = {
        "coefficients": Entries("coefficient", names="terms"),
        "r_squared": "R²",
        "standard_errors": Entries("standard error", names="terms"),
        "t": Entries("t statistic", names="terms"),
        "p": Entries("p-value", names="terms"),
        "ssr": "SSR",
        "sse": "SSE",
        "ssto": "SSTO",
        "mse": "MSE",
        "adjusted_r_squared": "adjusted R²",
        "rank": "rank",
        "f": "F statistic",
        "f_p": "p-value of F",
        "residual_sd": "residual standard deviation",
        "prediction": "prediction",
    }
    tabs = (
        Link("Any table", "/regression"),
        Link("Zarthan", "/regression/zarthan"),
        Link("Move the line", "/lessons/least-squares"),
        Link("Trends", "/lessons/trend"),
    )

    def answer(self, result: Analysis) -> Mapping[str, Value]:
        fit, rows = result.fit, result.rows
        common = {
            "formula": result.model.text,
            "response": result.model.response.name,
            "predictors": columns_of(result.model.factors),
            "terms": fit.terms,
            "n": len(rows),
            "dropped": len(result.dropped),
            "dropped_rows": result.dropped[:MOST_ROWS_IN_JSON],
        }
        if not isinstance(fit, Fit):
            undefined = "coefficients standard_errors t p ssr sse ssto f f_p r_squared residual_sd"
            return common | dict.fromkeys(undefined.split()) | {"rank": fit.rank}
        size, checks = len(fit.terms), Diagnostics(fit)
        answer = common | {name: fit.in_full(name) for name in ("coefficients", *_SUMS)}
        answer |= {
            "standard_errors": each_or_none(fit.standard_errors, size),
            "t": each_or_none(fit.t, size),
            "p": list(map(unwrapped, fit.t_tests)),
            "confidence_intervals": fit.confidence_intervals(result.level),
            "variance_inflation": checks.inflation,
            "rank": size,
            "f": fit.f,
            "f_p": fit.f_p,
            "residual_sd": fit.residual_sd,
            "predictions": [_prediction(case) | _case(case) for case in result.cases],
        }
        if result.cases:
            answer |= _prediction(result.cases[0])
        if test := result.comparison:
            degrees = {"df1": test.df, "df2": test.larger.error_df}
            answer["comparison"] = degrees | {"f": test.f, "p": unwrapped(test.test)}
        if fit.n <= MOST_ROWS_IN_JSON:
            fitted, residuals = (each.entries() for each in fit.row_results)
            answer |= {"rows": rows.places, "fitted": fitted, "residuals": residuals}
            answer |= {"leverage": checks.leverage, "cooks_distance": checks.cooks_distance}
        return answer

    def slips(self, key: str, result: Analysis, inputs: Inputs) -> Iterator[Slip]:
        return regression_slips(result, key)

    def show(self, result: Analysis, inputs: Inputs, query: Query) -> Iterator[Block]:
        fit = result.fit
        if not isinstance(fit, Fit):
            undefined = Formula(r"\mathbf{b} \text{ is undefined}")
            yield Answer([undefined], Prose("$reason", reason=fit.message))
            yield Steps()
            return
        checks = Diagnostics(fit)
        yield Answer([equation(fit)], _meaning(result, fit))
        yield from plots.of_fit(result, fit)
        yield from listings.results(result, fit)
        labels = ["F test", *(f"t test of {term}" for term in fit.terms)]
        tests = zip(labels, [fit.f_test, *fit.t_tests], strict=True)
        if links := [replace(shaded(test), label=label) for label, test in tests if test]:
            yield Links("See each test shaded", links[:_MOST_TEST_LINKS])
        yield Steps()
        yield Heading("Checking the fit")
        yield from plots.of_checks(result, checks)
        if fit.model_df > 1:
            yield listings.inflation(fit, checks)
        yield from listings.each_row(result, fit, checks)


def _prediction(case: Case) -> dict[str, Value]:
    found = vars(case.prediction).copy()
    return {"prediction": found.pop("value"), **found}


def _case(case: Case) -> dict[str, Value]:
    return {"row": case.row, "values": case.values}


def signed_sum(coefficients: Sequence[float], names: Sequence[Value | None]) -> Formula:
    """A sum such as 3 − 2 × a. A coefficient whose name is None stands alone."""
    parts: list[Formula] = []
    for b, name in list(zip(coefficients, names, strict=True))[:_MOST_TERMS_WRITTEN]:
        sign, size = ("-" if b < 0 else "+", abs(b)) if parts else ("", b)
        times = "" if name is None else r" \times $name"
        parts.append(Formula(f"{sign} $size{times}", size=size, name=name))
    return Formula.join("", parts + [Formula(r"+ \cdots")] * (len(names) > len(parts)))


def equation(fit: Fit) -> Formula:
    names = [*[None] * fit.intercept, *fit.terms[fit.intercept :]]
    right = signed_sum(fit.coefficients.tolist(), names)
    return Formula("$name = $right", name=fit.design.response_name, right=right)


def slope_in_words(size: float, slot: str = "", unit: str = "unit") -> str:
    """A template for `x`, `size` and `name`. `slot` goes after the first two."""
    change = f"$size{slot} {'more' if size > 0 else 'less'}" if size else "no change in"
    return f"Each extra {unit} of $x{slot} goes with {change} $name."


def _effects(result: Analysis, fit: Fit) -> tuple[str, dict[str, Value]]:
    """What the model is about, and what its coefficients say."""
    names = columns_of(result.model.factors)
    values: dict[str, Value] = {"predictors": listed(names)}
    effects = simple_effects(result.model, result.rows, fit)
    sentences = []
    if not effects or len(effects) > _MOST_EFFECTS or len(effects) < len(fit.terms) - fit.intercept:
        sentences.append(
            "This explains $name by $predictors." if names else "This fits $name alone."
        )
    for slot, (name, size, level, baseline) in enumerate(effects[:_MOST_EFFECTS]):
        values |= {f"x{slot}": name, f"size{slot}": abs(size)}
        values |= {f"level{slot}": level, f"base{slot}": baseline}
        if not level:
            unit = "day" if name in result.rows.origins else "unit"
            sentences.append(slope_in_words(size, str(slot), unit))
            continue
        gap = f"$size{slot} {'higher' if size > 0 else 'lower'} than" if size else "the same as"
        sentences.append(f"For $x{slot} = $level{slot}, $name is {gap} for $base{slot}.")
    if effects and len(names) > 1:
        sentences.append("That is with the other predictors held fixed.")
    return " ".join(sentences), values


def _meaning(result: Analysis, fit: Fit) -> Prose:
    text, values = _effects(result, fit)
    text += " From $n rows, R² is $r2 and adjusted R² is $adjusted"
    text += "." if fit.intercept else ", both measured about 0 since there is no intercept."
    values |= {
        "n": f"{fit.n:,}",
        "r2": fit.r_squared,
        "adjusted": fit.adjusted_r_squared,
        "sd": fit.residual_sd,
        "name": fit.design.response_name,
        "percent": 100 * result.level,
    }
    if fit.residual_sd:
        text += " The residuals’ standard deviation is $sd."
    if result.cases:
        case = result.cases[0]
        spelt = [Formula("$name = $value", name=k, value=v) for k, v in case.values.items()]
        text += " For row $row" if case.row else " At $case" if spelt else " For any case"
        text += ", the predicted $name is $value."
        values |= {"row": case.row, "case": spelt, "value": as_float(case.prediction.value)}
        mean, single = case.prediction.confidence_interval, case.prediction.prediction_interval
        if mean and single:
            text += (
                " The $percent% confidence interval for the mean of such cases is $a to $b; the "
                "prediction interval for one of them is $c to $d."
            )
            values |= dict(zip("abcd", (*mean, *single), strict=True))
    return Prose(text, **values)
