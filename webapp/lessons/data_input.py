"""A lesson's data, whether typed, pasted, uploaded or stored, and the menus of its columns."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

from mathcore.columns import Role, Rows, choose
from mathcore.columns.counts import EACH_ROW_ONCE
from mathcore.columns.roles import HOLDS, Picks
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.structure.heading_words import heading_key
from mathcore.tables.count_column import FREQUENCY_NAME
from mathcore.worked import Calculation, answer_of
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import weighted
from webapp.lessons.fields import Field, Inputs, Query
from webapp.lessons.fields.counted_table import CountedTable, count_in, unasked_count
from webapp.lessons.fields.table import TableField

_SEAL = "(as picked "
COUNT = Role(
    "count",
    "Frequencies",
    without=EACH_ROW_ONCE[0],
    hint="A column that says how many cases each row stands for.",
)


@dataclass(frozen=True)
class ColumnMenu(Field):
    """Gives the names that the reader chose for a role, and none if the page is left to pick."""

    widget = "table"
    part = "menu"

    _: KW_ONLY
    role: Role
    table: Dataset = field(compare=False)
    picked: Sequence[str] | None = field(default=None, compare=False)  # unasked; None if it cannot

    @classmethod
    def of(cls, role: Role, table: Dataset, picked: Sequence[str] | None) -> "ColumnMenu":
        options: dict[str, Any] = {"role": role, "table": table, "picked": picked}
        return cls(role.key, role.label, hint=role.hint, optional=True, **options)

    @staticmethod
    def seal(names: Sequence[str]) -> str:
        """Goes with the ticks that the page set, which follow the data until one is changed."""
        return f"{_SEAL}{zlib.crc32(ascii(sorted(names)).encode()):x})"

    @classmethod
    def named(cls, query: Query, key: str) -> list[str]:
        """The columns that the reader asked for under this key."""
        texts = dict.fromkeys(query.get(key, ()))
        names = [text for text in texts if text and not text.startswith(_SEAL)]
        return [] if cls.seal(names) in texts else names

    @property
    def takes(self) -> str:
        role = self.role
        takes = f"up to {max(role.count, role.most)} columns" if role.several else "a column"
        if len(role.kinds) < len(HOLDS):
            takes += f" of {' or '.join(HOLDS[kind] for kind in role.kinds)}"
        takes += " (repeat the key for each)" * role.several
        return takes + f", or “{role.without}”" * bool(role.without)

    def asked(self, query: Query) -> list[str]:
        usual = unasked_count(self.table, query) if self.name == COUNT.key else ""
        return [usual] if usual else self.named(query, self.name)

    def read(self, query: Query) -> list[str]:
        names = list(dict.fromkeys(map(self.parse, self.asked(query))))
        if len(names) > 1 and not self.role.several:
            raise InputError(self.name, f"{self.label} is given twice. Keep one.")
        return names

    def parse(self, text: str) -> str:
        if text == self.role.without or {text, self.role.without} <= {*EACH_ROW_ONCE}:
            return self.role.without
        name = self.table.column(text, self.name).name
        if name not in self._suitable():
            self.table.column(name, self.name, self.role.kinds[0])
        return name

    def offered(self, query: Query) -> list[str]:
        """The columns in the table's order, but with those asked for in the order asked."""
        names = self._suitable()
        asked = [name for name in self.asked(query) if name in names]
        queue = iter(asked)
        ordered = [next(queue) if name in asked else name for name in names]
        return [*filter(None, [self.role.without]), *ordered]

    def unasked(self, query: Query) -> str:
        """What the menu's empty choice does."""
        if self.asked(query):
            return "Let the page pick"
        if self.picked is None:
            return "Choose a column"
        return f"{self.picked[0]} (picked for you)" if self.picked else "None"

    def _suitable(self) -> list[str]:
        return [each.name for each in self.table.headings() if each.kind in self.role.kinds]


@dataclass(frozen=True)
class _CountMenu(ColumnMenu):
    def reading(self, query: Query) -> tuple[list[str], Sequence[str]]:
        """Points out a column that is named like frequencies and has been given no other job."""
        asked = " ".join(text for key in query if key != "data" for text in query[key])
        names = (name for name in self._suitable() if FREQUENCY_NAME.fullmatch(heading_key(name)))
        idle = [] if self.asked(query) else [name for name in names if name not in asked]
        mend = f"says how many cases a row stands for, choose it under “{self.label}”."
        return self.read(query), [f"Each row counts once. If {quoted(n)} {mend}" for n in idle[:1]]


@dataclass(frozen=True)
class UnusedField(Field):
    """Stands for a field that the present source of data has no use for. It gives None."""

    widget = "table"
    part = ""
    takes = "used only with some layouts of table"

    taken: Sequence[str] = ()
    overruled: bool = False  # whether this is typed data, which a table takes the place of

    @property
    def keys(self) -> Sequence[str]:
        return self.taken

    def parse(self, text: str) -> None:
        return None

    def read(self, query: Query) -> None:
        return None

    def reading(self, query: Query) -> tuple[None, Sequence[str]]:
        notice = f"The table is used, and what is typed under “{self.label}” is left out."
        return None, [notice] if self.overruled and self.text(query).strip() else []


