"""Finds pages by their titles, synonyms, examples and steps, and says which topics have none."""

from webapp.lessons.search.documents import Entry
from webapp.lessons.search.ranking import Results, Search

__all__ = ["Entry", "Results", "Search"]
