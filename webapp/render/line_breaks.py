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


def _joints(row: Sequence[Atom]) -> Iterator[tuple[tuple[int, int], int]]:
    """The strength and place of each possible break. Those inside brackets are the stronger."""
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
        if so_far > _STUB or row[place].width > SHORT or width(row[place : place + 2]) > SHORT:
            yield (depth, rank), place


def can_break(row: Sequence[Atom]) -> bool:
    return width(row) > SHORT and any(_joints(row))


def broken(row: Sequence[Atom], attributes: str = "") -> str:
    """The row as one <math> element, or as a span of parts."""
    joints = list(_joints(row)) if width(row) > SHORT else []
    if not joints:
        # The empty identifier keeps a leading operator infix, with its usual spacing.
        lead = "<mi></mi>" * (bool(row) and row[0].symbol in _SPACED)
        return f"<math{attributes}>{lead}{''.join(atom.markup for atom in row)}</math>"
    weakest, _ = min(joints)
    cuts = [place for strength, place in joints if strength == weakest]
    parts = (row[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return f"<span>{''.join(broken(part, attributes) for part in parts)}</span>"
