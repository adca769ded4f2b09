"""Pages for distributions of several variables."""
