"""A page for each family of distributions."""
