"""Simple controls that spell one step of a table's preparation."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from mathcore.errors import InputError, quoted
from mathcore.grammar.questions import spell_column
from mathcore.reading import parse_number, read_numbers
from mathcore.tables import Column, Source, queries
from mathcore.tables.categories import category_text
from mathcore.tables.preparing.dates import PARTS
from mathcore.tables.preparing.stacking import by_measure
from mathcore.tables.preparing.view import free_name
from webapp.datasets.dataset import Dataset
from webapp.lessons.fields import ChoiceField, ChoicesField, Field, Query, TextField
from webapp.lessons.fields.table import TableField

MAX_RECODED = 60
_SIGNS = {"/": "÷", "*": "×", "+": "+", "-": "−", "^": "to the power"}
_SIGN_NAMES = {"/": "per", "*": "times", "+": "plus", "-": "minus", "^": "to"}
_FUNCTIONS = {
    "ln": ("Natural logarithm", "ln({0})"),
    "log10": ("Logarithm to base 10", "log10({0})"),
    "sqrt": ("Square root", "sqrt({0})"),
    "squared": ("Square", "{0}^2"),
    "abs": ("Size, without the sign", "abs({0})"),
    "rounded": ("Nearest whole number", "round({0})"),
    "centred": ("Distance from the mean", "{0} - mean({0})"),
    "z": ("z-score", "({0} - mean({0})) / sd({0})"),
    "share": ("Share of the total", "{0} / sum({0})"),
}
_RELATIONS = {
    "=": "is",
    "!=": "is not",
    ">=": "is at least",
    ">": "is more than",
    "<=": "is at most",
    "<": "is less than",
    "is missing": "is missing",
}
_BINNINGS = {"width": "Of equal width", "count": "With equal counts", "edges": "At these edges"}
_SEPARATORS = {"": "Find it", ";": "Semicolon", ",": "Comma", "|": "Bar", "/": "Slash"}
_UNMATCHED = {"keep": "Keep them, with gaps", "drop": "Leave them out"}


@dataclass(frozen=True)
class _Menu(ChoiceField):
    """A choice that an edit of the steps took away is no fault until a step needs it."""

    def parse(self, text: str) -> str:
        return text


@dataclass(frozen=True)
class _Ticks(ChoicesField):
    def parse(self, text: str) -> str:
        return text


class Controls(NamedTuple):
    fields: Sequence[Field]
    spell: Callable[[], str]


@dataclass(frozen=True)
class Form:
    """The table so far, and what the reader has put in the controls."""

    table: Dataset
    query: Query

    @property
    def source(self) -> Source:
        return self.table.source()

    def columns(self, *kinds: str) -> dict[str, str]:
        """Identifiers come last, and numbers with a stray word count as numbers."""
        headings = sorted(self.table.headings(), key=lambda each: each.identifier)
        return {each.name: each.name for each in headings if not kinds or each.kind in kinds}

    def text(self, field: Field) -> str:
        return field.text(self.query).strip()

    def choice(self, menu: ChoiceField) -> str:
        if not menu.choices:
            raise InputError(menu.name, "This table has no column that suits this step.")
        return ChoiceField.parse(menu, menu.text(self.query))

    def shown(self, menu: ChoiceField) -> str:
        """What the menu shows, which is its first choice unless the query has another."""
        text = menu.text(self.query)
        return text if text in menu.choices else next(iter(menu.choices), "")

    def column(self, menu: ChoiceField) -> str:
        return spell_column(self.choice(menu))

    def number(self, field: Field) -> str:
        if not self.text(field):
            raise InputError(field.name, f"{field.label} is empty. Fill it in.")
        return category_text(float(parse_number(self.text(field), field.name)))

    def assigned(self, formula: str, *words: str) -> str:
        """Under the name that the reader typed, or else a free one made of these words."""
        made = re.sub(r"\W+", "_", "_".join(words)).strip("_")[:90]
        name = self.text(NAME) or free_name(made, self.source.names)
        return f"{spell_column(name)} = {formula}"


def _box(name: str, label: str, hint: str = "") -> TextField:
    return TextField(name, label, optional=True, hint=hint)


def _menu(
    name: str, label: str, choices: dict[str, str], default: str = "", reshapes: bool = False
) -> ChoiceField:
    default = default or next(iter(choices), "")
    return _Menu(name, label, choices, reshapes, default=default, optional=True)


NAME = _box("name", "Name of the new column", "Left empty, it is named for you.")


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _values(texts: Sequence[str]) -> list[str]:
    """Numbers if all are plain numbers, and otherwise text. The word missing is a gap."""
    given = [text for text in texts if text.lower() != "missing"]
    plain = all(re.fullmatch(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?", text) for text in given)
    return [text if plain or text not in given else _quoted(text) for text in texts]


def arithmetic(form: Form) -> Controls:
    numbers = form.columns("number")
    first, sign = _menu("column", "Column", numbers), _menu("sign", "Operation", _SIGNS)
    second = _menu("second", "Second column", numbers, [*numbers, ""][len(numbers) > 1])
    number = _box("number", "Or a number", "It takes the place of the second column.")

    def spell() -> str:
        a, operator = form.column(first), form.choice(sign)
        other = form.number(number) if form.text(number) else form.choice(second)
        b = other if form.text(number) else spell_column(other)
        return form.assigned(
            f"{a} {operator} {b}", form.choice(first), _SIGN_NAMES[operator], other
        )

    return Controls([first, sign, second, number, NAME], spell)


def function(form: Form) -> Controls:
    column = _menu("column", "Column", form.columns("number"))
    which = _menu("function", "Function", {key: label for key, (label, _) in _FUNCTIONS.items()})

    def spell() -> str:
        formula = _FUNCTIONS[form.choice(which)][1].format(form.column(column))
        return form.assigned(formula, form.choice(column), form.choice(which))

    return Controls([column, which, NAME], spell)


def condition(form: Form) -> Controls:
    column = _menu("column", "Where", form.columns())
    relation, value = _menu("relation", "Test", _RELATIONS), _box("value", "Value")
    labels = _box("then", "Then write", "Left empty, it is yes."), _box("otherwise", "Otherwise")

    def spell() -> str:
        test = f"{form.column(column)} {form.choice(relation)}"
        if form.choice(relation) != "is missing":
            is_number = form.choice(column) in form.columns("number") or not form.text(value)
            test += f" {form.number(value) if is_number else _quoted(form.text(value))}"
        if any(map(form.text, labels)):
            texts = [
                form.text(box) or word for box, word in zip(labels, ("yes", "no"), strict=True)
            ]
            test = f"if({test}, {', '.join(_values(texts))})"
        return form.assigned(test, form.choice(column), "test")

    return Controls([column, relation, value, *labels, NAME], spell)


def bins(form: Form) -> Controls:
    column = _menu("column", "Column", form.columns("number"))
    how = _menu("how", "Bins", _BINNINGS)
    hint = "A number such as 4, or edges such as 18, 40, 65. Each bin holds its upper edge."
    sizes = TextField("edges", "How many, or the edges", hint=hint, default="4", optional=True)
    labels = _box("labels", "Labels", "Optional, with commas between: young, middle, old.")

    def spell() -> str:
        method = form.choice(how)
        numbers = read_numbers(f"[{form.text(sizes) or sizes.default}]", sizes.name)
        edges = ", ".join(category_text(float(each)) for each in numbers)
        parts = [form.column(column), f"[{edges}]" if method == "edges" or "," in edges else edges]
        if method == "count" and "," in edges:
            raise InputError(sizes.name, "Give one number of bins, or choose “At these edges”.")
        if names := list(filter(None, map(str.strip, form.text(labels).split(",")))):
            parts.append(f"labels = [{', '.join(map(_quoted, names))}]")
        formula = f"{'qcut' if method == 'count' else 'cut'}({', '.join(parts)})"
        return form.assigned(formula, form.choice(column), "bin")

    return Controls([column, how, sizes, labels, NAME], spell)


def date_part(form: Form) -> Controls:
    column, part = _menu("column", "Column", form.columns("date")), _menu("piece", "Part", PARTS)

    def spell() -> str:
        formula = f"{form.choice(part)}({form.column(column)})"
        return form.assigned(formula, form.choice(column), form.choice(part))

    return Controls([column, part, NAME], spell)


def _categories(source: Source, column: Column) -> dict[str, int]:
    """Each value with its rows, up to one more than can be recoded."""
    cell = source.cell(column)
    with suppress(InputError):  # a question about its capitals comes with the step
        cell = source.sql(column)
    groups = queries.grouped(source, [cell], source.present([column])).limit(MAX_RECODED + 1)
    places = {label: place for place, label in enumerate(column.order)}
    found = sorted(source.fetch(groups), key=lambda row: (places.get(row[0], 0), row[0]))
    return {category_text(value): rows for value, rows in found}


def recode(form: Form) -> Controls:
    source = form.source
    usable = sorted(source.columns, key=lambda each: (each.identifier, not each.order))
    names = {each.name: each.name for each in usable if each.kind != "date"}
    menu = _menu("column", "Column", names, reshapes=True)
    column = source.find(form.shown(menu))
    values = _categories(source, column) if column else {}
    place = source.columns.index(column) if column else 0
    boxes = {
        value: _box(f"to_{place}_{n}", f"{value} ({rows:,}) becomes")
        for n, (value, rows) in enumerate(values.items() if len(values) <= MAX_RECODED else ())
    }

    def spell() -> str:
        name = form.column(menu)
        if len(values) > MAX_RECODED:
            cause = f"{quoted(form.choice(menu))} has more than {MAX_RECODED} values"
            raise InputError(menu.name, f"{cause}. Put it in bins, or type a recode(…) step.")
        if not (changes := {old: form.text(box) for old, box in boxes.items() if form.text(box)}):
            raise InputError(menu.name, "Type a new value for at least one of the old ones.")
        olds = map(_quoted, changes) if column and column.kind == "text" else changes
        pairs = map("{} = {}".format, olds, _values(list(changes.values())))
        return form.assigned(f"recode({name}, {', '.join(pairs)})", form.choice(menu), "recoded")

    return Controls([menu, *boxes.values(), NAME], spell)


def split(form: Form) -> Controls:
    texts = [each for each in form.source.columns if each.kind == "text"]
    texts.sort(key=lambda each: not re.search("[;,|]", "".join(each.labels) or ";"))
    column = _menu("column", "Column", {each.name: each.name for each in texts})
    mark = _menu("separator", "Between the choices", _SEPARATORS)

    def spell() -> str:
        at = form.choice(mark)
        return f"split {form.column(column)}" + f" at {_quoted(at)}" * bool(at)

    return Controls([column, mark], spell)


def stack(form: Form) -> Controls:
    names = form.source.names
    ticks = _Ticks("columns", "Columns to stack", {name: name for name in names}, optional=True)
    holds = {"one": "One measure", "several": "Several, such as score_2021 and bmi_2021"}
    measures = _menu("measures", "These columns hold", holds)
    boxes = {
        "name": _box("names_to", "New column for their names", "Such as month or question."),
        "value": _box(
            "values_to",
            "New column for their values",
            "Such as sales or answer. Several measures keep their own names.",
        ),
    }

    def spell() -> str:
        if len(chosen := ticks.read(form.query)) < 2:
            raise InputError(ticks.name, "Tick at least two columns.")
        key, value = (form.text(box) or free_name(word, names) for word, box in boxes.items())
        lists = by_measure(chosen) if form.text(measures) == "several" else {value: chosen}
        spelt = [", ".join(map(spell_column, each)) for each in (*lists.values(), [key, *lists])]
        return f"stack {'; '.join(spelt[:-1])} as {spelt[-1]}"

    return Controls([ticks, measures, *boxes.values()], spell)


def _partners(form: Form) -> Iterator[tuple[str, str]]:
    if "embed" in form.query.get("view", ()):  # a frame shows nothing of the visitor's own
        return
    for tables in TableField().offered({"table": form.query.get("other", ())}).values():
        yield from (each for each in tables.items() if each[0] != form.table.name)


def join(form: Form) -> Controls:
    tables = {"": "Choose a table", **dict(_partners(form))}
    other = _menu("other", "Table to join", tables, reshapes=True)
    found = TableField().peek({"table": [form.shown(other)]})
    names = {name: name for name in (found.names() if found else ())}
    folded = {name.casefold(): name for name in names}
    shared = next((name for name in form.source.names if name.casefold() in folded), "")
    ours = _menu("key", "Match this table’s column", form.columns(), shared)
    theirs = _menu(
        "other_key", "With that table’s column", names, folded.get(shared.casefold(), "")
    )
    unmatched = _menu("unmatched", "Rows with no partner", _UNMATCHED)

    def spell() -> str:
        if not form.choice(other):
            raise InputError(other.name, "Choose the table to join.")
        keys = " = ".join(dict.fromkeys([form.column(ours), form.column(theirs)]))
        kind = "inner join" if form.choice(unmatched) == "drop" else "join"
        return f"{kind} {form.choice(other)} on {keys}"

    return Controls([other, *([ours, theirs, unmatched] if found else ())], spell)


class StepBuilder(NamedTuple):
    label: str
    hint: str
    controls: Callable[[Form], Controls]


BUILDERS = {
    "arithmetic": StepBuilder("Do arithmetic", "Such as a cost divided by a quantity.", arithmetic),
    "function": StepBuilder("Take a function", "Such as a logarithm or a z-score.", function),
    "condition": StepBuilder(
        "Test a condition", "Such as whether an age is at least 18.", condition
    ),
    "bins": StepBuilder("Put numbers in bins", "Such as ages in three bands.", bins),
    "date": StepBuilder(
        "Take part of a date", "Such as its year or its day of the week.", date_part
    ),
    "recode": StepBuilder(
        "Recode or merge categories",
        "Give several values one new value to merge them. An empty box keeps its value, and the "
        "word missing makes a gap.",
        recode,
    ),
    "split": StepBuilder(
        "Split a multiple-choice column",
        "Answers such as “tea; milk” become a column of yes and no for each choice.",
        split,
    ),
    "stack": StepBuilder(
        "Reshape from wide to long",
        "Columns such as Jan, Feb and Mar become one column of months and one of values.",
        stack,
    ),
    "join": StepBuilder(
        "Join another table", "Each row gains the columns of its partner there.", join
    ),
}
