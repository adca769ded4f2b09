"""A family's formulas, in symbols or with the reader's numbers, and regions as inequalities."""

from fractions import Fraction

from mathcore.distributions import Distribution
from mathcore.distributions.shapes.transformed_normal import TransformedNormal
from mathcore.events.interval_probability import Function, Term, integer_ends, within_support
from mathcore.events.regions import END, START, Cut, Interval, Region
from mathcore.numerics.floats import as_float
from mathcore.worked import Formula, Value

_NAMES = {"pdf": "f($x)", "cdf": "F($x)", "sf": "P(X > $x)"}
# Books disagree on what a bare number in these places means.
_SPELT_OUT = {"sigma": r"{\sigma}", "rate": r"\text{rate}", "scale": r"\text{scale}"}
_TYPED_DIGITS = 12


def symbolic_formula(distribution: Distribution, template: str) -> Formula:
    symbols = {param.name: Formula(param.symbol) for param in distribution.params}
    # Dots keep numbers apart; between symbols they are clutter.
    latex = template.replace(r"\cdot ", r"\, ")
    return Formula(latex, **{"x": Formula("x"), "q": Formula("q"), **symbols})


def numeric_formula(distribution: Distribution, template: str, **values: Value) -> Formula:
    return Formula(template, **_parameters(distribution), **values)


def distribution_formula(distribution: Distribution) -> Formula:
    """Such as Gamma(3, rate = 0.5)."""
    values = {
        name: Formula(f"{_SPELT_OUT[name]} = $x", x=value) if name in _SPELT_OUT else value
        for name, value in _parameters(distribution).items()
    }
    return Formula(distribution.formulas.notation, **values)


def _parameters(distribution: Distribution) -> dict[str, Value]:
    """A short decimal is kept exact, or 1 − 0.9999999 would be shown as 1 − 1.00000."""
    return {
        name: Fraction(repr(x)) if float(f"{x:.{_TYPED_DIGITS}g}") == x and abs(x) < 1e15 else x
        for name, x in distribution.parameters.items()
    }


def function_at(distribution: Distribution, function: Function, x: Value) -> Formula:
    is_probability = distribution.discrete and function == "pdf"
    return Formula("P(X = $x)" if is_probability else _NAMES[function], x=x)


def definition(distribution: Distribution, function: Function) -> Formula:
    """Such as F(x) = 1 - e^(-λx)."""
    right = symbolic_formula(distribution, getattr(distribution.formulas, function))
    return Formula(
        "$left = $right", left=function_at(distribution, function, Formula("x")), right=right
    )


def substitution(distribution: Distribution, term: Term) -> Formula:
    """Such as F(2) = 1 - e^(-3·2) = 0.9975."""
    left = function_at(distribution, term.function, term.x)
    middle = numeric_formula(distribution, getattr(distribution.formulas, term.function), x=term.x)
    if term.function == "pdf" or not isinstance(distribution, TransformedNormal):
        return Formula.chain(left, middle, term.value)
    z = distribution.z_score(as_float(term.x))
    in_table = Formula(r"\Phi($z)" if term.function == "cdf" else r"1 - \Phi($z)", z=z)
    return Formula.chain(left, middle, in_table, term.value)


def region_formula(distribution: Distribution, region: Region, name: str = "X") -> Formula:
    intervals = within_support(distribution, region).intervals
    parts = [inequality(distribution, part, name) for part in intervals]
    return Formula.join(r"\text{ or }", parts or ["impossible"])


def inequality(distribution: Distribution, interval: Interval, name: str = "X") -> Formula:
    """An interval within the support. For a discrete X, its ends are its first and last value."""
    if distribution.discrete and interval != (START, END):
        (low, high), (first, last) = interval, integer_ends(distribution, interval)
        interval = Interval(
            low if low == START and first != last else Cut(first, False),
            high if high == END and first != last else Cut(last, True),
        )
    return interval_formula(interval, name)


def interval_formula(interval: Interval, x: str, /, **values: Value) -> Formula:
    """Such as 2 < x ≤ 5, where `x` is a LaTeX template and `values` fill it."""
    low, high = interval
    lower, upper = "<" if low.above else r"\le", r"\le" if high.above else "<"
    if interval == (START, END):
        latex = rf"{x} \text{{ is anything}}"
    elif low.at == high.at:
        latex = f"{x} = $low"
    elif low == START:
        latex = f"{x} {upper} $high"
    elif high == END:
        latex = f"{x} > $low" if low.above else rf"{x} \ge $low"
    else:
        latex = f"$low {lower} {x} {upper} $high"
    return Formula(latex, low=low.at, high=high.at, **values)
