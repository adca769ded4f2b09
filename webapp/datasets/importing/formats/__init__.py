"""Each file format, read as batches of text cells."""
