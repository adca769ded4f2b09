"""Choices that look random but come from a hash, so that no upgrade can change them."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from typing import TypeVar

Item = TypeVar("Item")


class Draws:
    """The same `names` always give the same run of choices."""

    def __init__(self, *names: str | int) -> None:
        self._name = "/".join(map(str, names))
        self._turns = count()

    def pick(self, items: Sequence[Item]) -> Item:
        digest = sha256(f"{self._name}/{next(self._turns)}".encode()).digest()
        return items[int.from_bytes(digest) % len(items)]

    def between(self, low: int, high: int, step: int = 1) -> int:
        """Both ends are included."""
        return self.pick(range(low, high + 1, step))

    def several(self, items: Sequence[Item], size: int) -> list[Item]:
        """Without replacement."""
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(size)]
