"""The one table reader: text, workbooks and Parquet become typed columns, with notices."""

from mathcore.reading.options import Options, Question, UnsettledError
from webapp.datasets.importing.reader import Reader, open_grid, read_bytes
from webapp.db.models.columns import Column, Reading

__all__ = [
    "Column",
    "Options",
    "Question",
    "Reader",
    "Reading",
    "UnsettledError",
    "open_grid",
    "read_bytes",
]
