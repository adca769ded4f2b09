"""Regression on any table, and the Zarthan Company as its first example."""
