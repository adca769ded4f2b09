"""Mends words that are misspelt, cut short, run together or split."""

from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches


class Speller:
    """It mends only towards the words of names, where a right guess finds something."""

    def __init__(self, vocabulary: Iterable[str], is_known: Callable[[str], bool]) -> None:
        self._vocabulary, self._is_known = set(vocabulary), is_known

    def mend(self, words: list[str], is_prose: bool) -> Iterator[str]:
        """Prose is full of sound words that no page uses, so it is mended less readily."""
        rest = words[::-1]
        while rest:
            word = rest.pop()
            if rest and {joined := word + rest[-1], f"{joined}s"} & self._vocabulary:
                yield word + rest.pop()
            elif word in self._vocabulary or self._is_known(word):
                yield word
            else:
                yield from self._guess(word, is_prose, is_last=not rest) or [word]

    def _guess(self, word: str, is_prose: bool, is_last: bool) -> list[str]:
        alike = sorted(each for each in self._vocabulary if each[0] == word[0])
        if len(word) > 4 and (close := get_close_matches(word, alike, 1, 0.9)):
            return close
        for cut in range(1, len(word) - 2):
            if {word[:cut], word[cut:]} <= self._vocabulary:
                return [word[:cut], word[cut:]]
        if is_prose or len(word) < 4:
            return []
        longer = [each for each in alike if each.startswith(word) and (is_last or word[4:])]
        swapped = [each for each in alike if sorted(each) == sorted(word)]
        cutoff = 0.76 if len(word) > 6 else 0.8
        return longer[:1] or swapped[:1] or get_close_matches(word, alike, 1, cutoff)
