"""Lessons that predict from counts."""
