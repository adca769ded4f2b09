"""Accounts, roles, and the one table of what each role may do."""
