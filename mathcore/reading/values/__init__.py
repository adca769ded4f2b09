"""What one cell means: a number, a date, a period, a label or a missing value."""

__all__: list[str] = []
