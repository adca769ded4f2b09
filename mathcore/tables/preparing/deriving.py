"""The step that makes a column from a formula: `share = b / a`."""

import re
from dataclasses import replace

from mathcore.errors import quoted
from mathcore.grammar.column_formulas import BACKTICKED, QUOTED, parse_column_formula, unquoted
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import queries
from mathcore.tables.in_memory import MAX_CATEGORIES, MOST_VALUES
from mathcore.tables.preparing.arithmetic import Term
from mathcore.tables.preparing.choices import ChoiceCompiler
from mathcore.tables.preparing.formulas import gap_notices, refusal
from mathcore.tables.preparing.functions import as_read
from mathcore.tables.preparing.view import Part, Report, View
from mathcore.tables.source import Column, Kind, Source
from mathcore.worked import Formula

MAX_NAME = 100
_NAME = rf"{BACKTICKED}|{QUOTED}|[^\s=<>!~:()`\"][^=<>!~:()`\"]*?(?:\s\([^()=<>]*\))?"
_ASSIGNED = re.compile(
    rf"\s*(?:(?:df\[(?P<picked>{QUOTED})\]|(?:df\$)?(?P<name>{_NAME}))\s*)?"
    r"(?::=|<-(?=\s)|(?<=\s)<-(?!\d)|=(?![=<>]))(?:\s+=)?"
)
_KINDS: dict[str, Kind] = {"number": "number", "text": "text", "date": "date"}


def checked_name(name: str) -> str:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME):
        raise refusal(f"Give the new column a name of up to {MAX_NAME} printable characters.")
    return name.strip()


def derive(view: View, text: str) -> tuple[View, Report]:
    """A formula without a name is its own name."""
    source, assigned = view.source, _ASSIGNED.match(text)
    start = assigned.end() if assigned else 0
    typed = assigned and (assigned["picked"] or assigned["name"])
    name = checked_name(unquoted(typed) if typed else text[start:].strip()[:MAX_NAME] or "x")
    tree, notices = parse_column_formula(text, "derive", source.names, start)
    compiler = ChoiceCompiler(source, tree, view.costs)
    if copied := compiler.column(tree):
        column, sql = replace(copied, name=name), source.cell(copied)
        term = Term(sql, cost=compiler.cost(copied))
    else:
        term = compiler.term(tree)
        term = compiler.as_text(term, tree) if term.kind == "test" else term
        if term.kind == "gap":
            raise refusal("This gives no row a value.")
        column, sql = Column(name, _KINDS[term.kind], ordered=term.ordered), compiler.finished(term)
        compiler.check_depth(view.flat(sql))
        column = _with_categories(source, column, term) if term.kind == "text" else column
    gaps = compiler.gaps(term)
    notices += [*compiler.notices, *(each.text for each in compiler.reader.doubts())]
    notices += [*source.spelling_notices, *gap_notices(name, gaps)]
    outcome = f"Makes the column {quoted(name)}."
    if old := source.find(name):
        column = replace(column, name=old.name)
        outcome = f"Takes the place of the column {quoted(old.name)}."
        notices.append(f"{quoted(old.name)} is worked out anew. The stored column is not changed.")
    if lacking := sum(gaps.values()):
        outcome += f" Rows without a value: {lacking:,}."
    formula = Formula("$name = $value", name=column.name, value=as_read(tree))
    part = Part(column, view.flat(sql), lacking, term.cost)
    return view.with_part(part), Report(outcome, [column.name], notices, formula)


def _with_categories(source: Source, column: Column, term: Term) -> Column:
    """Those that occur, in the order that the formula gives them."""
    cell = source.as_text(term.sql)
    groups = queries.grouped(source, [cell], [cell.is_not(None)]).limit(MOST_VALUES + 1)
    found = {row[0] for row in source.fetch(groups)}
    if len(found) > MOST_VALUES:
        return column
    values = tuple(dict.fromkeys([*(x for x in term.order if x in found), *natural_order(found)]))
    return replace(column, order=values if len(values) <= MAX_CATEGORIES else (), values=values)
