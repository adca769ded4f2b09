"""Data as people type and paste it. A cell means the same in a list, a matrix and a file."""
