"""What every file format gives the reader: cells as text, a batch at a time."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any, TypeVar

import pyarrow as pa

from mathcore.errors import InputError
from mathcore.reading.structure.full_marks import layout_of
from mathcore.reading.structure.layout import Layout, Row, clean_name
from mathcore.reading.structure.options import CHOICES, AmbiguousFileError, Options, Question
from webapp.datasets.importing.column_types.arrow_text import Texts
from webapp.datasets.importing.column_types.cells import Cells

Item = TypeVar("Item")
Result = TypeVar("Result")
Batch = list[Texts]  # one array for each column, plain or dictionary-encoded
Prepare = Callable[[Batch], list[Cells]]

IN_SECONDS = "Durations are read as seconds."
_BATCH_CELLS = 1_000_000
_MOST_THREADS = 6  # each holds a chunk and its cells, so this bounds an import's memory


class Grid(ABC):
    head: Sequence[Row] = ()
    used: Mapping[str, str] = {}  # the options of this format, as chosen or as found
    sheets: Sequence[str] = ()
    kinds: Sequence[str] = ()  # where the format itself records them, so that every row is data
    names: Sequence[str] = ()  # likewise
    orders: Mapping[int, Sequence[str]] = {}  # likewise
    rankings: Collection[int] = ()  # the places of those orders that are known to be rankings
    codes: Mapping[int, Mapping[str, float]] = {}  # likewise
    labels: Mapping[int, str] = {}  # likewise
    has_missing_words = False  # whether NA and the like mean missing, in spite of `kinds`
    notices: Sequence[str] = ()
    notes: Mapping[int, Sequence[str]] = {}  # on columns, by place
    pointed: Mapping[int, str] = {}  # a cell such as 1.234 that the format knows to be a fraction
    done = 0.0  # the share of the file that `batches` has passed

    def layout(self, options: Options) -> Layout:
        if self.kinds:
            return Layout(list(map(clean_name, self.names)), skip=0, header=True, start=0)
        return layout_of(self.head, options, numbered=True)

    def choose_types(self, types: Mapping[int, str]) -> None:  # noqa: B027
        """Hears the reader's choices, for a format that can spell a column in more than one way."""

    @abstractmethod
    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        """The rows from `start` on. Each call begins again, and any thread may call `prepare`."""


@dataclass(frozen=True)
class WholeColumn:
    kind: str  # empty where the cells decide
    values: Any  # an Arrow array of any type that can be cast to text
    notes: Sequence[str] = ()
    order: Sequence[str] = ()
    codes: Mapping[str, float] = field(default_factory=dict)


class WholeGrid(Grid):
    """For a format that can only be parsed all at once."""

    columns: list[WholeColumn]

    @property
    def kinds(self) -> Sequence[str]:  # type: ignore[override]
        return [each.kind for each in self.columns]

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        self.notes = {place: each.notes for place, each in enumerate(self.columns)}
        self.orders = {place: each.order for place, each in enumerate(self.columns)}
        self.codes = {place: each.codes for place, each in enumerate(self.columns)}
        rows, size = len(self.columns[0].values), _BATCH_CELLS // width

        def prepared(first: int) -> list[Cells]:
            parts = (each.values[first : first + size] for each in self.columns[:width])
            return prepare([part.cast(pa.string()).fill_null("") for part in parts])

        with closing(prefetched(prepared, range(start, rows, size))) as batches:
            for first, batch in batches:
                self.done = min((first + size) / rows, 1)
                yield batch


def undecodable(encoding: str) -> AmbiguousFileError:
    text = f"The file is not {encoding.upper()} text. Which encoding is it in?"
    return AmbiguousFileError(Question("encoding", text, [*CHOICES["encoding"]]))


def batch_of(rows: Sequence[Row], width: int) -> Batch:
    columns = list(zip_longest(*rows, fillvalue=""))[:width]
    columns += [("",) * len(rows)] * (width - len(columns))
    return [pa.array(column, pa.string()) for column in columns]


@contextmanager
def refusing(errors: tuple[type[Exception], ...], message: str) -> Iterator[None]:
    """Turns a parser's errors into one about the file."""
    try:
        yield
    except errors as error:
        raise (error if isinstance(error, InputError) else InputError("file", message)) from None


def prefetched(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[tuple[Item, Result]]:
    """Each item with its result, in order. Threads work on the next few: Arrow releases the GIL."""
    count = min(pa.cpu_count(), _MOST_THREADS)
    with ThreadPoolExecutor(count) as threads:
        started = ((item, threads.submit(work, item)) for item in items)
        waiting = deque(islice(started, count))
        while waiting:
            waiting.extend(islice(started, 1))
            item, future = waiting.popleft()
            yield item, future.result()
