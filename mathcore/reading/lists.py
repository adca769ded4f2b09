"""A list of numbers, typed in a line or pasted as a column, a row or a block."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.reading.structure.summary_rows import is_statistic
from mathcore.reading.typed import list_notation, list_spellings, list_words
from mathcore.reading.typed.list_words import BAND, first_few
from mathcore.reading.typed.notation import (
    TRANSPOSED,
    named_lists_apart,
    unbracketed,
    unwrapped,
    without_percentages,
)
from mathcore.reading.typed.splitting import Line, is_quantity, is_word, phrases
from mathcore.reading.typed.table import (
    TypedTable,
    check_length,
    counts_up,
    find_table,
    is_sum,
    read_lines,
)
from mathcore.reading.values.cells import MISSING_IN_NUMBERS
from mathcore.reading.values.numbers import (
    Amount,
    amount_at,
    common_unit,
    count_of,
    is_numeric,
    is_spelt_out,
)
from mathcore.reading.values.spellings import places_of
from mathcore.reading.values.units import unit_notices

MAX_LIST_LENGTH = 1000
_MOST_CHOICES = 8
_FREQUENCY = re.compile(r"(?i)f|o|n|freq\w*\.?|counts?|obs\w*\.?|tally|(?:number|no\.?) of .*")
_SIZE = re.compile(r"\A[nN] ?= ?([0-9]{1,4})(?:[:;,]? *\r?\n|: +)|\([nN] ?= ?([0-9]{1,4})\)\.?\Z")


class NumberList(list[Fraction]):
    """The numbers, with their heading, their labels if each had one, and notices on the reading."""

    def __init__(
        self,
        numbers: Iterable[Fraction] = (),
        name: str = "",
        labels: Sequence[str] = (),
        unit: str = "",
        notices: Sequence[str] = (),
    ) -> None:
        super().__init__(numbers)
        self.name, self.labels, self.unit, self.notices = name, labels, unit, notices

    def of(self, wholes: Sequence[Fraction], field: str) -> list[Fraction]:
        """Counts that were typed as percentages of these, or else the numbers as they are."""
        if self.unit != "%" or len(wholes) != len(self):
            return list(self)
        return [count_of(share, whole, field) for share, whole in zip(self, wholes, strict=True)]

    def in_order(self, names: Sequence[str], field: str) -> list[Fraction]:
        """The numbers in the order of these names, where their own labels show one."""
        places = places_of(names, self.labels, field) if names and self.labels else range(len(self))
        return [self[place] for place in places]


def read_numbers(
    text: str,
    field: str = "values",
    *,
    limit: int = MAX_LIST_LENGTH,
    sample: bool = False,
    counts: bool = False,
    classes: bool = False,
    whole: bool = False,
    ratio: bool = False,
    unit: str = "",
    heading: str = "",
) -> NumberList:
    """Up to `limit` numbers. Errors name `field`.

    Args:
        text: Split by spaces, commas, lines or semicolons. start:stop:step includes its ends.
        sample: Leave out missing values, since no place in it pairs with one in another list.
        counts: They count categories, so a column headed Frequency is the one meant.
        classes: A sample may be the frequencies of classes, which come back as its labels.
        whole: No comma is a decimal mark.
        ratio: Colons separate, as in 9:3:3:1.
        unit: That of a table's column that the numbers stand beside.
        heading: The column to take if there are several; by default the one called `field`.

    >>> [float(x) for x in read_numbers("0,5; 1:2:0,5")]
    [0.5, 1.0, 1.5, 2.0]
    """
    reader = _Reader(text, field, limit, sample, counts, unit, heading or field)
    check_length(text, field)
    size = list(map("".join, _SIZE.findall(bare := text.strip(" \r\n"))))
    bare, numbering = list_spellings.without_exercise_number(_SIZE.sub("", bare), field)
    bare = unbracketed(unwrapped(TRANSPOSED.sub("", bare)))
    bare, respelt = list_spellings.resolve_spellings(list_words.with_classes_apart(bare), field)
    if sample:
        list_spellings.check_repeats(bare, field, limit)
    is_exact = text.strip().startswith("[")  # the way to say that every number is data
    bare = re.sub(r"(?<=[0-9%])\.\Z", "", bare) if re.search(r"[\s,]", bare) else bare
    if (ratio or counts) and "\n" not in bare:
        bare = re.sub(r"(?<=[0-9])(?: : |:)(?=[0-9])", ", ", bare)
    bare = named_lists_apart(bare)
    name, bare = _named(without_percentages(bare) if counts else bare)
    bare = list_notation.resolve_notation(bare, field)
    lines, notices = read_lines(bare, field, listed=True, whole=whole or counts)
    notices += (f"Left out: the size, n = {each}." for each in size)
    arranged = _in_pairs(list_words.with_names_beside(_with_foot(lines)))
    found = find_table(arranged, [*numbering, *respelt, *notices])
    table = list_words.without_size(reader.one_column(found, lines))
    table = list_notation.expand_ellipsis(table, field, limit)
    if "\t" not in bare and any(len(line.cells) > 3 for line in lines):
        table = list_words.out_of_sentence(table)
    table = reader.without_gaps(table)
    numbers = reader.numbers(reader.with_words_named(table, found, classes))
    if not is_exact:
        reader.check_total(table, numbers, is_pasted=bool(re.search(r"[\t\n]", bare)))
    numbers.name = numbers.name or name
    return numbers


@dataclass(frozen=True)
class _Reader:
    text: str
    field: str
    limit: int
    sample: bool
    counts: bool
    unit: str
    heading: str

    def _question(self, question: str, tables: dict[str, TypedTable]) -> AmbiguityError:
        texts = {label: _spelt(table) for label, table in tables.items()}
        return AmbiguityError.respelling(self.field, question, texts)

    def one_column(self, table: TypedTable, lines: Sequence[Line]) -> TypedTable:
        """The list, from whatever shape it was given in."""
        if table.texts and not table.labels:
            (_, labels), *others = table.texts
            table = replace(table, labels=labels, texts=others)
        table = table.without_texts()
        if len(table.rows) == 1:
            bare = table.without_totals()
            is_counted = bare.headings and all(map(is_quantity, bare.headings))
            if self.sample and is_counted and bare.width < table.width and bare.labels:
                # Only the word Total made headings of the first row.
                rows, labels = [bare.headings, *bare.rows], [bare.title, *bare.labels]
                return self._chosen(TypedTable(rows, (), labels).transposed(), "row")
            table = bare.transposed()
        if table.width < 2:
            return table
        is_regular = len(set(map(len, table.rows))) == 1
        is_by_row = self._fitting(table.labels) and not self._fitting(table.headings)
        if table.labels and (is_by_row or not table.headings):
            return self._chosen(table.transposed(), "row")
        is_pasted = any(line.delimited for line in lines) and len(table.rows) > 2
        is_paired = is_regular and table.width == 2 and (is_pasted or counts_up(table.column(0)))
        if table.headings or is_paired:
            return self._chosen(table, "column")
        if is_regular and len(table.rows) == 2 and table.width > 3 and counts_up(table.rows[0]):
            return self._chosen(table.transposed(), "row") if self.counts else _flat(table)
        is_block = is_regular and len(table.rows) > 1 and any(line.delimited for line in lines)
        notices = ["The rows are read as one list, one after another."] * is_block
        return _flat(table).noting(*notices)

    def _chosen(self, table: TypedTable, noun: str) -> TypedTable:
        """One of several columns, if their headings or their values show which."""
        names = table.headings or [""] * table.width
        titles = [quoted(name) if name else f"{noun} {j}" for j, name in enumerate(names, 1)]
        places = list(range(table.width))
        fitting = self._fitting(names)
        is_numbered = table.headings and table.is_numbered
        if not fitting and (is_numbered or (self.counts and counts_up(table.column(0)))):
            fitting = places[1:]
        if len(fitting) == 1:
            others = ", ".join(titles[j] for j in places if j not in fitting)
            column = _only(table, fitting[0]).noting(f"This is {titles[fitting[0]]}, not {others}.")
            is_labelled = self.counts and fitting[0] and not table.labels
            return replace(column, labels=table.column(0)) if is_labelled else column
        tables = {f"Only {titles[j]}": _only(table, j) for j in places[:_MOST_CHOICES]}
        if self.sample and (repeated := self._repeated(table)):
            tables[f"Each of {titles[0]}, as often as {titles[1]} says"] = repeated
        tables["All of them, as one list"] = _flat(table.transposed() if noun == "row" else table)
        question = f"There are {table.width} {noun}s of numbers here. Give one, or choose it."
        raise self._question(question, tables)

    def _fitting(self, names: Sequence[str]) -> list[int]:
        """The places of the headings that name this field, or else of those that name counts."""
        own = [at for at, name in enumerate(names) if name.casefold() == self.heading.casefold()]
        tallies = [at for at, name in enumerate(names) if _FREQUENCY.fullmatch(name)]
        return own or tallies * self.counts

    def _repeated(self, table: TypedTable) -> TypedTable | None:
        """The data that a frequency table stands for."""
        times = table.column(1)
        if table.width != 2 or not all(table.column(0)):
            return None
        if not all(re.fullmatch("[0-9]{1,6}", each) for each in times):
            return None
        if not 0 < sum(map(int, times)) <= self.limit:
            return None
        pairs = zip(table.column(0), map(int, times), strict=True)
        return TypedTable([[cell] for cell, count in pairs for _ in range(count)])

    def without_gaps(self, table: TypedTable) -> TypedTable:
        cells = table.column(0)
        absent = [at for at, cell in enumerate(cells) if not is_quantity(cell) and cell != "e"]
        words = [at for at in absent if cells[at] not in MISSING_IN_NUMBERS]
        odd = [cells[at] for at in words if re.search(r"[^\w ./'-]|[0-9]", cells[at])]
        if not all(map(BAND.fullmatch, odd)) or len(absent) == len(cells):
            return table  # the cell at fault is named when it is read
        if not absent and not table.gaps:
            return table
        kept = sorted(set(range(len(cells))).difference(absent))
        labels = table.labels and [table.labels[at] for at in kept]
        rest = replace(table, rows=[table.rows[at] for at in kept], labels=labels)
        first = (words or absent or [0])[0]
        shown = f"{quoted(cells[first])} in place {first + 1}" if absent else "an empty line"
        shown = shown if not absent or cells[first] else f"an empty cell in place {first + 1}"
        count = len(absent) + table.gaps
        more = f", and {count - 1:,} more like it" * (count > 1)
        if not self.sample:
            mend = "Mend it, or take it out along with any number that it pairs with."
            raise InputError(self.field, f"This list has {shown}{more}, and not a number. {mend}")
        if not words:
            return rest.noting(f"Left out: {shown}{more}.")
        question = f"This list has {shown}{more}, and not a number. Should that be left out?"
        tables = {**_stretches(table), "Leave it out": rest}
        raise self._question(f"{question} Mend it, or take it out.", tables)

    def with_words_named(self, table: TypedTable, found: TypedTable, classes: bool) -> TypedTable:
        """With notices of the words in what was `found` that the list has no place for."""
        is_named = not (table.headings or table.labels) and table.title == found.title
        is_told = any(quoted(found.title)[:-2] in notice for notice in table.notices)
        is_line = not found.headings and found.title and not (is_named or is_told)
        lost = [found.title] if is_line else []
        bands = [w for w in (*table.labels, *" ".join(lost).split()) if BAND.fullmatch(w)]
        are_classes = len(bands) > 1 and bool(table.labels) and not lost
        if self.sample and bands[1:] and not (classes and are_classes and _all_bands(table)):
            cells, middles = table.column(0), list_words.midpoints(table, self.limit)
            ways = {"The midpoint of each class, as often as it was counted": middles}
            ways[f"The data are {first_few(cells)}"] = cells
            texts = {label: f"[{', '.join(each)}]" for label, each in ways.items() if each}
            mend = "Give each class one count" if classes else "Give the values themselves"
            question = f"Is {quoted(bands[0])} a class, with a frequency? {mend}, or choose."
            raise AmbiguityError.respelling(self.field, question, texts)
        notices = [f"Left out: the line {quoted(line)}." for line in lost]
        if self.sample and any(table.labels) and not (classes and are_classes):
            labels = [quoted(label) for label in dict.fromkeys(table.labels) if label]
            under = f" under {quoted(found.title)}" * bool(found.title and not lost)
            notices.append(f"Left out: the labels{under} ({first_few(labels)}).")
        return table.noting(*notices)

    def numbers(self, table: TypedTable) -> NumberList:
        amounts: list[Amount] = []
        worked = []
        for place, cell in enumerate(table.column(0), 1):
            start, step, count = self._range(cell, f"Number {place}" if table.rows[1:] else "")
            if len(amounts) + count > self.limit:
                cause = f"The list is too long: it can hold at most {self.limit} numbers."
                raise InputError(self.field, cause)
            amounts.append(start)
            if ":" not in cell and not is_spelt_out(cell):
                worked.append(f"{quoted(cell)} is {input_text(start.value, 10)}")
            amounts += (start._replace(value=start.value + at * step) for at in range(1, count))
        unit = common_unit(amounts, self.field)
        self._check_percentages(table, amounts)
        notices = [*table.notices, *unit_notices([unit] * (unit != self.unit))]
        if worked:
            notices.append(f"Worked out: {'; '.join(worked[:_MOST_CHOICES])}.")
        if worked[_MOST_CHOICES:]:
            notices[-1] += f" So are {len(worked) - _MOST_CHOICES:,} more."
        if self.sample and self.unit != "%" and amounts and amounts[0].unit == "%":
            shown = f"{quoted(table.rows[0][0])} is {float(amounts[0].value):.10g}"
            notices.append(f"Percentages are read as shares: {shown}.")
        return NumberList(
            (each.beside(self.unit) for each in amounts),
            "".join(table.headings) or (table.title if not table.labels else ""),
            table.labels if len(table.labels) == len(amounts) else (),
            unit or "%" * all(each.unit == "%" for each in amounts),
            notices,
        )

    def _range(self, cell: str, place: str) -> tuple[Amount, Fraction, int]:
        """The start, step and length of an item; a lone number has length 1."""
        parts = cell.split(":", 3)
        if len(parts) == 1:
            return amount_at(cell, place, self.field, self.text), Fraction(0), 1
        if len(parts) > 3 or not all(parts) or re.search(r"(?:^|:)0[0-9]", cell):
            raise InputError(self.field, f"{quoted(cell)} is not a range. Write start:stop:step.")
        start, stop, *rest = (amount_at(part, place, self.field, self.text) for part in parts)
        span = stop.value - start.value
        step = rest[0].value if rest else Fraction(1 if span >= 0 else -1)
        if not step or span / step < 0:
            cause = f"{quoted(cell)} never reaches its end."
            raise InputError(self.field, f"{cause} Write start:stop:step.")
        return start, step, span // step + 1

    def _check_percentages(self, table: TypedTable, amounts: Sequence[Amount]) -> None:
        """10, 20, 30% are three percentages, but 0.1 and 20% are two shares."""
        bare = [each.value for each in amounts if not each.unit and abs(each.value) > 1]
        if bare and self.unit != "%" and any(each.unit == "%" for each in amounts):
            cells = [cell.rstrip("% ") for cell in table.column(0)]
            cells = [f"({cell})" if "^" in cell else cell for cell in cells]  # or % binds first
            tables = {
                label: replace(table, rows=[[cell + sign] for cell in cells])
                for label, sign in (("All are percentages", "%"), ("None is", ""))
            }
            raise self._question("Only some have a % sign. Give it to all, or to none.", tables)

    def check_total(self, table: TypedTable, numbers: NumberList, is_pasted: bool) -> None:
        is_data = (self.counts or self.sample) and len(numbers) == len(table.rows)
        if not (is_data and is_pasted) or any(table.labels[-1:]) or len(numbers) < 4 - self.counts:
            return
        if is_sum(numbers[-1], numbers[:-1]) and numbers[-1] > max(numbers[:-1]):
            last = table.rows[-1][0]
            question = f"The last number, {last}, is the sum of the others. Is it their total?"
            rest = replace(table, rows=table.rows[:-1], labels=table.labels[:-1])
            texts = {"Leave it out": _spelt(rest), "It is data": f"[{', '.join(table.column(0))}]"}
            mend = "If it is data, put the list in square brackets."
            raise AmbiguityError.respelling(self.field, f"{question} {mend}", texts)


def _named(text: str) -> tuple[str, str]:
    """The name in "Scores: 12, 15" and the rest, unless other names follow."""
    found = re.fullmatch(r"([^\W\d][^\n\t:=,]*?) *[:=] *([^:=]*)|([A-Z])(\([^()]*\))", text)
    name, rest = filter(None, found.groups()) if found and found[0][-1] not in ":=" else ("", text)
    return name, unbracketed(rest.strip(" \n")) if name else rest


def _with_foot(lines: Sequence[Line]) -> Sequence[Line]:
    """Gives a line of its own to a statistic that closes a list: 12, 15, 21, mean = 16."""
    *above, last = [line for line in lines if any(line.cells)] or [Line([])]
    cells = last.cells
    end = len(cells)
    while end > 3 and is_statistic(cells[end - 2]) and is_quantity(cells[end - 1]):
        end -= 2
    if end == len(cells) or not all(map(is_quantity, cells[end - 2 : end])):
        return lines
    foot = (Line(cells[at : at + 2]) for at in range(end, len(cells), 2))
    return [*above, replace(last, cells=cells[:end]), *foot]


def _in_pairs(lines: Sequence[Line]) -> Sequence[Line]:
    """Red 12, Green 15 or 12 red, 15 green, as a line for each."""
    cells = [cell for line in lines for cell in phrases(line)]
    kinds = "".join("n" if is_numeric(c) else "w" if is_word(c) else " " for c in cells)
    is_paired = re.fullmatch("(?:wn){2,}|(?:nw){2,}", kinds)
    if not is_paired or any(len(line.cells) == 1 for line in lines):
        return lines
    words = 0 if kinds[0] == "w" else 1
    pairs = zip(cells[words::2], cells[1 - words :: 2], strict=True)
    return [Line(list(pair), delimited=True) for pair in pairs]


def _all_bands(table: TypedTable) -> bool:
    """Whether every label could be a class, if only an open one such as “over 60”."""
    return all(re.search("[0-9]", label) for label in table.labels)


def _stretches(table: TypedTable) -> dict[str, TypedTable]:
    """The lists that words may set apart: the data of a sentence, or each of several samples."""
    parts = [(name, run) for name, run in list_words.runs(table) if run]
    long = [(name, run) for name, run in parts if len(run) > 2]
    are_samples = len(long) == len(parts) <= _MOST_CHOICES and all(name for name, _ in parts)
    is_prose = len(long) == 1 and any(" " in name for name, _ in parts)
    if len(parts) < 2 or table.labels or not (are_samples or is_prose):
        return {}
    return {f"Only {first_few(run)}": TypedTable([[cell] for cell in run]) for _, run in long}


def _flat(table: TypedTable) -> TypedTable:
    rows = [[cell] for row in table.rows for cell in _filled_out(row)]
    return TypedTable(rows, title=table.title if not table.labels else "", notices=table.notices)


def _filled_out(row: Sequence[str]) -> Sequence[str]:
    return row[: max((at + 1 for at, cell in enumerate(row) if cell), default=0)]


def _only(table: TypedTable, place: int) -> TypedTable:
    cells = _filled_out(table.column(place))
    headings, labels = table.headings[place : place + 1], table.labels[: len(cells)]
    return replace(table, rows=[[cell] for cell in cells], headings=headings, labels=labels)


def _spelt(table: TypedTable) -> str:
    """Text that reads as this column again."""
    if table.labels or any(table.headings):
        return table.spelt()
    return ", ".join(cell or "NA" for cell in table.column(0))
