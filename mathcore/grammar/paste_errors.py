"""Damage that pasting from print does to mathematics: lowered powers and raised points."""

import re

from mathcore.errors import quoted
from mathcore.grammar.tokens import NO_TOKEN, SUPERSCRIPT, Edit, SourceText, Token, neighbours

_POWERS = ("^", SUPERSCRIPT)
_DOTS = tuple("·⋅∙•")
_CONSTANTS = ("e", "pi")
_MANTISSA = re.compile(r"[1-9](?:[.,][0-9]+)?")
_TEN_AND_POWER = re.compile(r"10(?:[2-9]|[1-3][0-9])")


def _is_whole(token: Token) -> bool:
    return token.kind == "number" and token.text.isdecimal()


def _either(source: SourceText, first: Token, last: Token, *edits: Edit) -> Exception:
    """A question on the text from `first` to `last`, which each edit settles one way."""
    text = source.text
    readings = {
        text[first.start : a] + new + text[b : last.end]: [(a, b, new)] for a, b, new in edits
    }
    return source.two_readings(text[first.start : last.end], readings)


def with_raised_points(tokens: list[Token], source: SourceText) -> list[Token]:
    """0·35 is a decimal and 3·10⁸ a product, but 2·5 may be either."""
    done = list(tokens)
    for place, (before, whole, dot, part, after) in reversed([*enumerate(neighbours(tokens, 3))]):
        mark = source.text[whole.end : part.start]
        if not (_is_whole(whole) and _is_whole(part) and mark in _DOTS) or before.sign == "^":
            continue
        is_alone = not any(source.text[each.start : each.end] in _DOTS for each in (before, after))
        if part.text != "0" and (whole.text == "0" or (is_alone and part.text[0] == "0")):
            decimal = whole._replace(text=f"{whole.text}.{part.text}", end=part.end)
            done[place : place + 3] = [decimal]
        elif mark == "·" and is_alone and after.sign not in (*_POWERS, "!") and part.text != "10":
            raise _either(source, whole, part, *((dot.start, dot.end, new) for new in ".*"))
    return done


def with_powers_of_ten(tokens: list[Token], source: SourceText) -> list[Token]:
    """2.5 × 10−3 has lost a superscript, and 2.5 × 103 may have. With * it is plain arithmetic."""
    done = list(tokens)
    windows = list(enumerate(neighbours(tokens, 5)))
    for place, (_, first, times, ten, minus, power, after) in reversed(windows):
        is_times = times.sign == "*" and source.text[times.start] != "*"
        if not (first.kind == "number" and is_times and _is_whole(ten)):
            continue
        is_mantissa = _MANTISSA.fullmatch(first.text)
        if is_mantissa and _TEN_AND_POWER.fullmatch(ten.text) and minus.sign not in _POWERS:
            raised, starred = (ten.start + 2, ten.start + 2, "^"), (times.start, times.end, "*")
            raise _either(source, first, ten, raised, starred)
        is_tight = minus.sign == "-" and not (minus.spaced or power.spaced)
        if ten.text != "10" or not is_tight or not _is_whole(power) or after.sign in _POWERS:
            continue
        is_term = after.kind == "name" and not after.spaced
        if is_term or (first.text.isdecimal() and not times.spaced):
            raise _either(source, first, power, *_power_or_difference(ten, power))
        opening = Token("sign", SUPERSCRIPT, ten.end, ten.end)
        closing = Token("sign", ")", power.end, power.end)
        done[place + 3 : place + 5] = [opening, minus, power, closing]
        typed = quoted(source.text[first.start : power.end])
        source.notices.append(f"{typed} is read as {first.text} × 10^-{power.text}.")
    return done


def _power_or_difference(base: Token, rest: Token) -> list[Edit]:
    return [(base.end, rest.start, new) for new in ("^-", " - ")]


def check_powers_of_e(tokens: list[Token], source: SourceText) -> None:
    """Copying turns e⁻ˣ into e−x."""
    for before, base, minus, first, second in neighbours(tokens, 3):
        is_e = (base.kind, base.text) == ("name", "e") and before.sign != "^"
        if is_e and minus.sign == "-" and not (minus.spaced or first.spaced):
            last = second if first.kind == "number" else first
            if (last.kind == "name" or last.sign == "(") and not last.spaced:
                raise _either(source, base, last, *_power_or_difference(base, first))


def check_inverses(tokens: list[Token], source: SourceText) -> None:
    """Copying turns A⁻¹ into A-1, and (AB)⁻¹ into (AB)-1."""
    openings: list[int] = []
    for place, (before, base, minus, one, after) in enumerate(neighbours(tokens, 3)):
        start = place
        if base.sign in ("(", SUPERSCRIPT):
            openings.append(place)
        elif base.sign == ")" and openings:
            start = openings.pop()
            before = tokens[start - 1] if start else NO_TOKEN
        if (minus.sign, one.text) != ("-", "1") or one.spaced or after.sign == "/":
            continue
        names = {each.text for each in tokens[start : place + 1] if each.kind == "name"}
        if names.difference(_CONSTANTS) and before.kind != "function" and before.sign != "^":
            raise _either(source, tokens[start], one, *_power_or_difference(base, one))
