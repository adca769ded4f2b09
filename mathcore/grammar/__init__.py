"""Typed mathematics: expressions, events and questions. No typed text is ever run."""

from mathcore.grammar.question_parser import parse_question

__all__ = ["parse_question"]
