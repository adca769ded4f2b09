"""New cases to predict, typed one to a line."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.grammar import parse_number, parse_question
from mathcore.grammar.numbers import without_unit
from mathcore.grammar.questions import AllOf, Comparison, Probability, spell_column, spell_value
from mathcore.regression.frames import DAY, Rows
from mathcore.tables.source import suggestion

MAX_CASES = 100
FIELD = "new"


def split_cases(text: str, names: Sequence[str], known: Rows) -> list[dict[str, str]]:
    """Each line, or part between semicolons, is `a=1, b=x` or values in the order of `names`."""
    lines = [line for line in re.findall(r'(?:"[^"\n]*"|[^;\n])+', text) if line.strip()]
    if len(lines) > MAX_CASES:
        raise InputError(FIELD, f"There are {len(lines)} cases; the limit is {MAX_CASES}.")
    example = example_case(names, known)
    cases = []
    for number, line in enumerate(map(str.strip, lines), 1):
        if re.search(r"[^\s,<>]\s*=", line):
            cases.append(_named(line, names, example))
            continue
        cells = re.split(r"\t" if "\t" in line else "," if "," in line else r"\s+", line)
        cells = [cell.strip().strip('"') for cell in ([line] if len(names) == 1 else cells)]
        if cells == list(names):
            continue  # the heading of a paste
        if len(cells) != len(names):
            cause = (
                f"Case {number} has {len(cells)} values, but the model uses {len(names)} columns"
            )
            raise InputError(FIELD, f"{cause}. Write something like {example}.")
        cases.append(dict(zip(names, cells, strict=True)))
    return cases


def example_case(names: Sequence[str], known: Rows) -> str:
    cells = (str(known.cell(name, 0)).removesuffix(".0") for name in names)
    pairs = zip(map(spell_column, names), map(spell_value, cells), strict=True)
    return ", ".join(map("=".join, pairs))


def _named(line: str, names: Sequence[str], example: str) -> dict[str, str]:
    """Other columns are passed over, so that a case outlives a change of formula."""
    question = parse_question(line, FIELD, example)
    event = question.event if isinstance(question, Probability) and not question.given else None
    given: dict[str, str] = {}
    for test in event.parts if isinstance(event, AllOf) else [event]:
        if not isinstance(test, Comparison) or test.relation != "=":
            raise InputError(FIELD, f"Give each column one value, as in {example}.")
        if given.setdefault(test.left.text.casefold(), test.right.text) != test.right.text:
            raise InputError(FIELD, f"{quoted(test.left.text)} is given twice in a case. Keep one.")
    if lacking := [name for name in names if name.casefold() not in given]:
        cause = f"{quoted(line)} gives no value for {quoted(lacking[0])}"
        raise InputError(FIELD, f"{cause}. Write something like {example}.")
    return {name: given[name.casefold()] for name in names}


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
            return parse_number(without_unit(cell, known.units.get(name, "")), FIELD)
        except InputError as error:
            raise InputError(FIELD, f"For {quoted(name)}: {error.message}") from None
    if re.fullmatch(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?", cell):
        try:
            return float((np.datetime64(cell) - known.origins[name]) / DAY)
        except ValueError:
            pass
    raise InputError(FIELD, f"{quoted(cell)} is not a date. Write {quoted(name)} as 2024-03-31.")


def _level(cell: str, name: str, levels: list[str]) -> str:
    if cell not in levels:
        cause = f"No row used has {quoted(cell)} for {quoted(name)}"
        raise InputError(FIELD, f"{cause}. {suggestion(cell, levels)}")
    return cell
