"""The rows behind a listing that shows only the first few."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from werkzeug.utils import cached_property  # Python 3.11's would lock out other requests

from mathcore.tables.categories import Key, display_value

MAX_ROWS, MAX_CELLS = 500_000, 3_000_000


class Download(Sequence[Any]):
    """Fetched only if someone downloads them. `fetch` is told the most rows to give."""

    def __init__(self, width: int, fetch: Callable[[int], Iterable[Key]]) -> None:
        self._most, self._fetch = min(MAX_ROWS, MAX_CELLS // width), fetch

    def extent(self, rows: int) -> str:
        if rows <= self._most:
            return "The CSV holds all of these rows."
        return f"The CSV holds the first {self._most:,} of these rows, which is its limit."

    @cached_property
    def _rows(self) -> list[Any]:
        return [tuple(map(display_value, row)) for row in self._fetch(self._most)]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, place: Any) -> Any:
        return self._rows[place]
