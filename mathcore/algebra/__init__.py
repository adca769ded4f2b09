"""Typed expressions: their values, their derivatives and how they are written."""
