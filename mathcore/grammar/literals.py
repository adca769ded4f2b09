"""The numbers inside typed mathematics: 0,5 and 1,200, mixed fractions, and 2e+4 beside an e."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal
from fractions import Fraction

from mathcore.errors import AmbiguityError, quoted
from mathcore.grammar.tokens import (
    BRACKETS,
    CURRENCIES,
    NO_TOKEN,
    SUPERSCRIPT,
    SourceText,
    Token,
    neighbours,
)

MAX_NUMBER_LENGTH = 100
_EITHER = re.compile(r"[1-9][0-9]{0,2},[0-9]{3}")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]*)?")
_DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[1-9][0-9]{0,2}(?:\.[0-9]{3})+),[0-9]+(?:[eE][+-]?[0-9]+)?")
_SCIENTIFIC = re.compile(r"([0-9.]+)([eE])([+-]?)([0-9]+)")


class ScaleError(AmbiguityError):
    """A question on the size of a number, which a caller who knows what is likely can settle."""


def number_of(token: Token, source: SourceText) -> Fraction:
    if token.value is not None:
        return token.value
    if len(token.text) > MAX_NUMBER_LENGTH:
        raise source.error(f"A number can have at most {MAX_NUMBER_LENGTH} characters.")
    # Checked first, because 1e999999999 would never finish as a fraction.
    power = int(token.text.lower().partition("e")[2] or 0)
    if abs(power) > 500 or (Decimal(token.text) and not 0 < float(token.text) < float("inf")):
        cause = f"{quoted(token.text)} is out of range"
        raise source.error(f"{cause}: sizes go from 5e-324 to 1.7e308.")
    return Fraction(token.text)


def join_numbers(tokens: list[Token], takes_list: Callable[[Token], bool]) -> list[Token]:
    """With the parts of 1,200 or 1 200 or 1 1/2 as one number. Commas are settled later.

    Between the brackets that follow a token which `takes_list`, a comma always separates.
    """
    done: list[Token] = []
    lists = [False]
    for before, token, after in neighbours(tokens):
        if token.sign in (*BRACKETS, SUPERSCRIPT):
            lists.append(takes_list(before))
        elif token.sign in BRACKETS.values() and lists[1:]:
            lists.pop()
        done.append(token)
        if token.kind == "number" and before.sign != "^":
            _join_last(done, commas=not lists[-1], is_raised=after.sign in ("^", SUPERSCRIPT))
    return done


def _join_last(done: list[Token], commas: bool, is_raised: bool) -> None:
    fifth, fourth, third, before, last = [*[NO_TOKEN] * 4, *done[-5:]][-5:]
    if before.kind == "number" and before.text.isdecimal() and third.sign != "^":
        if last.value is not None and len(before.text) < MAX_NUMBER_LENGTH:
            done[-2:] = [_merged(before, last, last.text, int(before.text) + last.value)]
        elif re.fullmatch(r"[0-9]{3}(\.[0-9]*)?", last.text):
            done[-2:] = [_merged(before, last, before.text + last.text)]
    elif third.kind != "number" or third.value is not None or before.spaced or last.spaced:
        return
    elif before.sign == "," and commas:
        done[-3:] = [_merged(third, last, f"{third.text},{last.text}")]
    elif before.sign == "/" and fourth.kind == "number" and fifth.sign not in ("^", "/"):
        text = f"{fourth.text} {third.text}/{last.text}"
        if re.fullmatch(r"[0-9]{1,20} [0-9]{1,2}/[0-9]{1,3}", text):
            whole, top, bottom = (int(each.text) for each in (fourth, third, last))
            if top < bottom and not is_raised:
                done[-4:] = [_merged(fourth, last, text, whole + Fraction(top, bottom))]


def _merged(first: Token, last: Token, text: str, value: Fraction | None = None) -> Token:
    return first._replace(text=text, end=last.end, value=value)


def resolve_commas(lines: list[list[Token]], source: SourceText) -> list[list[Token]]:
    """1,200 is read as the other numbers of the text suggest; if they do not, it is a question."""
    numbers = [token for line in lines for token in line if token.kind == "number"]
    marks = {token: _comma_is(token, source) for token in numbers if "," in token.text}
    unsettled = [token for token, mark in marks.items() if not mark]
    evidence = set(marks.values()) - {""}
    if any(re.fullmatch(r"(0?\.[0-9]+|[0-9]+\.(?![0-9]{3}$)[0-9]+)", t.text) for t in numbers):
        evidence.add("thousands")
    if unsettled:
        typed = unsettled[0].text
        whole, decimal = _as_thousands(typed), _as_decimal(typed)
        if len(evidence) != 1:
            edits = {
                spell(typed): [(each.start, each.end, spell(each.text)) for each in unsettled]
                for spell in (_as_thousands, _as_decimal)
            }
            question = f"{quoted(typed)} is ambiguous. Type {whole} or {decimal}."
            raise ScaleError(source.field, question, source.question(question, edits).choices)
        marks |= dict.fromkeys(unsettled, *evidence)
        reading = whole if "thousands" in evidence else decimal
        source.notices.append(f"{quoted(typed)} is read as {reading}, to match the other numbers.")

    def settled(token: Token) -> Token:
        if token not in marks:
            return token
        if marks[token] == "thousands":
            return token._replace(text=_as_thousands(token.text))
        return token._replace(text=token.text.replace(".", "").replace(",", "."))

    return [list(map(settled, line)) for line in lines]


def _as_thousands(text: str) -> str:
    return text.replace(",", "")


def _as_decimal(text: str) -> str:
    """Without closing zeros, since 25.000 is 25000 to many readers."""
    return text.replace(",", ".").rstrip("0").rstrip(".")


def _comma_is(token: Token, source: SourceText) -> str:
    if _EITHER.fullmatch(token.text):
        is_price = source.text[: token.start].endswith(tuple(CURRENCIES.replace("€", "")))
        return "thousands" if is_price else ""
    if _THOUSANDS.fullmatch(token.text):
        return "thousands"
    if _DECIMAL_COMMA.fullmatch(token.text):
        return "decimal"
    mend = "Write numbers like 1000 or 2.5, with a space after a comma that separates"
    raise source.error(f"The commas in {quoted(token.text)} cannot be read. {mend}.")


def check_exponents(
    lines: list[list[Token]], variables: Collection[str], any_name: bool, source: SourceText
) -> None:
    """Ask about 2e+4 where e is a variable, or may be one because `any_name` can."""
    doubtful = []
    for line in lines:
        for _, token, after in neighbours(line):
            if token.kind == "number" and (match := _SCIENTIFIC.fullmatch(token.text)):
                _, letter, sign, digits = match.groups()
                name = letter if sign else letter + digits
                is_term = any_name and sign == "+" and after.kind == "name" and not after.spaced
                if name in variables or is_term:
                    number_of(token, source)
                    doubtful.append((token, name, f"{match[1]}*{token.text[len(match[1]) :]}"))
    if doubtful:
        token, name, product = doubtful[0]
        number = f"{Decimal(token.text):f}"
        products = [(each.start, each.end, text) for each, _, text in doubtful]
        numbers = [(each.start, each.end, f"{Decimal(each.text):f}") for each, _, _ in doubtful]
        raise source.question(
            f"Does {quoted(token.text)} hold the variable {name}? Type {product} or {number}.",
            {f"{name} is a variable: {product}": products, f"It is the number {number}": numbers},
        )
