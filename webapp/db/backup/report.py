"""What a backup or a restore tells the host."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from webapp.db.backup.contents import TableSummary
from webapp.db.data_folder import (
    TABLES_FOLDER,
)


class Report(NamedTuple):
    tables: int
    notes: list[str]


def indented_list(heading: str, lines: Iterable[object]) -> str:
    return "\n  ".join(map(str, [heading, *lines]))


def damage_lines(faults: Mapping[TableSummary, str]) -> list[str]:
    return [f"{table}, {TABLES_FOLDER}/{table.file}: {why}" for table, why in faults.items()]
