"""Copies a site, running or not, to one ZIP file and back."""
