"""Roots, minima, linear systems and linear programmes, one module to a method."""
