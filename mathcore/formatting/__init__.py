"""Numbers, formulas and steps as plain text and LaTeX."""
