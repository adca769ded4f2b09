import pytest

from webapp.datasets.importing import Options, read_bytes


@pytest.fixture(scope="session")
def read():
    """A file's columns as lists, and all its notices as one text."""

    def read(content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        reading, table = read_bytes(data, Options(**options))
        assert [column.name for column in reading.columns] == table.column_names
        assert [c.missing for c in reading.columns] == [c.null_count for c in table.columns]
        assert reading.rows == table.num_rows
        return table.to_pydict(), " ".join(reading.all_notices)

    return read
