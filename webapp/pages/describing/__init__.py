"""Lessons that describe data before anything is inferred from them."""
