"""What the regression pages share: one analysis, given as JSON and shown as blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.algebra.sums import signed_sum
from mathcore.answer_check import Alternative
from mathcore.formatting.text import plain_text
from mathcore.numerics.floats import as_float
from mathcore.regression import Analysis, Diagnostics, Fit
from mathcore.regression.analysis import Case
from mathcore.regression.effects import simple_effects
from mathcore.regression.formula import columns_of
from mathcore.regression.slips import correlation_of, regression_slips, sums_of_products
from mathcore.steps import unwrapped
from mathcore.wording import listed
from mathcore.worked import Formula, Value
from webapp.lessons.blocks import Answer, Block, Heading, Links, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries, Interval
from webapp.lessons.fields import Inputs, Query
from webapp.lessons.lesson import Lesson, attributes
from webapp.lessons.onward import correlating, describing, go_on
from webapp.pages.regression import plots, result_tables
from webapp.render.links import Link, shaded

MOST_ROWS_IN_JSON = 10_000
_MOST_TEST_LINKS = 8
_MOST_EFFECTS = 4
_SUMS = ("ssr", "sse", "ssto", "mse", "r_squared", "adjusted_r_squared")


def _coefficient_symbols(terms: Sequence[str]) -> list[list[str]]:
    """Books write a + bx and mx + b, and calculators ax + b."""
    first = int(terms[0] != "intercept")
    symbols = [[f"b{n}", f"β{n}", f"beta{n}"] for n in range(first, first + len(terms))]
    is_line = len(terms) + first == 2
    if not first:
        symbols[0] += ["constant", "y-intercept", "c", "α", "a", *"b" * is_line]
    if is_line:
        symbols[-1] += ["slope", "gradient", "m", "β", "a", "b"]
    return symbols


class RegressionPage(Lesson[Analysis]):
    section = "regression"
    checkable = {
        "coefficients": Entries("coefficient", names="terms", entry_symbols=_coefficient_symbols),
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
        "confidence_interval": Interval("confidence interval for the mean", is_fitted=True),
        "prediction_interval": Interval("prediction interval", is_fitted=True),
        "confidence_intervals": Interval(
            "confidence interval", names="terms", listed=True, is_fitted=True
        ),
        "fitted": Entries("fitted value", listed=False),
        "residuals": Entries("residual", listed=False),
    }
    tabs = (
        Link("Any table", "/regression"),
        Link("Zarthan", "/regression/zarthan"),
        Link("Move the line", "/lessons/least-squares"),
        Link("Trends", "/lessons/trend"),
    )

    def answer(self, result: Analysis) -> Mapping[str, Value]:
        fit, rows, cases = result.fit, result.rows, result.cases
        common = {
            "formula": result.model.text,
            "response": result.model.response.name,
            "predictors": columns_of(result.model.factors),
            "terms": fit.terms,
            "n": fit.n,
            "dropped": len(result.dropped),
            "dropped_rows": result.dropped[:MOST_ROWS_IN_JSON],
        }
        if not isinstance(fit, Fit):
            undefined = "coefficients standard_errors t p ssr sse ssto f f_p r_squared residual_sd"
            return common | dict.fromkeys(undefined.split()) | {"rank": fit.rank}
        checks = Diagnostics(fit)
        _, _, errors, t, tests = zip(*fit.coefficient_table, strict=True)
        answer = common | {name: fit.in_full(name) for name in ("coefficients", *_SUMS)}
        answer |= {
            "standard_errors": errors,
            "t": t,
            "p": list(map(unwrapped, tests)),
            "confidence_intervals": fit.confidence_intervals(result.level),
            "variance_inflation": checks.inflation,
            "rank": len(fit.terms),
            **attributes(fit, "f", "f_p", "residual_sd"),
            "predictions": [_prediction(x) | {"row": x.row, "values": x.values} for x in cases],
        }
        if cases:
            answer |= _prediction(cases[0])
        if test := result.comparison:
            degrees = {"df1": test.df, "df2": test.larger.error_df}
            answer["comparison"] = degrees | {"f": test.f, "p": unwrapped(test.test)}
        if len(rows) <= MOST_ROWS_IN_JSON:
            fitted, residuals = (each.entries() for each in fit.row_results)
            answer |= {"rows": rows.numbers, "fitted": fitted, "residuals": residuals}
            answer |= attributes(checks, "leverage", "cooks_distance")
        return answer

    def more_checkable(
        self, result: Analysis, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        if not (isinstance(fit := result.fit, Fit) and inputs["mine"]):
            return {}
        more: dict[str, tuple[Checkable, Value]] = {
            key: (Checkable(key, in_menu=False), total)
            for key, total in sums_of_products(fit).items()
        }
        if result.cases:
            _, values, found = result.cases[0]
            case = ",".join(plain_text(each, 15) for each in values.values())
            names = "y", "ŷ", "yhat", result.model.response.name
            symbols = [*names, *(f"{name}({case})" for name in names)]
            more["prediction"] = Checkable("prediction", symbols=symbols), found.value
        return more | {"r": (Checkable("correlation", in_menu=False), correlation_of(fit))}

    def slips(self, key: str, result: Analysis, inputs: Inputs) -> Iterator[Alternative]:
        return regression_slips(result, key)

    def show(self, result: Analysis, inputs: Inputs, query: Query) -> Iterator[Block]:
        fit = result.fit
        if not isinstance(fit, Fit):
            undefined = Formula(r"\mathbf{b} \text{ is undefined}")
            yield Answer([undefined], Prose("$reason", reason=fit.message))
            yield Steps()
            return
        checks = Diagnostics(fit)
        terms = [*[None] * fit.intercept, *fit.terms[fit.intercept :]]
        line = equation(fit.design.response_name, fit.coefficients.tolist(), terms)
        yield Answer([line], _meaning(result, fit))
        yield from plots.fit_charts(result, fit)
        yield from result_tables.results(result, fit)
        labels = ["F test", *(f"t test of {term}" for term in fit.terms)]
        tests = zip(labels, [fit.f_test, *fit.t_tests], strict=True)
        if links := [replace(shaded(test), label=label) for label, test in tests if test]:
            yield Links("See each test shaded", links[:_MOST_TEST_LINKS])
        numbers = [name for name in result.rows.values if name not in result.rows.origins]
        groups = [*result.rows.categories][:1] if len(numbers) == 1 else []
        yield from go_on(inputs, correlating(numbers), describing(numbers[:1], *groups))
        yield Steps()
        yield Heading("Checking the fit")
        yield from plots.diagnostic_charts(result, checks)
        if fit.model_df > 1:
            yield result_tables.inflation(fit, checks)
        yield from result_tables.each_row(result, fit, checks)


def _prediction(case: Case) -> dict[str, Value]:
    found = vars(case.prediction).copy()
    return {"prediction": found.pop("value"), **found}


def equation(name: Value, coefficients: Iterable[float], terms: Iterable[Value]) -> Formula:
    """Such as y = 3 − 2 × a. A coefficient whose term is None stands alone."""
    right = signed_sum(coefficients, terms, times=r"\times", tidy=False, most=12)
    return Formula("$name = $right", name=name, right=right)


def slope_in_words(size: float, slot: str = "", unit: str = "unit") -> str:
    """A template for `x`, `size` and `name`. `slot` goes after the first two."""
    change = f"$size{slot} {'more' if size > 0 else 'less'}" if size else "no change in"
    return f"Each extra {unit} of $x{slot} goes with {change} $name."


def _effects(result: Analysis, fit: Fit) -> tuple[str, dict[str, Value]]:
    """What the model is about, and what its coefficients say."""
    names = columns_of(result.model.factors)
    values: dict[str, Value] = {"predictors": listed(names)}
    effects = list(simple_effects(result.coding, fit))
    sentences = []
    if not effects or len(effects) > _MOST_EFFECTS or len(effects) < fit.model_df:
        about = "explains $name by $predictors" if names else "fits $name alone"
        sentences.append(f"This {about}.")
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
    text += " From $n rows" if fit.design.counts is None else " From $n cases"
    text += ", R² is $r2 and adjusted R² is $adjusted"
    text += "." if fit.intercept else ", both measured about 0 since there is no intercept."
    values |= {"name": fit.design.response_name, "n": f"{fit.n:,}", "percent": 100 * result.level}
    values |= {"r2": fit.r_squared, "adjusted": fit.adjusted_r_squared, "sd": fit.residual_sd}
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
