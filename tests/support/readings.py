"""Answers the question that ambiguous text raises."""

import pytest

from mathcore import AmbiguityError


def readings(read, text, **options):
    """What each answer to the question about this text reads as. None may be asked about again."""
    with pytest.raises(AmbiguityError) as asked:
        read(text, "field", **options)
    return [read(choice.changes["field"], "field", **options) for choice in asked.value.choices]
