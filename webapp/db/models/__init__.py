"""The tables of the site's own database."""
