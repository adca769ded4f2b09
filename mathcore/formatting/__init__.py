"""Numbers, formulas and steps as plain text, LaTeX and Markdown."""

__all__ = ["numbers", "reprs"]  # not imported here: `mathcore.worked` needs `reprs` without NumPy
