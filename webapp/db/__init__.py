"""The site's own database, its data folder and its backups."""
