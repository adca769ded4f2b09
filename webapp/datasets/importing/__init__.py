"""The one table reader: files of every format become typed columns, with notices."""

from mathcore.reading.structure.options import AmbiguousFileError, Options, Question
from webapp.datasets.importing.reader import Reader, read_bytes
from webapp.db.models.columns import Column, Reading

__all__ = ["AmbiguousFileError", "Column", "Options", "Question", "Reader", "Reading", "read_bytes"]
