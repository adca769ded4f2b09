"""New cases to predict, as rows like those that were fitted."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from mathcore import reading
from mathcore.errors import AmbiguityError, InputError, quoted, suggestion
from mathcore.grammar.questions import spell_column, spell_value
from mathcore.reading.cases import Cases
from mathcore.reading.values.spellings import folded
from mathcore.regression.frames import DAY, Rows

FIELD = "new"


def typed_cases(text: str, names: Sequence[str], known: Rows) -> Cases:
    """Each line, or part between semicolons, is `a=1, b=x` or values in the order of `names`."""
    amounts = known.numbers.keys() - known.origins.keys() - known.categories.keys()
    try:
        return reading.read_cases(
            text, names, {name: known.units.get(name, "") for name in amounts}
        )
    except AmbiguityError:
        raise
    except InputError as error:
        mend = f"Write something like {example_case(names, known)}."
        raise InputError(FIELD, f"{error.message} {mend}") from None


def example_case(names: Sequence[str], known: Rows) -> str:
    cells = (str(known.cell(name, 0)).removesuffix(".0") for name in names)
    pairs = zip(map(spell_column, names), map(spell_value, cells), strict=True)
    return ", ".join(map("=".join, pairs))


def read_cases(cases: Sequence[Mapping[str, str | Fraction]], known: Rows) -> Rows:
    """The cases as rows like the `known` ones, whose categories they must keep to."""
    numbers, categories = {}, {}
    for name in cases[0]:
        cells = [case[name] for case in cases]
        if name in known.numbers:
            numbers[name] = np.array([_number(cell, name, known) for cell in cells], dtype=object)
        if name in known.categories:
            levels = known.levels(name)
            labels = known.categories[name][1]
            codes = [labels.index(_level(str(cell), name, levels)) for cell in cells]
            categories[name] = np.array(codes), labels
    return Rows(np.arange(1, len(cases) + 1), numbers, categories, known.origins)


def _number(cell: str | Fraction, name: str, known: Rows) -> Fraction | float:
    if not isinstance(cell, str):
        return cell
    if name not in known.origins:
        try:
            return reading.parse_number(cell, FIELD, known.units.get(name, ""))
        except InputError as error:
            raise InputError(FIELD, f"For {quoted(name)}: {error.message}") from None
    if re.fullmatch(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?", cell):
        try:
            return float((np.datetime64(cell) - known.origins[name]) / DAY)
        except ValueError:
            pass
    raise InputError(FIELD, f"{quoted(cell)} is not a date. Write {quoted(name)} as 2024-03-31.")


def _level(cell: str, name: str, levels: list[str]) -> str:
    alike = [cell] if cell in levels else [each for each in levels if folded(each) == folded(cell)]
    if len(alike) != 1:
        cause = f"No row used has {quoted(cell)} for {quoted(name)}"
        raise InputError(FIELD, f"{cause}. {suggestion(cell, levels)}")
    return alike[0]
