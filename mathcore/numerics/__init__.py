"""Floats, decimals and long arithmetic, for every other package."""
