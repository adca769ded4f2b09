"""The form field through which any lesson takes a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import lru_cache

from flask import g, request
from werkzeug.exceptions import NotFound

from mathcore.errors import InputError
from mathcore.reading.points import pairs_as_table
from mathcore.reading.structure.options import LABELS, PER_COLUMN, assignments
from webapp.datasets import access
from webapp.datasets.dataset import Dataset
from webapp.datasets.examples import EXAMPLES, ExampleTable
from webapp.datasets.importing import AmbiguousFileError, Options, read_bytes
from webapp.datasets.loading import example_named, open_dataset
from webapp.datasets.number_conversion import PREFIX, reading_question
from webapp.datasets.preparing import ANSWERS, prepared, steps_in
from webapp.lessons.fields.base import Query
from webapp.lessons.fields.steps import StepsField
from webapp.render.links import address

_OPTIONS = [name for name in (*LABELS, *PER_COLUMN) if name not in ("sheet", "encoding", "hidden")]
DATA_KEYS = ("data", *(PREFIX + option for option in _OPTIONS))
KEYS = tuple(dict.fromkeys(("table", "where", "derive", *DATA_KEYS, *ANSWERS)))


@dataclass(frozen=True)
class TableField(StepsField):
    """Gives a `Dataset`, from `table` or else from `data`, after `derive` and `where`."""

    widget = "table"
    part = "source"  # of that widget

    name: str = "table"
    label: str = "Table"
    _: KW_ONLY
    max_rows: int = 5_000_000
    # Keys that name columns, and go when the table changes.
    resets: Sequence[str] = field(default=(), compare=False)
    start: str = field(default="", compare=False)  # the text of `data`, if the URL has none

    @property
    def keys(self) -> Sequence[str]:
        return KEYS

    @property
    def takes(self) -> str:
        return f"a table of up to {self.max_rows} rows"

    @property
    def dependants(self) -> set[str]:
        """The keys that make no sense for another table."""
        return {*KEYS[1:], *self.resets, "step", "part"}

    def read(self, query: Query) -> Dataset | None:
        for key in ("table", "data", "where"):
            if len(set(query.get(key, ()))) > 1:
                raise InputError(key, f"{key} is given twice. Keep one.")
        dataset = self.whole(query)
        if dataset is None:
            if self.optional and steps_in(query):
                raise InputError("derive", "New columns need a table. Choose one, or clear this.")
            if self.optional:
                return None
            raise InputError("table", "There is no table. Choose one, paste one or upload a file.")
        if where := _text(query, "where").strip():
            dataset = dataset.filtered(where)
            if not dataset.rows:
                raise InputError("where", "No row passes this filter. Loosen it, or clear it.")
        if dataset.rows > self.max_rows:
            cause = f"This page takes up to {self.max_rows:,} rows, and here are {dataset.rows:,}."
            raise InputError("where", f"{cause} Filter them, or use a smaller table.")
        return dataset

    def peek(self, query: Query) -> Dataset | None:
        """The unfiltered table, for `Lesson.form` to list its columns; None if it has a fault."""
        # A fault in a step is no reason to take the menus away.
        for each in [query, {**query, "derive": ()}][: 1 + bool(steps_in(query))]:
            with suppress(InputError, NotFound):
                return self.whole(each)
        return None

    def parse(self, text: str) -> Dataset:
        return open_dataset(text)

    def whole(self, query: Query) -> Dataset | None:
        return prepared(self._opened(query), query) if self.is_given(query) else None

    def _opened(self, query: Query) -> Dataset:
        if name := self.text(query):
            return self.parse(name)
        return from_text({**query, "data": [self.data(query)]})

    def data(self, query: Query) -> str:
        return _text(query, "data") if "data" in query else self.start

    def is_given(self, query: Query) -> bool:
        """Whether there is a table, even one that cannot be read."""
        return bool(self.text(query) or self.data(query).strip())

    def text(self, query: Query) -> str:
        """The name of the stored table, if one is chosen."""
        return _text(query, "table").strip() or ("" if "data" in query else self.default)

    def example(self, query: Query) -> ExampleTable | None:
        return example_named(self.text(query))

    def offered(self, query: Query) -> dict[str, dict[str, str]]:
        """The tables to list, by heading."""
        own = {entry.slug: entry.title for entry in access.own_tables()}
        public = {each.slug: each.title for each in access.public_tables() if each.slug not in own}
        shared = {entry.slug: entry.title for entry in access.shared_tables()}
        # An admin can open a table that is in none of these lists.
        listed = own | shared | public
        opened = {slug: t.title for slug, t in g.get("tables", {}).items() if slug not in listed}
        chosen = self.example(query)
        examples = {self.text(query) if t == chosen else t.name: t.title for t in EXAMPLES.values()}
        return {
            "Your tables": own,
            "Shared with you": shared,
            "Open to you as an admin": opened,
            "Public tables": public,
            "Example tables": examples,
        }

    def carried(self, query: Query) -> list[tuple[str, str]]:
        """The answers on how to read the table, which the form passes on unseen."""
        keys = ANSWERS if self.text(query) else KEYS[KEYS.index("data") + 1 :]
        return [(key, text) for key in keys for text in query.get(key, ())]

    def onward(self, query: Query) -> str:
        """Where an upload comes back to."""
        dropped = {"table", *self.dependants}
        return address(request.path, {k: texts for k, texts in query.items() if k not in dropped})


def _text(query: Query, key: str) -> str:
    return query[key][-1] if query.get(key) else ""


def from_text(query: Query) -> Dataset:
    """The table in `data`, read with the query's options."""
    return _from_text(tuple((key, tuple(query[key])) for key in DATA_KEYS if key in query))


@lru_cache(32)
def _from_text(items: tuple[tuple[str, tuple[str, ...]], ...]) -> Dataset:
    query = dict(items)
    try:
        options = Options()
        for key, texts in items[1:]:
            option, given = key.removeprefix(PREFIX), list(filter(None, texts))
            value = assignments(option, given) if option in PER_COLUMN else texts[-1]
            options = replace(options, **{option: value})  # type: ignore[arg-type]
        text = pairs_as_table(_text(query, "data"))
        return Dataset("Data", *read_bytes(text.encode(), options), query)
    except AmbiguousFileError as error:
        if error.field in _OPTIONS:
            raise reading_question(error) from None
        raise InputError("data", "This is not text. Paste the cells of a table.") from None
    except InputError as error:
        key = PREFIX + error.field if error.field in _OPTIONS else "data"
        raise InputError(key if key in query else "data", error.message) from None