@dataclass(frozen=True)
class _RefusedCount(UnusedField):
    """Its `hint` says why a column of frequencies means nothing to this lesson."""

    takes = "nothing"

    def reading(self, query: Query) -> tuple[None, Sequence[str]]:
        if count_in(query):
            raise InputError("table", f"Frequencies have no meaning here. {self.hint} Clear count.")
        return None, []


@dataclass(frozen=True)
class DataInput:
    """A lesson lists `fields` in its form, and its `solve` starts with `read` or `choose`.

    `inputs["table"]` is a `Dataset`, or None when the `typed` fields hold the data. Each of its
    rows comes as often as `count` says, unless the lesson is `weighted` or has a role of that key.
    """

    roles: Sequence[Role] = ()
    typed: Sequence[Field] = ()
    _: KW_ONLY
    label: str = "Table"
    hint: str = ""
    default: str = ""  # the stored table to open when none is given
    start: str = ""  # or else the text that the data box opens with
    optional: bool = False  # whether there may be no table, though nothing is typed either
    max_rows: int = TableField.max_rows
    resets: Sequence[str] = ()  # other keys that make no sense for another table
    source: Callable[..., CountedTable] = CountedTable
    weighted: bool = (
        False  # whether the lesson calls `with_counts`, and so takes any number of cases
    )
    takes_shares: bool = False  # whether it weighs the rows by `shares_of` the table
    no_counts: str = ""  # why frequencies mean nothing to it, if so

    @property
    def _has_count_role(self) -> bool:
        return any(role.key == COUNT.key for role in self.roles)

    @cached_property
    def table(self) -> CountedTable:
        keys = [role.key for role in self.roles]
        keys += [key for each in self.typed for key in each.keys]
        instead = "A table takes the place of typed data." if self.typed else ""
        return self.source(
            label=self.label,
            hint=f"{instead} {self.hint}".strip(),
            default=self.default,
            start=self.start,
            optional=self.optional or bool(self.typed),
            max_rows=self.max_rows,
            resets=[*keys, COUNT.key, *self.resets],
            writes_out=not (self._has_count_role or self.weighted or self.no_counts),
            takes_shares=self.takes_shares,
        )

    def peek(self, query: Query) -> Dataset | None:
        """The table whose columns the roles may take, for `Lesson.form`."""
        return self.table.peek(query) if self._has_count_role else self.table.uncounted(query)

    def count_menu(self, query: Query) -> list[Field]:
        if self._has_count_role:
            return []
        if self.no_counts:
            return [_RefusedCount(COUNT.key, COUNT.label, [COUNT.key], hint=self.no_counts)]
        if table := self.table.peek(query):
            return [_CountMenu.of(COUNT, table, ())]
        return [UnusedField(COUNT.key, COUNT.label, [COUNT.key])]

    def fields(self, query: Query, picks: Picks | None = None) -> list[Field]:
        """The typed fields or else the table's, for `Lesson.form`.

        A lesson that chooses columns by rules of its own passes what it chose as `picks`.
        """
        typed = self.typed
        if self.table.is_given(query):
            typed = [UnusedField(each.name, each.label, each.keys, True) for each in typed]
        table = self.peek(query)
        if table is None:
            idle = (UnusedField(role.key, role.label, [role.key]) for role in self.roles)
            return [*typed, self.table, *idle, *self.count_menu(query)]
        if picks is None:
            with suppress(InputError):
                picks = answer_of(self._chosen(table, self.asked(table, query)))
        menus = (ColumnMenu.of(role, table, (picks or {}).get(role.key)) for role in self.roles)
        return [*typed, self.table, *menus, *self.count_menu(query)]

    def asked(self, table: Dataset, query: Query) -> Mapping[str, list[str]]:
        """The columns that the reader chose for each role."""
        return {role.key: ColumnMenu.of(role, table, None).read(query) for role in self.roles}

    def choose(self, inputs: Inputs) -> Calculation[Picks]:
        """The names of each role's columns, or a question if there are several ways to pick."""
        return self._chosen(inputs["table"], {role.key: inputs[role.key] for role in self.roles})

    def read(self, inputs: Inputs) -> Calculation[tuple[Picks, Rows]]:
        """The names of each role's columns, and the rows that have a value in all of them."""
        picks = yield from self.choose(inputs)
        names = [name for role in self.roles for name in picks[role.key]]
        return picks, (yield from inputs["table"].select(names))

    def with_counts(self, inputs: Inputs) -> Calculation[tuple[Dataset, Array | None]]:
        """For a `weighted` lesson: the table, and how many cases each row is, if not one."""
        name = count_in(inputs)
        return (yield from weighted(inputs["table"], name)) if name else (inputs["table"], None)

    def _chosen(self, table: Dataset, given: Mapping[str, Sequence[str]]) -> Calculation[Picks]:
        takes_all = any(role.most and not given[role.key] for role in self.roles)
        is_small = table.rows <= self.max_rows
        headings = table.with_derivations() if takes_all and is_small else table.headings()
        return choose(self.roles, headings, given, table.preview)
