"""Splits typed lines into cells or words. A comma between two digits is left for `commas`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mathcore.reading.structure.delimiters import split
from mathcore.reading.values.cells import MISSING_IN_NUMBERS, strip_cell
from mathcore.reading.values.numbers import form_of, is_numeric
from mathcore.reading.values.units import SCALES, measure_of

_SIMPLE = re.compile(r"(?: *-?[0-9]++(?:\.[0-9]++)?(?![^ ]))* *")
# Brackets, two deep at most, keep their spaces and commas.
_BRACKETED = r"\((?:[^()]++|\([^()]*+\))*+\)"
_WORD = re.compile(rf'(?:"[^"]*+"|{_BRACKETED}|[^ ])++')
_PART = re.compile(rf"(?:\A|,)((?:{_BRACKETED}|(?<=[0-9]),(?=[0-9])|[^,])*+)")
_CSV_COMMA = re.compile(r"(?<=[^0-9 ]),(?=[^ ])|(?<! ),(?=[^0-9 ])|\A,")
_OPERATOR = re.compile(r"(?<=[0-9)π]) ?([/*^×·÷]) ?(?=[-−0-9(.√π]|sqrt|pi)| ([x]) (?=10\^)")
_SPACED_SIGN = re.compile(r"(?<=[0-9)]) [-−+] (?=[0-9(.√])")
_LABEL_END = re.compile(r"\s*(?:(?<![<>])=|:(?=\s|\Z)|(?<=[^0-9\s.]):)\s*")
_RANGE = re.compile(r"[-−+0-9.,/eE% ]+(?::[-−+0-9.,/eE% ]*)+")
_IN_THREES = re.compile(r"\D{0,4}[1-9][0-9]{0,2}(?: [0-9]{3})+(?:[.,][0-9]+)?\D{0,4}")
_BAND = re.compile(r"\A *([0-9]++(?:\.[0-9]++)?) [-–] ([0-9]++(?:\.[0-9]++)?)")
_MIXED = r"[-−]?[0-9]+ [0-9]+/[0-9]+"
_LOST_POWER = re.compile(r"(?<=[0-9]) ?[×x] ?10[-−–](?=[0-9])")  # copied from a page of print
_SCALE_WORDS = SCALES.keys() - {"k", "M"}  # apart from its number, a letter may be a label
_JOINING = {"and", "&"}
QUOTED = r"\"[^\"]*+\"|'[^']*+'|“[^”]*+”|‘[^’]*+’"
_ITEM = re.compile(rf"\s*+(?:({QUOTED})\s*+(?=[,;\t|]|\Z)|([^,;\t|]++))")
_PLAIN_WORD = re.compile(rf"{QUOTED}|\S+")
_SYMBOL = re.compile(rf"\S{{1,2}}|[^\W\d]?[0-9]+|{QUOTED}")


@dataclass(frozen=True)
class Line:
    cells: list[str]
    delimited: bool = False  # by tabs or the like, so that a comma in a cell belongs to it
    listed: bool = False  # by commas with a space after them

    @property
    def figures(self) -> list[str]:
        return list(filter(is_quantity, self.cells))


def is_quantity(cell: str) -> bool:
    """Whether a cell is a number, arithmetic or a range."""
    return is_numeric(cell) or bool(_RANGE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return cell not in MISSING_IN_NUMBERS and not is_quantity(cell)


def split_lines(lines: Sequence[str], *, listed: bool = False) -> list[Line]:
    """Each line by its own delimiter, since a typed one may follow pasted ones.

    In a `listed` text, lines split items, and a letter after a number is its unit, not its class.
    """
    bare = [re.sub(_BRACKETED, "", line) for line in lines if "\t" not in line]
    is_csv = any(map(_CSV_COMMA.search, bare))
    lines = _with_bands(lines)
    filled = [line for line in lines if strip_cell(line)]
    is_column = all(re.fullmatch(rf"\S*|{_MIXED}", strip_cell(each)) for each in filled)
    if listed and len(filled) > 1 and is_column:
        lines = [f"{line}\t" if re.fullmatch(_MIXED, strip_cell(line)) else line for line in lines]
    return [_split(line, is_csv, listed) for line in lines]


def _with_bands(lines: Sequence[str]) -> Sequence[str]:
    """Closes up 10 - 19 and 20 - 29 at the start of lines, where they run on as classes do."""
    found = [match for line in lines if (match := _BAND.match(line))]
    edges = [float(edge) for match in found for edge in match.groups()]
    is_banded = len(found) > 1 and edges == sorted(edges)
    return [_BAND.sub(r"\1-\2", line) for line in lines] if is_banded else lines


def _split(line: str, is_csv: bool, listed: bool) -> Line:
    if _SIMPLE.fullmatch(line) and not re.search(" 0[0-9]{2}", line):
        return Line(line.split())  # nearly halves the time that a large matrix takes
    line = _LOST_POWER.sub("×10^-", line)
    if "|" in re.sub(_BRACKETED, "", line):
        line = re.sub(r"\A *\||\| *\Z", "", line).replace("|", "\t") + "\t"
    if "\t" in line or (is_csv and "," in line):
        cells = next(split([line.removesuffix("\t")], "tab" if "\t" in line else "comma"), [])
        refined = (_refined(strip_cell(cell).removesuffix(",")) for cell in cells)
        return Line([cell for parts in refined for cell in parts], delimited=True)
    is_spaced = re.search(r"[0-9] [0-9]|[0-9]\u00a0[0-9]{3}\b.*[ ,]", line)
    if not is_spaced and not _is_grouped(strip_cell(line).replace("\u00a0", " ")):
        # A web page's unbreakable spaces are taken for the plain ones that they look like.
        line = re.sub("\u00a0(?![0-9]{3}(?![0-9]))|(?<![0-9])\u00a0", " ", line)
    parts = [strip_cell(part) for part in _PART.findall(strip_cell(line).rstrip(","))]
    if len(parts) == 1:
        cells = _cells(parts[0], listed)
        is_lined_up = "  " in parts[0] and not any(map(is_quantity, cells))
        return Line(re.split(" {2,}", parts[0]) if is_lined_up else cells)
    cells = [cell for part in parts for cell in _listed_cells(part, listed)]
    return Line(cells, listed=True)


def _listed_cells(part: str, listed: bool) -> list[str]:
    """Between commas, words that have no number beside them are one cell."""
    cells = [part] if re.fullmatch(_MIXED, part) else _cells(part, listed)
    return phrases(Line(cells)) if any(map(is_quantity, cells)) else [part]


def _refined(cell: str) -> list[str]:
    """A delimited cell, or the numbers in it where tabs only pad another notation."""
    if is_quantity(cell) and (" " not in cell or form_of(cell).marks or re.fullmatch(_MIXED, cell)):
        return [cell]
    parts = [each for part in _PART.findall(cell) for each in _cells(strip_cell(part), False)]
    return parts if parts and all(map(is_quantity, parts)) else [cell]


def _is_grouped(text: str) -> bool:
    """Whether spaces must mark thousands here, as in 12 000 or $1 200."""
    if not _IN_THREES.fullmatch(text) or not (form := form_of(text)).marks:
        return False
    return bool(" 0" in text or re.search("[0-9] [0-9]{3},", text) or form.before.strip("-−+"))


def _cells(part: str, listed: bool) -> list[str]:
    """The cells of text that only spaces split. A colon or an equals sign ends a label."""
    if _is_grouped(part):
        return [part]
    if _RANGE.fullmatch(part):
        return _words(re.sub(" *: *", ":", part), False)
    cells: list[str] = []
    *labelled, last = _LABEL_END.split(part)
    for section in labelled:
        words = _words(section, listed)
        ends = [at + 1 for at, word in enumerate(words) if is_quantity(word)]
        end = max(ends, default=0)
        parts = filter(None, [*words[:end], " ".join(words[end:])])
        cells += parts if cells or len(ends) > 1 else [section]
    return cells + _words(last, listed)


def _words(text: str, listed: bool) -> list[str]:
    text = _OPERATOR.sub(lambda found: found[1] or "×", " ".join(filter(None, text.split(" "))))
    joined = _SPACED_SIGN.sub(lambda sign: sign[0].strip(), text)
    if len(_WORD.findall(joined)) == 1 and (listed or is_numeric(joined)):
        text = joined
    # A minus sign that has drifted from its number. Among a list's numbers it may be a gap.
    start = r"\A" if listed else "(?<![^ ])"
    text = re.sub(rf"{start}([-−]) (?=[0-9.])", r"\1", text)
    words: list[str] = []
    for word in _WORD.findall(text):
        if words and _belong_together(words[-1], word, listed):
            words[-1] += f" {word}"
        elif word not in _JOINING or not words or not is_quantity(words[-1]):
            words.append(word.strip("'\""))
    return words[1:] if words[1:] and words[0] in _JOINING else words


def _belong_together(first: str, second: str, listed: bool) -> bool:
    """A number and its unit, or a number and a group of digits that cannot stand alone."""
    if first[-1:].isdigit():
        is_unit = second in ("%", "‰") or bool(measure_of(second))
        is_letter = len(second) == 1 and second.isalpha()
        is_group = re.match(r"0[0-9]{2}(?![0-9])", second)
        is_unit &= not form_of(first).unit and (listed or not is_letter)
        fits = is_group or is_unit or second in _SCALE_WORDS
    else:
        fits = measure_of(first) == "money"
    return bool(fits and form_of(f"{first} {second}").marks)


def phrases(line: Line) -> list[str]:
    """The cells, with neighbouring words joined if only spaces split them from numbers."""
    if line.delimited or line.listed or not line.figures:
        return line.cells
    cells: list[str] = []
    for cell in line.cells:
        if cells and is_word(cell) and is_word(cells[-1]):
            cells[-1] += f" {cell}"
        else:
            cells.append(cell)
    return cells


def split_items(line: str) -> list[str]:
    """What commas, semicolons, tabs or bars split, without any quotation marks."""
    found = (strip_cell(a[1:-1] if a else b) for a, b in _ITEM.findall(line))
    items = [item for item in found if item]
    return [*items[:-1], re.sub(r"\A(?:and|&) ", "", items[-1])] if items[1:] else items


def split_words(line: str) -> list[str]:
    return [w[1:-1] if re.fullmatch(QUOTED, w) else w for w in _PLAIN_WORD.findall(line)]


def is_symbol(word: str) -> bool:
    """Whether a word is one such as A, I2 or 7, which is never part of a phrase of its like."""
    return bool(_SYMBOL.fullmatch(word))


def join_items(items: Sequence[str]) -> str:
    """A line that `split_items` splits into these again."""
    return ", ".join(f'"{item}"' if re.search("[,;|]", item) else item for item in items)
