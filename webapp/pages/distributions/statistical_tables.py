"""Printed-style statistical tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Self

from mathcore.distributions import Distribution, families
from mathcore.errors import InputError
from mathcore.events.interval_probability import quantile
from mathcore.events.lookup import ENTRIES, Lookup, Sheet, tabulate
from mathcore.formatting.numbers import Fixed, exact_text, input_text
from mathcore.params import PROBABILITY, Domain, Param
from mathcore.worked import Calculation, Table, Value
from webapp.charts.density import Shade, density_chart
from webapp.charts.layout import tick_values
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, NumbersField, Query
from webapp.lessons.lesson import Example
from webapp.lessons.menu import Choice, Menu

_LABELS = {key: entry.label for key, entry in ENTRIES.items()}
_ENTRY = ChoiceField("entries", "Entries", _LABELS, reshapes=True, default="upper")
_ARGUMENTS = {
    "probs": NumbersField("probs", "Areas", PROBABILITY, default="0.1, 0.05, 0.025, 0.01, 0.005"),
    "at": NumbersField("at", "Values of x", optional=True, hint="If empty, the usual ones."),
}
_DECIMALS = NumberField("decimals", "Decimal places", Domain(0, 15, whole=True), default="4")
# The tables that books print, each with its name and an example.
_PRINTED = {
    "t": ("t table", Example("Student’s t", {"df": "1:20, 25, 30, 40, 60, 120"})),
    "normal": ("z table", Example("The z table", {"entries": "cdf", "at": "0:3.49:0.01"})),
    "f": (
        "F table",
        Example(
            "F at 5% and 1%", {"df1": "1:6", "df2": "1:20", "probs": "0.05, 0.01", "decimals": "2"}
        ),
    ),
    "chi-square": (
        "Chi-square table",
        Example("Chi-square", {"df": "1:30", "probs": "0.975, 0.95, 0.05, 0.025, 0.01"}),
    ),
    "binomial": (
        "Binomial table",
        Example(
            "Binomial, n = 10", {"n": "10", "p": "0.1:0.5:0.1", "entries": "cdf", "at": "0:10"}
        ),
    ),
    "poisson": ("Poisson table", Example("Means from 1 to 5", {"lam": "1:5", "entries": "cdf"})),
}


class StatisticalTables(Menu):
    slug = "statistical-tables"
    title = "Statistical tables"
    summary = "The tables from the back of the book, for any family and any values."
    intro = (
        "Make the table that you need for a handout or an exam: critical values or cumulative "
        "probabilities, over your own lists of parameters. A list can be a range, such as 1:30 or "
        "0:3:0.01, and a table holds up to 5,000 cells. Download it as CSV, or as LaTeX to print."
    )
    topic = Topic.FITTING
    position = 60
    synonyms = "critical values, lookup table, distribution table"
    field = ChoiceField("family", "Family", default="t", shared=["decimals"])


class FamilyTable(Choice[Lookup]):
    menu = StatisticalTables

    def __init__(self, family: type[Distribution]) -> None:
        self.family, self.value, self.label = family, family.slug, family.title
        self.title = f"{family.title} table"
        if family.slug in _PRINTED:
            self.title, example = _PRINTED[family.slug]
            self.examples, self.position = [example], list(_PRINTED).index(family.slug)
        self.summary = f"{family.title} distribution: quantiles and probabilities."
        self.synonyms = f"{family.slug} critical value, {family.slug} table"
        super().__init__()

    @classmethod
    def instances(cls) -> Iterable[Self]:
        return map(cls, families())

    def form(self, query: Query) -> Sequence[Group]:
        fields = [*map(_list_field, self.family.params), *map(ChoiceField.of, self.family.options)]
        entry = ENTRIES.get(_ENTRY.text(query), ENTRIES[_ENTRY.default])
        table = Group("Table", [_ENTRY, _ARGUMENTS[entry.argument], _DECIMALS])
        return Group("Distributions", fields), table

    def solve(self, inputs: Inputs) -> Calculation[Lookup]:
        family, entry = self.family, ENTRIES[inputs["entries"]]
        parameters = {param.name: inputs[param.name] for param in family.params}
        options = {option.name: inputs[option.name] for option in family.options}
        middle = {name: values[len(values) // 2] for name, values in parameters.items()}
        given = inputs[entry.argument] or _usual_values(family(**middle, **options))
        return tabulate(family, parameters, options, entry, given)

    def answer(self, result: Lookup) -> Mapping[str, Value]:
        def axes(sheet: Sheet) -> dict[str, Value]:
            return {"rows": vars(sheet.rows), "columns": sheet.columns and vars(sheet.columns)}

        return {"tables": [vars(sheet) | axes(sheet) for sheet in result.sheets]}

    def show(self, result: Lookup, inputs: Inputs, query: Query) -> Iterator[Block]:
        first, entry = result.first, ENTRIES[inputs["entries"]]
        text = "$entries, for the $family distribution. This is the first cell."
        yield Answer([result.reading], Prose(text, entries=entry.label, family=first.title))
        for number, sheet in enumerate(result.sheets, 1):
            fixed = ", ".join(f"{_name(name)} = {exact_text(x)}" for name, x in sheet.fixed.items())
            title = f"{first.title}: {entry.label.lower()}" + f" ({fixed})" * bool(fixed)
            places = 0 if first.discrete and entry.argument == "probs" else inputs["decimals"]
            yield Listing(f"table-{number}", title, _table(sheet, places))
        yield density_chart(first, [Shade(result.region, "The first cell")])
        yield Steps()


def _list_field(param: Param) -> NumbersField:
    default = input_text(param.default or 0)
    return NumbersField(param.name, param.label, param.domain, default=default)


def _usual_values(member: Distribution) -> list[Fraction]:
    """Round values over nearly all of the distribution."""
    low, high = (quantile(member, Fraction(n, 1000)) for n in (1, 999))
    if not 0 <= high - low < 1e300:
        raise InputError("at", "This distribution is too wide to pick values for. List them.")
    return list(map(Fraction, tick_values(low, high, 30, member.discrete) if low < high else [low]))


def _name(axis: str) -> str:
    return {"probs": "area", "at": "x"}.get(axis, axis)


def _table(sheet: Sheet, places: int) -> Table:
    columns: Sequence[Value] = ["Entry"]
    if sheet.columns:
        joint = "x +" if sheet.columns.name == "+" else f"{_name(sheet.columns.name)} ="
        columns = [f"{joint} {exact_text(x)}" for x in sheet.columns.values]
    rows = [
        [label, *(Fixed.of(cell, places) for cell in cells), *[""] * (len(columns) - len(cells))]
        for label, cells in zip(sheet.rows.values, sheet.cells, strict=True)
    ]
    return Table([_name(sheet.rows.name), *columns], rows)
