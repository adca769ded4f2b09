"""Lists that edit a formula, for readers who would rather pick columns than type."""

from collections.abc import Mapping
from dataclasses import replace

from mathcore.regression.formula import spell_name
from webapp.datasets.dataset import Dataset
from webapp.lessons.fields import Builder, ChoiceField, Group
from webapp.pages.regression.formula_parts import FormulaParts

_MOST_COLUMNS = 40
_MOST_SUGGESTED = 8
_FEW_CATEGORIES = 12
_SWITCH = {"yes": "yes", "no": "no"}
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
    """Each list shows its part of `formula`, and changes only that part."""
    parts = FormulaParts.of(formula, table.headings())
    numbers = {
        each.name: spell_name(each.name) for each in table.headings() if each.kind == "number"
    }
    responses = {spelt: name for name, spelt in numbers.items()}
    responses |= {f"log({spelt})": f"log of {name}" for name, spelt in numbers.items()}
    response = _list("pick_response", "Response", responses, parts.response)

    uses = []
    offered = [c for c in table.headings() if c.kind != "text" or not c.identifier][:_MOST_COLUMNS]
    for place, column in enumerate(offered):
        name, use = spell_name(column.name), parts.use_of(column.name)
        choices = {text.format(name): label for text, label in _USES[column.kind].items()}
        if use or column.name not in parts.explained:
            uses.append(_list(f"pick_{place}", column.name, {"": "—"} | choices, use))
    intercept = _list("pick_intercept", "Intercept", _SWITCH, "yes" if parts.intercept else "no")
    pairs = _list("pick_pairs", "Interactions", _SWITCH, parts.crossing)

    def compose(texts: Mapping[str, str]) -> str:
        new = replace(parts, intercept=texts[intercept.name] == "yes")
        for each in uses:
            if texts[each.name] != each.default:
                new = new.with_use(each.label, texts[each.name])
        if (left := texts[response.name]) != response.default:
            named = {name for name, spelt in numbers.items() if left in (spelt, f"log({spelt})")}
            new = new.with_response(left, named or parts.explained)
        if texts[pairs.name] != pairs.default:
            new = new.with_pairs(texts[pairs.name] != "no")
        return new.spelt_from(parts)

    groups = [Group("", [response]), Group("Predictors", uses, side_by_side=True)]
    groups.append(Group("", [intercept, pairs], side_by_side=True))
    return Builder("formula", "Or pick columns", groups, compose)


def _list(name: str, label: str, choices: Mapping[str, str], typed: str) -> ChoiceField:
    """What was typed is one of the choices, even if the list would not have offered it."""
    return ChoiceField(name, label, {**choices, typed: choices.get(typed, typed)}, default=typed)
