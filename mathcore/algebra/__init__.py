"""Algebra on expression trees: evaluation, derivatives, linear forms, polynomials and LaTeX."""

__all__ = ["exact"]  # a module, which loads only when it is asked for
