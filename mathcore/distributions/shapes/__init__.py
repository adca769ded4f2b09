"""Calculations that several families share, as classes for them to extend."""
