"""One file for each family of distributions."""

__all__: list[str] = []
