"""Base classes with the calculations that several families share."""
