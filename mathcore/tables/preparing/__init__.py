"""Steps that make a new table of an old one in SQL, and leave the stored rows as they are."""

__all__: list[str] = []
