"""Arithmetic in a question or a filter, such as `a + b > 7`, read as a column for the occasion.

Only text that can be nothing else is read so: `a-b` stays a column's name or one of its values.
"""

import re
from collections.abc import Iterator

from mathcore.errors import AmbiguityError, InputError
from mathcore.grammar import questions, tree
from mathcore.grammar.column_formulas import parse_column_formula
from mathcore.grammar.questions import Comparison, Operand, Question
from mathcore.reading import parse_number
from mathcore.tables.preparing.formulas import Compiler, gap_notices
from mathcore.tables.preparing.functions import as_read
from mathcore.tables.source import Column, Source


def _candidates(source: Source, question: Question) -> Iterator[Operand]:
    """The operands that stand where a column could, and are not one."""
    if isinstance(question, questions.Probability):
        tests = questions.tests_in(question.event, question.given)
        sides = (_sides(source, t) if isinstance(t, Comparison) else [t.subject] for t in tests)
        operands = [operand for each in sides for operand in each]
    else:
        operands = [operand for each in vars(question).values() for operand in each]
    return (each for each in operands if each.kind != "quoted" and not _stored(source, each))


def _stored(source: Source, operand: Operand) -> Column | None:
    found = None if operand.kind == "quoted" else source.find(operand.text)
    return None if found in source.computed else found


def _sides(source: Source, test: Comparison) -> Iterator[Operand]:
    plain = test.of_numbers()
    for operand, other in ((plain.left, plain.right), (plain.right, plain.left)):
        column = _stored(source, other)
        if not column or not (column.kind == "text" or _is_number(operand, column)):
            yield operand


def _is_number(operand: Operand, column: Column) -> bool:
    try:
        parse_number(operand.text, "", column.unit)
    except InputError as error:
        return isinstance(error, AmbiguityError)
    return True


def _formula_of(source: Source, operand: Operand, field: str) -> tree.Expression | None:
    """Its tree, if it is a formula that names a column."""
    if not re.search(r"[^\W\d]|`", operand.text):
        return None
    try:
        with operand.asking(field):
            found, _ = parse_column_formula(operand.text, field, source.names)
    except AmbiguityError:
        typed = operand.text.casefold()
        if any(name.casefold() in typed for name in source.names):
            raise
        return None
    except InputError:
        return None
    names = (node.text for node in tree.walk(found) if type(node) is tree.Name)
    return found if not isinstance(found, tree.Name) and any(map(source.find, names)) else None


def compute(source: Source, question: Question, field: str) -> None:
    """Has the source know each formula of the question as a column, named as it was typed."""
    for operand in list(_candidates(source, question)):
        if found := _formula_of(source, operand, field):
            compiler = Compiler(source, found)
            try:
                term = compiler.term(found)
                compiler.check_depth(term.sql)
                gaps = compiler.gaps(term) if term.faults else {}
            except InputError as error:
                error.field = error.field or field
                raise
            notes = (*compiler.notices, *gap_notices(operand.text, gaps))
            kind = term.kind if term.kind in ("text", "date") else "number"
            column = Column(operand.text, kind, term.order, formula=as_read(found), notes=notes)  # type: ignore[arg-type]
            source.computed.pop(column, None)
            source.computed[column] = compiler.finished(term)
