"""Everything that readers type: numbers, lists, events and questions. No typed text is ever run."""

from mathcore.grammar.numbers import parse_number, parse_numbers
from mathcore.grammar.questions import parse_question

__all__ = ["parse_number", "parse_numbers", "parse_question"]
