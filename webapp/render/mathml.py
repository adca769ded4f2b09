"""Formulas as MathML, with their values in place."""

import html
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup, escape

from mathcore.formatting.arithmetic import adding_up
from mathcore.formatting.matrices import Cell, complex_formula, visible_cells
from mathcore.formatting.numbers import Number, round_number
from mathcore.formatting.template import Slot
from mathcore.steps import Grid, Marked, unwrapped
from mathcore.worked import Formula, Value
from webapp.render.line_breaks import (
    CLOSING,
    Atom,
    broken,
    can_break,
    continued,
    expects_operand,
    lines,
    width,
)
from webapp.render.mathml_templates import Node, compiled

_DISPLAY = ' displaystyle="true"'
_SIGN = Atom('<mo form="prefix" lspace="0" rspace="0">−</mo>', 1.5)
_STRETCHY = '<mo stretchy="true"'
_GAPS = ' width="1em"', ' width="2em"'  # between equations that share a line
_SCRIPTS = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_STACKS = {"mfrac", "mtable", "munder", "mover", "munderover"}
_SHORT_LINE, _LONG_LINE = 27, 54  # in digits, inside a fraction or a root


class _Style(NamedTuple):
    digits: int
    wraps: bool  # whether a long row inside a fraction or a root may take several lines


def inline(value: Value, digits: int) -> Markup:
    if isinstance(value, Formula):
        value = adding_up(value, digits)
    return Markup(broken(_row(_atoms(value, _Style(digits, wraps=False)))))


def display(formula: Formula, digits: int) -> Markup:
    """Each equation of a formula, in parts that can wrap."""
    equations: list[list[Atom]] = [[]]
    for atom in _atoms(adding_up(formula, digits), _Style(digits, wraps=True)):
        if atom.symbol == "gap":
            equations.append([])
        else:
            equations[-1].append(atom)
    return Markup("".join(broken(_row(each), _DISPLAY) for each in equations if each))


def _row(atoms: Iterable[Atom]) -> list[Atom]:
    """With each minus that has nothing to subtract from set as a sign."""
    row: list[Atom] = []
    for atom in atoms:
        is_sign = atom.symbol == "−" and (not row or expects_operand(row[-1]))
        row.append(_SIGN if is_sign else atom)
    return row


def _atoms(value: Value, style: _Style) -> Iterator[Atom]:
    """The elements of a value, nested formulas spliced in."""
    value = unwrapped(value)
    if isinstance(value, complex):
        value = complex_formula(value)
    if isinstance(value, list | tuple):
        value = Formula.join(",", value)
    if isinstance(value, Formula):
        yield from _filled(compiled(value.latex), value.values, style)
    elif isinstance(value, Number):
        yield _number(value, style.digits)
    elif isinstance(value, Grid | Marked):
        yield _matrix(value, style._replace(wraps=False))
    else:
        text = "undefined" if value is None else str(value).replace(" ", "\u00a0")
        yield Atom(f"<mtext>{escape(text)}</mtext>", len(text))


def _filled(
    nodes: Sequence[Node | Slot], values: Mapping[str, Value], style: _Style
) -> Iterator[Atom]:
    for node in nodes:
        if isinstance(node, Slot):
            yield from _atoms(node.fill(values, style.digits), style)
        elif not node.children:
            yield _token(node)
        elif node.is_group:
            row = _row(_filled(node.children, values, style))
            yield from _opened(row) if can_break(row) else [_group(row)]
        else:
            yield _layout(node, values, style)


def _token(node: Node) -> Atom:
    tag, attributes, text, _ = node
    markup = f"<{tag}{attributes}>{html.escape(text, quote=False)}</{tag}>"
    if tag == "mspace":
        return Atom(markup, 0.5, "gap" if attributes in _GAPS else "space")
    if tag == "mo":
        return Atom(markup, len(text) if text in "()[]{}|,!" or text.isalpha() else 2.5, text)
    is_word = tag == "mtext" and text[:1].isspace() and text[-1:].isspace()  # as in "1 to 2"
    return Atom(markup, len(text) * (1.2 if tag == "mi" else 1), "word" * is_word)


