"""Base classes with the calculations that several families share."""

__all__: list[str] = []
