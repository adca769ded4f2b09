"""The ways in which people write numbers, lists and tables."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple


class Style(NamedTuple):
    """`doubtful` is whether the result may have a second sensible reading."""

    write: Callable[[Fraction], str]
    doubtful: bool = False


def plain(number, grouping=""):
    decimal = Decimal(number.numerator) / number.denominator
    return format(decimal, f"{grouping}f") if Fraction(decimal) == number else str(number)


def marked(thousands, decimals):
    return lambda number: plain(number, ",").translate({44: thousands, 46: decimals})


def decimal_or(write):
    return lambda number: plain(number) if "/" in plain(number) else write(number)


PLAIN = Style(plain)
CELL_STYLES = {
    "plain": PLAIN,
    "thousands": Style(marked(",", "."), doubtful=True),
    "decimal comma": Style(marked("", ","), doubtful=True),
    "continental": Style(lambda x: marked(".", ",")(x) + ",0" * (x.denominator == 1), True),
    "narrow spaces": Style(marked("\u202f", ".")),
    "apostrophes": Style(marked("'", ".")),
    "minus sign": Style(lambda number: plain(number).replace("-", "−")),
    "dollars": Style(decimal_or(lambda x: "-" * (x < 0) + "$" + plain(abs(x), ","))),
    "unit": Style(decimal_or(lambda number: f"{plain(number)} kg")),
    "exponent": Style(decimal_or(lambda number: f"{plain(number / 100)}E+02")),
}
TYPED_STYLES = CELL_STYLES | {
    "fraction": Style(lambda number: f"{3 * number.numerator}/{3 * number.denominator}"),
    "arithmetic": Style(lambda number: f"sqrt(4)*({plain(number / 2)})"),
}
LONE_STYLES = TYPED_STYLES | {
    "padded": Style(lambda number: f"\u00a0 {plain(number)}\t\r\n"),
    "sum": Style(lambda number: f"={plain(number + 1)} - 1"),
    "powers of ten": Style(decimal_or(lambda number: f"{plain(number / 100)} × 10²")),
}

# Each is given the cells, and the cells of their total and their mean.
LISTS = {
    "commas": lambda cells, total, mean: ", ".join(cells),
    "spaces": lambda cells, total, mean: "  ".join(cells),
    "semicolons": lambda cells, total, mean: "; ".join(cells),
    "brackets": lambda cells, total, mean: f"x = [{', '.join(cells)}]",
    "row": lambda cells, total, mean: "\t".join(["Values", *cells]) + "\r\n",
    "column": lambda cells, total, mean: "\r\n".join(cells) + "\r\n",
    "heading": lambda cells, total, mean: "\n".join(["My values", *cells]),
    "total": lambda cells, total, mean: "\n".join(["Values", *cells, f"Total: {total}"]),
    "average": lambda cells, total, mean: "\n".join([*cells, "", f"Average\t{mean}"]),
}


def _joined(gap, rows):
    return "\n".join(map(gap.join, rows))


GRIDS = {
    "spaces": lambda rows: _joined("  ", rows),
    "commas": lambda rows: _joined(", ", rows),
    "cells": lambda rows: "".join("\t".join(row) + "\t\r\n" for row in rows),
    "MATLAB": lambda rows: f"[{'; '.join(map(', '.join, rows))}]",
    "Markdown": lambda rows: _joined(" | ", [["", *row, ""] for row in rows]),
    "titled": lambda rows: "My table\n\n" + _joined("\t", rows),
}
TABLES = {
    "tabs": lambda rows: _joined("\t", rows).replace("\n", "\r\n") + "\r\n",
    "semicolons": lambda rows: _joined(";", rows),
    "quoted": lambda rows: _joined(",", [[f'"{cell}"' for cell in row] for row in rows]),
    "titled": lambda rows: "Our results\n\n" + _joined("\t", rows),
}
