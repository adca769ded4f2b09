"""Checked arrays, floats, decimals and long arithmetic, for every other package."""

__all__ = ["arrays"]  # not imported here: `mathcore.worked` needs `floats` without NumPy
