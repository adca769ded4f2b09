"""A table's parts, typed or in a file: delimiters, headings, totals and identifiers."""

__all__: list[str] = []
