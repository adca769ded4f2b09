"""Arrow's parser, for chunks whose rows are all whole, equally long and properly quoted."""

import io
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from mathcore.reading.structure.delimiters import CHARACTERS
from webapp.datasets.importing.column_types.arrow_text import is_repetitive, packed
from webapp.datasets.importing.formats.chunks import chunks_of
from webapp.datasets.importing.formats.grid import Batch

# One for each byte of a chunk, the first byte lowest. Listing the places of quotation marks
# instead takes nearly three times as long.
Bits: TypeAlias = NDArray[np.uint64]

_SHORTEST = 2000  # below this, Python's parser has finished before Arrow's is set up
_SAMPLE_BYTES = 1 << 19


def parse(chunk: bytes, delimiter: str, types: Sequence[Any]) -> tuple[Batch, int] | None:
    """Its cells and count of lines. None if it needs Python's parser, which names a faulty line."""
    if len(chunk) < _SHORTEST or delimiter == "aligned":
        return None
    mark = CHARACTERS.get(delimiter, " " if delimiter == "space" else "\x1f")
    quotes = b'"' in chunk
    if delimiter == "space":
        chunk = _with_line_feeds(chunk)
        if not quotes:
            single = pc.replace_substring_regex(chunk, "[ \t]+", " ")
            chunk = pc.replace_substring_regex(single, "(?m)^ | $", "").as_py()
        # Runs of spaces cannot be closed up here, since some may be inside quotes.
        elif any(gap in b"\n%b\n" % chunk for gap in (b"  ", b"\t", b"\n ", b" \n")):
            return None
    breaks_in_cells = 0
    if quotes:
        quote, feed, back = (_places(chunk, each) for each in '"\n\r')
        inside = _between_pairs(quote)
        if not _is_well_quoted(quote, inside, feed | back | _places(chunk, mark), len(chunk)):
            return None
        if (back & inside).any():
            return parse(_with_line_feeds(chunk), delimiter, types)
        breaks_in_cells = int(np.bitwise_count(feed & inside).sum())
    try:
        batch = read_columns(chunk, mark, types)
    except pa.ArrowInvalid:
        return None
    return batch, len(batch[0]) + breaks_in_cells


def read_columns(chunk: bytes, mark: str, types: Sequence[Any]) -> Batch:
    """Raises ArrowInvalid for a row of another length, or for text that is not UTF-8."""
    # One check of the whole chunk is quicker than one for each cell.
    packed(np.array([0, len(chunk)], np.int32), np.frombuffer(chunk, np.uint8)).validate(full=True)
    named = {str(place): each for place, each in enumerate(types)}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(chunk),
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=len(chunk) + 1, column_names=[*named]
        ),
        pyarrow.csv.ParseOptions(delimiter=mark, newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(check_utf8=False, column_types=named),
    )
    return [each.chunk(0) for each in table.combine_chunks().columns]


def cheapest_types(chunk: bytes, delimiter: str, width: int) -> list[Any]:
    """Where the first rows repeat, Arrow lists a column's distinct values while it parses."""
    types = [pa.string()] * width
    if len(chunk) < 2 * _SAMPLE_BYTES:
        return types
    sample = parse(next(chunks_of(io.BytesIO(chunk), "utf-8", _SAMPLE_BYTES)), delimiter, types)
    listed = pa.dictionary(pa.int32(), pa.string())
    return [listed if is_repetitive(c) else c.type for c in sample[0]] if sample else types


def _with_line_feeds(chunk: bytes) -> bytes:
    return chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk


def _places(chunk: bytes, character: str) -> Bits:
    """There is always a spare bit after the last byte's."""
    bits = np.zeros(len(chunk) // 64 + 1, "<u8")
    if ord(character) in chunk:
        found = np.packbits(np.frombuffer(chunk, np.uint8) == ord(character), bitorder="little")
        bits.view(np.uint8)[: len(found)] = found
    return bits


def _between_pairs(quotes: Bits) -> Bits:
    """From each odd quotation mark up to the next: a running XOR, within words and then across."""
    inside = quotes.copy()
    for shift in (1, 2, 4, 8, 16, 32):
        inside ^= inside << shift
    inside[1:] ^= -np.bitwise_xor.accumulate(inside[:-1] >> 63)
    return inside


def _is_well_quoted(quotes: Bits, inside: Bits, separators: Bits, length: int) -> bool:
    """Whether quotation marks come in pairs, each round a whole cell or doubled inside one."""
    edges = separators | quotes
    edges[-1] |= np.uint64(1 << length % 64)
    after_edge, before_edge = edges << 1, edges >> 1
    after_edge[0] |= 1
    after_edge[1:] |= edges[:-1] >> 63
    before_edge[:-1] |= edges[1:] << 63
    stray = quotes & ~(inside & after_edge | ~inside & before_edge)
    return not (inside[-1] >> 63 or stray.any())
