"""One syntax for arithmetic, functions, equations, programmes, matrix expressions and formulas.

The parser finds the structure only. Each user of it says, in a `Vocabulary`, which names it has.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mathcore.errors import InputError
from mathcore.grammar import literals, paste_errors
from mathcore.grammar.errors import check_length
from mathcore.grammar.expression_parser import Parser
from mathcore.grammar.identifiers import IdentifierReader, unify_spellings
from mathcore.grammar.tokens import SourceText, Token, neighbours, tokenise
from mathcore.grammar.tree import Expression
from mathcore.grammar.vocabulary import UNARY, Vocabulary

MAX_DEPTH = 150
_ANY_NAMES = Vocabulary()


class ExpressionReader:
    """The stretches of a field's text that hold mathematics; by default, all of it.

    They share their variables and their way of writing numbers, and a question about one of them
    respells the whole text. `notices` says what was read in a way that the reader should know of.
    `blanked` is a copy of the text, with spaces in place of anything to be passed over.
    """

    def __init__(
        self,
        text: str,
        field: str,
        example: str,
        vocabulary: Vocabulary = _ANY_NAMES,
        spans: Sequence[tuple[int, int]] | None = None,
        blanked: str = "",
    ) -> None:
        self._source = SourceText(text, field)
        self._example, self._style = example, vocabulary.style
        lines = []
        for start, end in [(0, len(text))] if spans is None else spans:
            check_length(text[start:end], field)
            tokens = tokenise((blanked or text)[start:end], start, self._style == "matrices")
            lines.append(paste_errors.with_raised_points(_with_per_cent_of(tokens), self._source))
        words = IdentifierReader(lines, vocabulary, self._source)
        lines = list(map(words.read, lines))
        if self._style == "matrices":
            lines = list(map(_with_transposes, lines))
        variables = vocabulary.variables
        if variables is None:
            lines = unify_spellings(lines, self._source, ask_powers=self._style == "algebra")
            names = {token.text for line in lines for token in line if token.kind == "name"}
            variables = names - {"e"} if self._style == "algebra" else names
        if self._style != "columns":
            literals.check_exponents(lines, variables, self._style == "linear", self._source)
        lines = [literals.join_numbers(line, self._takes_list) for line in lines]
        lines = [paste_errors.with_powers_of_ten(line, self._source) for line in lines]
        for line in lines:
            if self._style == "matrices":
                paste_errors.check_inverses(line, self._source)
            elif self._style == "algebra" and "e" not in variables:
                paste_errors.check_powers_of_e(line, self._source)
        self._lines = literals.resolve_commas(lines, self._source)

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(self._source.notices))

    def sides(
        self, line: int = 0, fewest: int = 1, most: int = 1
    ) -> tuple[list[Expression], list[str]]:
        """The sides of one stretch, and the relations between them."""
        parser = Parser(self._lines[line], self._source, self._style, self._example)
        sides, relations = parser.sides(fewest, most)
        level = sides
        for _ in range(MAX_DEPTH):
            if not (level := [child for node in level for child in getattr(node, "operands", ())]):
                return sides, relations
        raise self._source.error(f"This chains or nests more than {MAX_DEPTH} operations.")

    def expression(self, line: int = 0) -> Expression:
        return self.sides(line)[0][0]

    def _takes_list(self, token: Token) -> bool:
        if token.kind == "function":  # in log(8,2), the 2 may be meant as a base
            return token.text not in UNARY or token.text == "log"
        return token.kind == "name" and self._style == "matrices"


def parse_expression(
    text: str, field: str, example: str, vocabulary: Vocabulary = _ANY_NAMES
) -> Expression:
    """
    >>> parse_expression("2x² − lnx", "f", "x") == parse_expression("2*x^2 - ln(x)", "f", "x")
    True
    """
    return ExpressionReader(text, field, example, vocabulary).expression()


@contextmanager
def error_context(field: str, subject: str) -> Iterator[None]:
    """Reports any bad input under this field, saying where it is. A question keeps its choices."""
    try:
        yield
    except InputError as error:
        error.field, error.message = error.args = field, f"{subject}: {error.message}"
        raise


def _with_per_cent_of(tokens: list[Token]) -> list[Token]:
    return [
        token._replace(kind="sign", text="*") if (before.sign, token.text) == ("%", "of") else token
        for before, token, _ in neighbours(tokens)
    ]


def _with_transposes(tokens: list[Token]) -> list[Token]:
    """With A^T and A^{T} spelt as A', and A^-T as A'^-1."""
    done: list[Token] = []
    for token in tokens:
        done.append(token)
        texts = [re.sub("^t$", "T", each.text) for each in done[-4:]]
        prime = Token("sign", "'", token.start, token.end)
        if texts[-3:] == ["^", "-", "T"]:
            done[-3:] = [prime, *done[-3:-1], token._replace(kind="number", text="1")]
        elif texts[-2:] == ["^", "T"]:
            done[-2:] = [prime]
        elif texts in (["^", "{", "T", "}"], ["^", "(", "T", ")"]):
            done[-4:] = [prime]
    return done
