"""Signing in, a member's own page, and the admin's pages."""
