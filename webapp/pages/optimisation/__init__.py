"""Lessons on roots, minima, linear systems and linear programmes."""
