"""Where a formula may break into lines, which browsers do not decide for MathML.

A long row is cut at its weakest joints, and each long part is cut again. The parts are nested in
spans that wrap, so a line breaks at a relation if it can, and only then at an operator.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

SHORT = 22  # the width, in digits, that fits any box on a phone
_STUB = 5  # a narrower beginning is not worth a line of its own
OPENING, CLOSING = frozenset("([{⟨⌈⌊"), frozenset(")]}⟩⌉⌋")
# A line may break before these symbols, the lowest rank first.
_BEFORE = {
    **dict.fromkeys(["⇒", "⇔", "word"], 0),
    **dict.fromkeys("=≈≠<>≤≥∼∝←→↔∈", 2),
    **dict.fromkeys("+−±∪∩", 3),
    **dict.fromkeys("×·⋅÷/", 4),
    **dict.fromkeys(["space", "matrix", "root"], 5),
    "∣": 0,
}
_AFTER = {",": 1, ";": 1}
_JUXTAPOSED = 6  # as in (a)(b)
_SPACED = _BEFORE.keys() - {"word", "space", "matrix", "root"}


class Atom(NamedTuple):
    """An element of a row. `symbol` is an operator's text, or names another kind of joint."""

    markup: str
    width: float
    symbol: str = ""


def width(row: Sequence[Atom]) -> float:
    return sum(atom.width for atom in row)


def expects_operand(atom: Atom) -> bool:
    return atom.symbol in _SPACED or atom.symbol in OPENING or atom.symbol in _AFTER


def _joints(row: Sequence[Atom]) -> Iterator[tuple[tuple[bool, int, int], int]]:
    """The strength and place of each break. Those in brackets or after a stub are the stronger."""
    depth, so_far = 0, 0.0
    for place in range(1, len(row)):
        before, symbol = row[place - 1], row[place].symbol
        depth += (before.symbol in OPENING) - (before.symbol in CLOSING)
        so_far += before.width
        if before.symbol in _AFTER:
            rank = _AFTER[before.symbol]
        elif expects_operand(before) or before.symbol == "word":
            continue
        elif symbol in _BEFORE:
            rank = _BEFORE[symbol]
        elif before.symbol == "matrix" or (before.symbol in CLOSING and symbol in OPENING):
            rank = _JUXTAPOSED
        else:
            continue
        yield (so_far <= _STUB, depth, rank), place


def can_break(row: Sequence[Atom]) -> bool:
    return width(row) > SHORT and any(_joints(row))


def _parts(row: Sequence[Atom]) -> list[Sequence[Atom]]:
    """The row, cut at its weakest joints."""
    joints = list(_joints(row))
    weakest = min((strength for strength, _ in joints), default=None)
    cuts = [place for strength, place in joints if strength == weakest]
    return [row[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]


def continued(row: Sequence[Atom]) -> str:
    """The markup of a line. An empty identifier keeps a leading operator infix, and so spaced."""
    lead = "<mi></mi>" * (bool(row) and row[0].symbol in _SPACED)
    return lead + "".join(atom.markup for atom in row)


def broken(row: Sequence[Atom], attributes: str = "") -> str:
    """The row as one <math> element, or as a span of parts."""
    if not can_break(row):
        return f"<math{attributes}>{continued(row)}</math>"
    return f"<span>{''.join(broken(part, attributes) for part in _parts(row))}</span>"


def lines(row: Sequence[Atom], longest: float) -> list[list[Atom]]:
    """The row in lines of at most that width, as far as it has joints."""
    if width(row) <= longest or len(parts := _parts(row)) == 1:
        return [list(row)]
    filled: list[list[Atom]] = []
    for part in parts:
        if filled and width(filled[-1]) + width(part) <= longest:
            filled[-1] += part
        else:
            filled += lines(part, longest)
    return filled
