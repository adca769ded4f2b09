"""Lessons that simulate, from a visible seed."""
