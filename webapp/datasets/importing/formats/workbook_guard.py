"""Loads a workbook in a process of its own, to find whether a worker can afford to.

calamine holds a sheet as a full rectangle, so one far-off cell in a tiny file could take all
memory. This runs as a script: the workbook comes on standard input, and its unpacked size is
the argument.
"""

import io
import sys
from contextlib import suppress

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

MAX_CELLS = 20_000_000
DAMAGED = 1  # the exit status of any uncaught exception
_TOO_LARGE = 3
_SPARE_CELLS = 1_100_000  # beyond one for each byte of the workbook
_LEAST_MEMORY, _MEMORY_PER_BYTE, _MOST_MEMORY = 200_000_000, 50, 3_000_000_000


def _fits(content: bytes, allowance: int) -> bool:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for each in book.sheets_metadata:
        if each.typ == SheetTypeEnum.WorkSheet:
            last = book.get_sheet_by_name(each.name, load_merged_cells=False).end or (0, 0)
            cells = (last[0] + 1) * (last[1] + 1)
            allowance -= cells
            if cells > MAX_CELLS or allowance < 0:
                return False
    return True


if __name__ == "__main__":
    size = int(sys.argv[1])
    allowed = min(_LEAST_MEMORY + _MEMORY_PER_BYTE * size, _MOST_MEMORY)
    with suppress(ImportError, ValueError):  # Windows and macOS set no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (allowed, allowed))
    try:
        sys.exit(0 if _fits(sys.stdin.buffer.read(), _SPARE_CELLS + size) else _TOO_LARGE)
    except MemoryError:
        sys.exit(_TOO_LARGE)
    except CalamineError as error:
        sys.exit(_TOO_LARGE if "limit exceeded" in str(error) else DAMAGED)
