"""Column names that a formula holds without backticks, although they do not look like names."""

import re
from collections.abc import Iterator, Sequence

from mathcore.errors import quoted
from mathcore.grammar.tokens import WORD, Edit, SourceText, apply_edits, neighbours, tokenise
from mathcore.grammar.vocabulary import UNARY

_QUOTED = r"`(?:[^`]|``)*`"
_NUMERAL = re.compile(r"[0-9]+(?:\.[0-9]+)?")
_TERM_STARTS = ("", "~", "=", "+", "-", "*", ":", "(")


def backticked(name: str) -> str:
    return f"`{name.replace('`', '``')}`"


def with_backticks(text: str, names: Sequence[str], field: str) -> str:
    """
    >>> with_backticks("net pay ~ 2019 + I(m²/2) + .", ["net pay", "2019", "m²"], "formula")
    '`net pay` ~ `2019` + I(`m²`/2) + `.`'
    """
    lowered, columns = text.lower(), set(names)
    awkward = [name for name in names if name.lower() in lowered and _is_awkward(name, columns)]
    spellings = {name.lower(): name for name in awkward} | {name: name for name in awkward}
    longest_first = "|".join(map(re.escape, sorted(awkward, key=len, reverse=True)))
    pattern = rf"""{_QUOTED}|"([^"`]+)"|“([^”`]+)”|(?<![\w.])'([^'`]+)'"""
    pattern += rf"|(?<![\w.])((?i:{longest_first or '(?!)'})|\.)(?![^\W²³]|\.)"

    def respelt(match: re.Match[str]) -> str:
        if not match.lastindex:
            return match[0]
        name = match[match.lastindex]
        return backticked(spellings.get(name) or spellings.get(name.lower(), name))

    text = re.sub(pattern, respelt, text)
    if any(map(_NUMERAL.fullmatch, names)):
        text = apply_edits(text, _numbered_columns(SourceText(text, field), columns))
    return text


def _is_awkward(name: str, columns: set[str]) -> bool:
    """Whether the name needs backticks, and is not also a formula in other columns, as a+b is."""
    if re.fullmatch(WORD, name) or _NUMERAL.fullmatch(name) or not re.search(r"\w|[%#$]", name):
        return False
    words = set(re.findall(WORD, name))
    is_formula = bool(words & columns) and words <= {*columns, *UNARY, "I", "C"}
    return not (is_formula and re.fullmatch(r"[\w .()]*[-+*:^(][-+*:^\w .()]*", name))


def _numbered_columns(source: SourceText, columns: set[str]) -> Iterator[Edit]:
    """Numbers that name columns, such as 2019. In arithmetic, one may be only a number."""
    tokens = tokenise(source.text)
    calls: list[list[int]] = []  # the tokens of each outermost call
    depth, on_right = 0, False
    for index, (before, token, after) in enumerate(neighbours(tokens)):
        on_right |= token.sign in ("~", "=")
        if token.sign in ("(", "⁽") and (depth or before.kind in ("word", "function")):
            calls += [[]] * (not depth)
            depth += 1
        elif token.sign == ")" and depth:
            depth -= 1
        elif depth:
            calls[-1].append(index)
        elif token.kind == "number" and token.text in columns:
            edit = token.start, token.end, backticked(token.text)
            if token.text in ("0", "1") and on_right and ":" not in (before.sign, after.sign):
                raise _column_or_number(source, edit, "The intercept")
            if before.sign in _TERM_STARTS or before.kind in ("word", "function"):
                yield edit
    for call in calls:
        has_column = any(
            tokens[k].kind == "quoted" or (tokens[k].kind == "word" and tokens[k].text in columns)
            for k in call
        )
        for before, token in ((tokens[k - 1], tokens[k]) for k in call):
            is_operand = before.sign not in ("^", "⁽", ",", "=")
            if token.kind == "number" and token.text in columns and is_operand:
                edit = token.start, token.end, backticked(token.text)
                if not has_column:
                    yield edit
                else:
                    raise _column_or_number(source, edit, "The number")


def _column_or_number(source: SourceText, edit: Edit, meaning: str) -> Exception:
    start, end, column = edit
    digits = source.text[start:end]
    number = digits + ("0" if "." in digits else ".0")
    return source.question(
        f"Is {quoted(digits)} the column? Type {column} if it is, and {number} if not.",
        {f"The column {digits}": [edit], f"{meaning} {digits}": [(start, end, number)]},
    )
