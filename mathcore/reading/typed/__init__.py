"""How typed text becomes a small table of cells, which the readers start from."""

__all__: list[str] = []
