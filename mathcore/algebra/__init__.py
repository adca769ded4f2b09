"""Algebra on expression trees: evaluation, derivatives, linear forms, polynomials and LaTeX."""
