"""Works out what separates the cells of a text table, and splits lines by it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from mathcore.errors import quoted
from mathcore.reading.structure.layout import Row, is_text, is_value
from mathcore.reading.structure.options import AmbiguousFileError, Question
from mathcore.reading.values.cells import strip_cell

CHARACTERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
_WORD = re.compile(r'"((?:\\"|[^"]|"")*)"(?=[ \t\n]|$)|([^ \t\n]+)')
_ESCAPED = re.compile(r'["\\]"')  # R's write.table uses a backslash
_TWO_NUMBERS = re.compile(r"-?[\d.]+[ \t]+-?[\d.]+(?:[ \t]|$)")
_GAP = re.compile(r"\s*;\s*|,?\s+")
_SAMPLE_LINES = 60


def split(lines: Iterable[str], delimiter: str, cuts: Sequence[int] = ()) -> Iterator[list[str]]:
    """Rows of cells. It takes from `lines` only what each row needs."""
    if delimiter in CHARACTERS:
        return csv.reader(lines, delimiter=CHARACTERS[delimiter], skipinitialspace=True)
    if delimiter == "space":
        return ([_ESCAPED.sub('"', a) or b for a, b in _WORD.findall(line)] for line in lines)
    if delimiter == "list":
        return (_GAP.split(strip_cell(line).rstrip(",;")) for line in lines)
    if delimiter == "aligned":
        spans = list(pairwise([0, *cuts, None]))
        return ([strip_cell(line[start:end]) for start, end in spans] for line in lines)
    return _whole_cells(iter(lines))


def _whole_cells(lines: Iterator[str]) -> Iterator[list[str]]:
    """A cell to each line, joined where a quoted cell runs over several."""
    for line in lines:
        parts, unclosed = [line], line.startswith('"') and line.count('"') % 2
        while unclosed and (more := next(lines, "")):
            parts.append(more)
            unclosed = not more.count('"') % 2
        cell = strip_cell("".join(parts))
        yield [cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*"', cell) else cell]


def gutters(lines: Sequence[str]) -> list[int]:
    """Positions that are blank in every line and have a heading on either side."""
    lines = [line.rstrip() for line in lines if line.strip()]
    lines = lines[next((i for i, line in enumerate(lines) if "  " in line.strip()), 0) :]
    if not lines or any("\t" in line for line in lines):
        return []
    inked = {place for line in lines for place, mark in enumerate(line) if mark != " "}
    cuts = [0]
    for place in sorted(inked):
        between = place + 1 not in inked and lines[0][place + 1 :].strip()
        if between and (len(cuts) == 1 or lines[0][cuts[-1] : place + 1].strip()):
            # A single space inside a heading, as in "unit price", is no gutter.
            narrow = place + 2 in inked and lines[0][place : place + 3].count(" ") == 1
            if not (narrow and all(len(line[place : place + 3].split()) < 2 for line in lines[1:])):
                cuts.append(place + 1)
    return cuts[1:]


def find_delimiter(head: Sequence[str]) -> str:
    lines = [line for line in head if strip_cell(line) and not line.startswith(("```", "# "))]
    lines = lines[:_SAMPLE_LINES]
    if len(lines) == 1 and (listed := _list_delimiter(lines[0])):
        return listed
    if _is_one_column(lines):
        return "none"
    if _is_wrapped_list(lines):
        return "list"
    text = "".join(lines)
    tables = {name: _rows(lines, name) for name, mark in CHARACTERS.items() if mark in text}
    scores = {name: _regularity(tables[name]) for name in _outermost(tables)}
    best = max(scores.values(), default=0)
    # Commas are last, since they also turn up in prose and in numbers.
    marked = next((name for name in scores if best >= 0.5 and scores[name] >= 0.8 * best), "")
    if not marked:
        in_first_line = (name for name in scores if len(tables[name][0]) > 1)
        return _spacing(lines, 0.6) or next(in_first_line, "none")
    rows = tables[marked]
    if sum(map(_has_run_of_numbers, rows)) * 2 > len(lines):
        return _spacing(lines, 0.9) or marked
    is_titled = not strip_cell(head[min(head.index(lines[0]) + 1, len(head) - 1)])
    is_headed = marked == "tab" and len(rows[0]) == 1 and not is_titled
    if is_headed and _is_rectangle(_rows(lines, "space")):
        return "space"
    return "none" if _is_list_of_names(lines) else marked


def _outermost(tables: dict[str, list[Row]]) -> list[str]:
    """Drops a mark that only occurs inside cells, as in "1,red;blue" under "id,colours".

    Another mark then splits all the same rows evenly, and the row of names above them too.
    """
    even = {}
    for name, rows in tables.items():
        usual = Counter(len(row) for row in rows if len(row) > 1).most_common(1)
        even[name] = {at for at, row in enumerate(rows) for cells, _ in usual if len(row) == cells}
    needed = {name: {min(rows, default=0) - 1, *rows} for name, rows in even.items()}
    return [name for name in tables if not any(map(needed[name].issubset, even.values()))]


def _spacing(lines: Sequence[str], least_regularity: float) -> str:
    """How spaces separate the cells, if they do."""
    words = _rows(lines, "space")
    if spaced_headings(lines):
        return "space"
    lined_up = sum("  " in line.strip() for line in lines) * 2 > len(lines)
    if lined_up and not _is_rectangle(words) and gutters(lines):
        return "aligned"
    if _regularity(words) < least_regularity:
        return ""
    return "space" if lined_up or any(map(is_value, words[-1])) or _is_word_table(words) else ""


def spaced_headings(lines: Sequence[str]) -> list[str]:
    """Headings of several words each, over numbers that spaces split: Method 1 Method 2."""
    top, *rows = [line.split() for line in lines[:_SAMPLE_LINES]] or [[]]
    rows = list(filter(None, rows))
    if len(rows) < 2 or not _is_rectangle(rows) or not 1 < (width := len(rows[0])) < len(top):
        return []
    if '"' in lines[0] or any(is_text(cell) for row in rows for cell in row):
        return []
    names = re.split(r" {2,}", lines[0].strip())
    size, spare = divmod(len(top), width)
    chunks = [top[at : at + size] for at in range(0, len(top), size)]
    # Without wider gaps, only a word that they all share shows where each begins.
    share_a_word = not spare and any(len(set(c)) == 1 for c in zip(*chunks, strict=True))
    if len(names) != width and share_a_word:
        names = list(map(" ".join, chunks))
    return names if len(names) == width and not all(map(is_value, top)) else []


def _is_rectangle(rows: Sequence[Row]) -> bool:
    return len({len(row) for row in rows}) == 1


def _is_list_of_names(lines: Sequence[str]) -> bool:
    """Whether one heading stands over lines such as "Curie, Marie"."""
    if not re.fullmatch(r"\w+(?: \w+)?\s*", lines[0]):
        return False
    return all(re.fullmatch(r'[^\d,;\t|"]+, [^\d,;\t|"]+', line) for line in lines[1:])


def _rows(lines: Sequence[str], delimiter: str) -> list[Row]:
    return list(split(lines, delimiter))


def _regularity(rows: Sequence[Row]) -> float:
    """The share of rows that have the usual number of cells, not counting titles."""
    start = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        return 0
    lengths = Counter(len(row) for row in rows[start:] if len(row) > 1)
    titles = start if start * 2 > len(rows) + 2 or start == len(rows) - 1 > 0 else 0
    share = max(lengths.values()) / (len(rows) - start + titles * 2)
    # A bank lists the account's details, in fewer cells, above a short table.
    widest = max(lengths)
    top = next(index for index, row in enumerate(rows) if len(row) == widest)
    below = widest > 3 and lengths[widest] > 2 and not any(map(is_value, rows[top]))
    return max(share, lengths[widest] / (len(rows) - top + titles * 2) * below)


def _has_run_of_numbers(row: Row) -> bool:
    return any(_TWO_NUMBERS.match(cell.strip()) and not is_value(cell.strip()) for cell in row)


def _is_word_table(rows: Sequence[Row]) -> bool:
    """Whether lines of words are categories in columns, as opposed to names such as New York."""
    if len(rows) < 3 or not _is_rectangle(rows):
        return False
    recurring = all(len(set(column)) < len(column) for column in zip(*rows, strict=True))
    return len(rows[0]) > 2 or recurring


def _list_delimiter(line: str) -> str:
    """What splits a lone line into numbers."""
    for name in ("tab", "semicolon", "space", "comma"):
        cells = [strip_cell(cell) for cell in next(split([line], name))[:_SAMPLE_LINES]]
        if len(cells) > 1 and not any(map(is_text, cells)):
            return name
    return ""


def _is_wrapped_list(lines: Sequence[str]) -> bool:
    """Whether these are numbers set out in a block, as in a textbook, with a short last line."""
    rows = _rows(lines, "list")
    if not 1 < len(rows) < _SAMPLE_LINES or re.search(r"[\t;]", "".join(lines)):
        return False
    return len(rows[-1]) < len(rows[0]) and all(is_value(cell) for row in rows for cell in row)


def _is_one_column(lines: Sequence[str]) -> bool:
    """Whether each line is one value, though it may hold a comma or a space: 0,435 or 12 kg."""
    cells = [row[0] for row in split(lines, "none")]
    if not cells or any(map(is_text, cells[1:])):
        return False
    top = cells[0]
    if is_text(top):
        if len(cells) == 1 or re.search(r"[;\t|]|,\S", lines[0]):
            return False
        breaks = [mark for mark in ", " if all(mark in line.strip() for line in lines)]
        return not any(top.count(mark) == cells[1].count(mark) for mark in breaks)
    if all(re.fullmatch(r"[-\d.,]+(?: [\d.,]+| [A-Za-z]+)+", cell) for cell in cells):
        return len({cell.split()[-1] for cell in cells}) == 1 and top[-1].isalpha()
    if all(re.fullmatch(r"-?[\d.]+(?:,[\d.]+)+", line.strip()) for line in lines):
        if any(re.search(r",0\d", cell) for cell in cells):
            return True
        text = f"Is {quoted(top)} one number, or does the comma separate columns?"
        raise AmbiguousFileError(Question("delimiter", text, ("comma", "none")))
    return True
