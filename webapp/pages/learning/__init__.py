"""Lessons on nearness: measuring it, and classifying, clustering and factorising by it."""
