"""Special functions and searches that stay accurate far into the tails."""

__all__: list[str] = []
