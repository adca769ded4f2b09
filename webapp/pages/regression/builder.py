"""Lists that spell a formula, for readers who would rather pick columns than type."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations

from mathcore import InputError
from mathcore.regression.formula import read_formula, spell_name
from webapp.datasets.dataset import Dataset
from webapp.lessons.fields import Builder, ChoiceField, Group

_MOST_COLUMNS = 40
_MOST_SUGGESTED = 8
_FEW_CATEGORIES = 12
_USES = {
    "number": {
        "{0}": "as it is",
        "{0} + I({0}^2)": "with its square",
        "{0} + I({0}^2) + I({0}^3)": "up to its cube",
        "log({0})": "its logarithm",
        "C({0})": "as categories",
    },
    "text": {"{0}": "as categories"},
    "date": {"{0}": "in days"},
}


def measurements(table: Dataset) -> list[str]:
    """The columns that could be the response, with one named y first."""
    empty = {each.name for each in table.columns if each.missing >= table.reading.rows}
    found = [c.name for c in table.headings() if c.kind == "number" and not c.identifier]
    return sorted((name for name in found if name not in empty), key=lambda n: n.lower() != "y")


def suggested_formula(table: Dataset, response: str = "") -> str:
    """This column or the first measurement, explained by the next few or else by one other."""
    usable = [c for c in table.columns if c.missing < table.reading.rows]
    if not (numbers := measurements(table)):
        return ""
    response = response or numbers[0]
    rest = [name for name in numbers if name != response]
    others = [c.name for c in usable if c.kind != "text" and c.name not in numbers]
    others += [c.name for c in usable if 1 < len(c.categories) <= _FEW_CATEGORIES]
    others = [name for name in others if name != response]
    room = max(min(_MOST_SUGGESTED, table.rows - 2), 1)
    return f"{spell_name(response)} ~ {' + '.join(map(spell_name, rest[:room] or others[:1])) or 1}"


def column_picker(table: Dataset, formula: str) -> Builder:
    """Set to what `formula` says, as far as the lists can spell it."""
    model = None
    with suppress(InputError):
        model = read_formula(formula, table.headings())
    singles = [term[0] for term in model.terms if len(term) == 1] if model else []
    held = {each.name for each in singles}
    held |= {f"C({spell_name(each.name)})" for each in singles if each.categorical}
    numbers = [each.name for each in table.headings() if each.kind == "number"]
    responses = {spell_name(name): name for name in numbers}
    responses |= {f"log({spell_name(name)})": f"log of {name}" for name in numbers}
    said = model.response.name if model else ""
    said = spell_name(said) if said in numbers else said
    response = ChoiceField("pick_response", "Response", responses, default=said)

    uses = []
    offered = [c for c in table.headings() if c.kind != "text" or not c.identifier][:_MOST_COLUMNS]
    for place, column in enumerate(offered):
        name = spell_name(column.name)
        choices = {use.format(name): label for use, label in _USES[column.kind].items()}
        fitting = [text for text in choices if _spelling(text, column.name, name) <= held]
        chosen = fitting[-1] if fitting else ""
        uses.append(ChoiceField(f"pick_{place}", column.name, {"": "—"} | choices, default=chosen))
    crossed = bool(model and any(len(term) > 1 for term in model.terms))
    intercept = _switch("pick_intercept", "Intercept", not model or model.intercept)
    options = [intercept, _switch("pick_pairs", "Interactions", crossed)]

    def compose(texts: Mapping[str, str]) -> str:
        left = texts[response.name]
        if left not in responses:
            return ""  # the lists were drawn for another table
        picked = [
            texts[each.name]
            for each in uses
            if texts[each.name] in each.choices.keys() - {""}
            and left not in (spell_name(each.label), f"log({spell_name(each.label)})")
        ]
        if texts["pick_pairs"] == "yes":
            firsts = [text.partition(" + I(")[0] for text in picked]
            picked += map(":".join, combinations(firsts, 2))
        terms = ["0"] * (texts["pick_intercept"] == "no") + picked
        return f"{left} ~ {' + '.join(terms) or 1}"

    groups = [Group("", [response]), Group("Predictors", uses, side_by_side=True)]
    groups.append(Group("", options, side_by_side=True))
    return Builder("formula", "Or pick columns", groups, compose)


def _switch(name: str, label: str, on: bool) -> ChoiceField:
    return ChoiceField(name, label, {"yes": "yes", "no": "no"}, default="yes" if on else "no")


def _spelling(text: str, name: str, spelt: str) -> set[str]:
    """The names of the factors that one of a list's choices brings."""
    first, *powers = text.split(" + I(")
    return {name if first == spelt else first, *(f"I({power}" for power in powers)}