def _opened(row: list[Atom]) -> Iterator[Atom]:
    """The elements of a group. Its brackets get a set height, since they may part company."""
    size = "2em" if any("<mfrac" in atom.markup for atom in row) else "1em"
    for atom in row:
        if atom.markup.startswith(_STRETCHY):
            yield atom._replace(markup=f'<mo minsize="{size}" maxsize="{size}"{atom.markup[3:]}')
        else:
            yield atom


def _group(row: Sequence[Atom]) -> Atom:
    markup = "".join(atom.markup for atom in row)
    if len(row) == 1:
        return Atom(markup, row[0].width, row[0].symbol * (row[0].symbol in CLOSING))
    return Atom(f"<mrow>{markup}</mrow>", width(row))


def _layout(node: Node, values: Mapping[str, Value], style: _Style) -> Atom:
    """A fraction, root, power or the like, each of whose children must stay one element."""
    parts = []
    for place, child in enumerate(node.children):
        is_script = place > 0 and node.tag in _SCRIPTS
        inner = style._replace(wraps=False) if is_script else style
        children = child.children if isinstance(child, Node) and child.is_group else [child]
        row = _row(_filled(children, values, inner))
        if inner.wraps and width(row) > _SHORT_LINE and can_break(row):
            part = _wrapping(row)
        else:
            part = _group(row)
        parts.append(part._replace(width=part.width * 0.75) if is_script else part)
    across = max(part.width for part in parts) if node.tag in _STACKS else width(parts)
    markup = f"<{node.tag}{node.attributes}>{''.join(part.markup for part in parts)}</{node.tag}>"
    if node.tag in _SCRIPTS and parts[0].symbol in CLOSING:
        return Atom(markup, across, parts[0].symbol)
    return Atom(markup, across + 2 * (node.tag in ("msqrt", "mtd")), "root" * (node.tag == "msqrt"))


def _wrapping(row: list[Atom]) -> Atom:
    """A row in set lines, since nothing inside MathML wraps alike in every browser."""

    def stacked(markups: list[str], kind: str) -> str:
        if len(markups) == 1:
            return f"<mrow>{markups[0]}</mrow>"
        rows = "".join(f"<mtr><mtd>{markup}</mtd></mtr>" for markup in markups)
        return f'<mtable class="{kind}"{_DISPLAY}>{rows}</mtable>'

    is_bracketed = row[0].markup.startswith(_STRETCHY) and row[-1].markup.startswith(_STRETCHY)
    before, inside, after = (row[:1], row[1:-1], row[-1:]) if is_bracketed else ([], row, [])
    long = lines(inside, _LONG_LINE)
    each = [stacked([*map(continued, lines(line, _SHORT_LINE))], "lines short") for line in long]
    return _group([*before, Atom(stacked(each, "lines"), max(map(width, long))), *after])


def _matrix(matrix: Grid | Marked, style: _Style) -> Atom:
    cells = [[_cell(cell, style) for cell in row] for row in visible_cells(matrix)]
    rows = "".join(f"<mtr>{''.join(cell.markup for cell in row)}</mtr>" for row in cells)
    markup = f'<mrow><mo>[</mo><mtable class="matrix">{rows}</mtable><mo>]</mo></mrow>'
    return Atom(markup, max(map(width, cells)) + 3, "matrix")


def _cell(cell: Cell, style: _Style) -> Atom:
    entry, across, _ = _group(_row(_atoms(cell.value, style)))
    if cell.is_pivot:
        entry = f'<mrow class="pivot">{entry}</mrow>'
    return Atom(f"<mtd{' class=bar' * cell.after_bar}>{entry}</mtd>", across + 2)


def _number(value: Number, digits: int) -> Atom:
    number = round_number(value, digits)
    sign, across = "−" * number.negative, len(number.digits) + 1.5 * number.negative
    if number.denominator:
        fraction = f"<mfrac><mn>{number.digits}</mn><mn>{number.denominator}</mn></mfrac>"
        return Atom(f"<mrow><mo>−</mo>{fraction}</mrow>" if sign else fraction, across + 2)
    if number.exponent:
        power = f"<msup><mn>10</mn><mn>{number.exponent.replace('-', '−')}</mn></msup>"
        markup = f'<mrow class="scientific"><mn>{sign}{number.digits}</mn><mo>×</mo>{power}</mrow>'
        return Atom(markup, across + 5 + len(number.exponent))
    return Atom(f"<mn>{sign}{number.digits}</mn>", across)
