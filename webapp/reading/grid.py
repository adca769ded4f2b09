"""What every file format gives the reader: cells as text, a batch at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import zip_longest

import pyarrow as pa

from mathcore.reading.layout import Layout, Row, find_layout
from mathcore.reading.options import Options
from webapp.reading.cells import Cells
from webapp.reading.vectors import Texts

Batch = list[Texts]  # one array for each column, plain or dictionary-encoded
Prepare = Callable[[Batch], list[Cells]]


class Grid(ABC):
    head: Sequence[Row] = ()
    used: Mapping[str, str] = {}  # the options of this format, as chosen or as found
    sheets: Sequence[str] = ()
    kinds: Sequence[str] = ()  # where the format itself records them
    orders: Mapping[int, Sequence[str]] = {}  # likewise
    notices: Sequence[str] = ()
    done = 0.0  # the share of the file that `batches` has passed

    def layout(self, options: Options) -> Layout:
        return find_layout(self.head, options)

    @abstractmethod
    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        """The rows from `start` on. Each call begins again, and any thread may call `prepare`."""


def batch_of(rows: Sequence[Row], width: int) -> Batch:
    columns = list(zip_longest(*rows, fillvalue=""))[:width]
    columns += [("",) * len(rows)] * (width - len(columns))
    return [pa.array(column, pa.string()) for column in columns]
