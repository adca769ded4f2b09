"""What `Lesson.checkable` can say about a number, where its label is not enough."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Checkable:
    label: str
    _: KW_ONLY
    may_be_undefined: bool = False  # None is then an answer, and does not mean “does not apply”
    unless_typed: bool = False  # not offered if the reader gave it, in the field of the same name


@dataclass(frozen=True, kw_only=True)
class Entries(Checkable):
    """Each entry of a list, mapping or matrix, under keys such as x:2, t:income or inverse:1,2."""

    names: str = ""  # the key of the list that names the entries; without one they are numbered
    any_order: bool = False  # books number them differently, so any entry is right
    headline: str = ""  # the key that the page picks from this list; the reader may mean another


A_PROBABILITY = Checkable("probability", may_be_undefined=True)
