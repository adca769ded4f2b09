"""Decides each column's type from all its cells, and converts them."""
