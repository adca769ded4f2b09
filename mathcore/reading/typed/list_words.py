"""The words in and round a list: classes, labels, names of samples and a sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from mathcore.errors import quoted
from mathcore.reading.typed.splitting import Line, is_quantity, is_word
from mathcore.reading.typed.table import TypedTable

_EDGE = r"[0-9]++(?:\.[0-9]++)?"
_CLASS = re.compile(rf"({_EDGE}) ?(?:[-–—]|to) ?({_EDGE})")
BAND = re.compile(rf"[<>≤≥]=? ?[0-9.]+|[0-9.]+\+|{_CLASS.pattern}")
_CLASS_LINE = re.compile(
    rf"(?m)^(?P<name>[^\d\n\t]*+)(?P<classes>(?:(?:{_CLASS.pattern}|{_EDGE}\+)[ ,]*+){{2,}})"
    r"(?P<total>[^\W\d]*)$(?=\s+[^\d\n]*[0-9])"
)
_SHOWN = 3


def with_classes_apart(text: str) -> str:
    """Puts tabs in a line of classes over their counts, as spaces do not show where each ends."""

    def apart(line: re.Match[str]) -> str:
        edges = [float(edge) for ends in _CLASS.findall(line["classes"]) for edge in ends]
        if edges != sorted(edges):
            return line[0]
        classes = _CLASS.sub(r"\1-\2", line["classes"]).replace(",", " ").split()
        return "\t".join(filter(None, [line["name"].strip(" :="), *classes, line["total"]]))

    return _CLASS_LINE.sub(apart, text)


def with_names_beside(lines: Sequence[Line]) -> Sequence[Line]:
    """Samples that each stand under their name, as a line for each."""
    blocks: list[list[str]] = []
    for before, line in pairwise([Line([]), *lines]):
        if line.figures and blocks and not any(map(is_word, line.cells)):
            blocks[-1] += line.cells
        elif any(line.cells):
            # A lone word inside a column of numbers is a stray cell, and not a name.
            is_apart = not any(before.cells) or len(before.figures) > 1
            if line.figures or line.delimited or line.listed or not is_apart:
                return lines
            blocks.append([" ".join(line.cells)])
    if len(blocks) < 2 or any(len(block) < 3 for block in blocks):
        return lines
    return [Line(block, delimited=True) for block in blocks]


def without_size(table: TypedTable) -> TypedTable:
    """Without a closing N = 20 under frequencies that come to that."""
    labels, cells = table.labels, table.column(0)
    if len(labels) < 3 or labels[-1] not in ("n", "N") or all(len(each) < 2 for each in labels):
        return table
    if not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return table
    if int(cells[-1]) != sum(map(int, cells[:-1])):
        return table
    rest = replace(table, rows=table.rows[:-1], labels=labels[:-1])
    return rest.noting(f"Left out: the total, {labels[-1]} = {cells[-1]}.")


def runs(table: TypedTable) -> list[tuple[str, list[str]]]:
    """Each stretch of a column between words, with the words before it."""
    found: list[tuple[str, list[str]]] = [("".join(table.headings) or table.title, [])]
    for are_words, cells in groupby(table.column(0), is_word):
        if are_words:
            found.append((" ".join(cells), []))
        else:
            found[-1][1].extend(cells)
    return found


def out_of_sentence(table: TypedTable) -> TypedTable:
    """The list alone, from “The marks of 4 pupils are 1, 2, 3 and 4. Find the mean.”

    A number among the words must be the list's length, or else it could be data.
    """
    parts = runs(table)
    place = max(range(len(parts)), key=lambda at: len(parts[at][1]))
    cells = parts[place][1]
    if table.labels or len(parts) < 2 or len(cells) < 3 or not all(map(is_quantity, cells)):
        return table
    before = " ".join(w for name, run in parts[:place] for w in (name, *run) if w)
    after = " ".join(w for name, run in parts[place + 1 :] for w in (name, *run))
    others = [cell for at, (_, run) in enumerate(parts) if at != place for cell in run]
    lead = f"{before} {parts[place][0]}".strip()
    is_sized = others == [str(len(cells))] and place and len(lead.split()) > 1
    is_closed = not after or re.fullmatch(r"[A-Z]\D* \D*[.?]", after)
    if not is_closed or (others and not is_sized):
        return table
    notices = (f"Left out: the words {quoted(words)}." for words in (lead, after) if words)
    return TypedTable([[cell] for cell in cells], notices=table.notices).noting(*notices)


def midpoints(table: TypedTable, limit: int) -> list[str]:
    """The middle of each class as often as it was counted, if all are classes and counts."""
    classes, times = list(filter(None, map(_CLASS.fullmatch, table.labels))), table.column(0)
    if len(classes) != len(times) or not all(re.fullmatch("[0-9]{1,6}", each) for each in times):
        return []
    middles = [f"{(float(each[1]) + float(each[2])) / 2:.15g}" for each in classes]
    fits = sum(map(int, times)) <= limit
    return [x for x, f in zip(middles, times, strict=True) for _ in range(int(f) * fits)]


def first_few(texts: Sequence[str]) -> str:
    return ", ".join([*texts[:_SHOWN], *["…"] * (len(texts) > _SHOWN)])
