"""The matrix pages."""
