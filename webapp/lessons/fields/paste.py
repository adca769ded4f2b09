"""Several cells pasted into one box of a grid, read by the rules of any typed matrix."""

from collections.abc import Sequence
from typing import NamedTuple

from mathcore.errors import AmbiguityError, Choice, InputError, counted, quoted
from mathcore.reading.matrices import matrix_table
from mathcore.reading.typed.table import TypedTable

KEY = "paste"


class Paste(NamedTuple):
    """The script sends a line with the box's name and its place among those so named, then text."""

    box: str
    place: int
    text: str

    @classmethod
    def of(cls, sent: str) -> "Paste":
        head, _, text = sent.replace("\r\n", "\n").partition("\n")
        box, _, place = head.partition(" ")
        if not (place.isdecimal() and len(place) < 4):
            raise InputError(KEY, "This paste names no cell. Paste into the grid again.")
        return cls(box, int(place), text)

    def table(self, field: str) -> TypedTable:
        """Its rows, which are all as long. Questions and errors stand beside `field`."""
        try:
            table = matrix_table(self.text, field, upright=True).without_totals().without_texts()
        except AmbiguityError as error:
            choices = [
                Choice(label, {KEY: f"{self.box} {self.place}\n{changes[field]}"})
                for label, changes in error.choices
            ]
            raise AmbiguityError(field, error.message, choices) from None
        if not table.rows:
            raise InputError(field, "The paste has no numbers.")
        if table.gaps:
            raise InputError(field, "The paste has an empty line. Fill it in, or take it out.")
        for number, row in enumerate(table.rows, 1):
            if len(row) < table.width:
                cause = f"Row {number} of the paste has {counted(len(row), 'cell')}"
                raise InputError(field, f"{cause}, but another has {table.width}. Fill it in.")
        return table


def left_out(headings: Sequence[str], labels: Sequence[str]) -> list[str]:
    edges = {"headings": headings, "row labels": labels}
    return [
        f"Left out: the {what}, starting {quoted(each[0])}." for what, each in edges.items() if each
    ]


def resized(rows: Sequence[Sequence[str]], height: int, width: int) -> list[list[str]]:
    """Cut to size, or made up with empty cells."""
    return [[*row, *[""] * width][:width] for row in [*rows, *[()] * height][:height]]


def overlaid(
    rows: Sequence[Sequence[str]], table: TypedTable, top: int, left: int
) -> list[list[str]]:
    """`rows` with the table's cells from that place on, and as much room as they need."""
    width = max([left + table.width, *map(len, rows)])
    cells = resized(rows, max(len(rows), top + len(table.rows)), width)
    for row, pasted in zip(cells[top:], table.rows, strict=False):
        row[left : left + len(pasted)] = pasted
    return cells
