"""A table after the steps under `derive`, for every page that takes one."""

import re
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from werkzeug.exceptions import NotFound

from mathcore.columns.labels import LETTER_CASE
from mathcore.errors import InputError, quoted
from mathcore.tables import Source
from mathcore.tables.preparing.formulas import NotNumbersError
from mathcore.tables.preparing.steps import KEY, Preparation, apply_steps, read_steps
from mathcore.tables.preparing.view import Part
from webapp.datasets import access
from webapp.datasets.dataset import Dataset
from webapp.datasets.external.table import TableName, open_table
from webapp.datasets.importing import Column
from webapp.datasets.linked import is_linked
from webapp.datasets.loading import example_named, open_dataset
from webapp.datasets.number_conversion import AS_NUMBERS, DECIMAL
from webapp.datasets.parquet.duckdb_engine import QueriedTable, add_table
from webapp.datasets.sources import for_request

ANSWERS = (AS_NUMBERS, LETTER_CASE, DECIMAL)  # to questions that a stored table can raise
_SECRET_PART = re.compile("-[0-9a-f]{24}$")  # of a private table's address
_Query = Mapping[str, Sequence[str]]


def steps_in(query: _Query) -> list[str]:
    return read_steps(query.get(KEY, ()))


def prepared(dataset: Dataset, query: _Query) -> Dataset:
    """With the query's steps and answers. The steps are done once in a request."""
    settled = {key: query[key] for key in ANSWERS if any(query.get(key, ()))}
    dataset = replace(dataset, query={**dataset.query, **settled}) if settled else dataset
    if not (steps := steps_in(query)):
        return dataset
    rows = dataset.content if isinstance(dataset.content, Path) else id(dataset.content)
    key = KEY, rows, *dataset.converted, repr([steps, settled])

    def attempt() -> nullcontext[tuple[Dataset, Dataset | InputError]]:
        try:  # the first is kept so that no other content is given its id
            return nullcontext((dataset, _prepared(dataset, steps)))
        except InputError as error:
            return nullcontext((dataset, error))

    if isinstance(found := for_request(key, attempt)[1], InputError):
        raise found
    return found


def _prepared(dataset: Dataset, steps: Sequence[str], notices: Sequence[str] = ()) -> Dataset:
    # The site's database cannot be given a table to join.
    source = replace(dataset, in_site_database=False).source()
    joined: list[Dataset] = []

    def opener(name: str) -> tuple[Source, str]:
        return _to_join(dataset, source, joined, name), _SECRET_PART.sub("", name)

    try:
        done = apply_steps(source, steps, opener)
    except NotNumbersError as error:
        # Numbers with a stray word among them are read as any lesson reads them.
        names = [error.column] * (error.column in dataset.names() and not dataset.is_external)
        if (converted := dataset.with_numbers(names, KEY)) is dataset:
            raise
        notes = (f"Column {quoted(names[0])}: {n}" for n in converted.column(names[0]).notes)
        return _prepared(converted, steps, [*notices, *notes])
    done = replace(done, notices=[*notices, *done.notices])
    columns = [_described(part, dataset, done) for part in done.view.parts]
    rows = dataset.rows if done.view.rows is None else done.view.rows
    if dataset.is_external:
        content = replace(dataset.content, source=done.view.source, columns=columns)
    else:
        content = QueriedTable(done.view.source)
    reading = replace(dataset.reading, columns=columns, rows=rows)
    query = {**dataset.query, KEY: steps}
    return Dataset(dataset.title, reading, content, query, preparation=done)


def _described(part: Part, dataset: Dataset, done: Preparation) -> Column:
    column = part.column
    if not any(column.name in report.columns for report in done.reports):
        stored = dataset.column(column.name)
        return stored if part.gaps is None else replace(stored, missing=part.gaps)
    found = Column(column.name, column.kind, part.gaps or 0, column.labels, column.identifier)
    return replace(found, unit=column.unit, ordered=column.ordered, codes=column.codes)


def _to_join(dataset: Dataset, source: Source, joined: list[Dataset], name: str) -> Source:
    """The table of this name, if the visitor may read it, where `source` can reach it."""
    try:
        record = None if example_named(name) or is_linked(name) else access.table(name)
    except NotFound as error:
        raise InputError(KEY, str(error.description)) from None
    home = access.table(dataset.name).connection if dataset.is_external else None
    if (record and record.connection) != home:
        cause = (
            f"{quoted(name)} is not in the same database as this table, so they cannot be joined"
        )
        raise InputError(KEY, f"{cause}. Download the rows that you need, and upload them.")
    if record and home:
        place = TableName(*record.description["place"])
        return open_table(dataset.content.source.session, place, record.reading.columns).source
    joined.append(other := open_dataset(name))
    return add_table(source, f"table_{len(joined)}", other.content, other.columns)
