"""Tables stored here: a Parquet file each, asked through DuckDB."""
