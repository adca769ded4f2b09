"""What each word of typed mathematics is: a variable, a function, or several run together."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from mathcore.errors import quoted
from mathcore.grammar import tokens
from mathcore.grammar.tokens import DECIMAL, NO_TOKEN, SourceText, Token, neighbours
from mathcore.grammar.vocabulary import GREEK, UNARY, Vocabulary, name_key

_LONGEST_SPLIT = 30
_LETTER = re.compile(r"[^\W\d_](?:_?[0-9]+|[₀-₉]+|_\{[0-9]+\})?")
_INDEX = re.compile(r"[0-9₀-₉_{]")
_NUMBER = re.compile(DECIMAL)
_BASED = re.compile(r"log(?:_\{?([0-9]+|e)\}?|([₀-₉]+|ₑ)|([0-9]+)(?=\())", re.I)
_MODULE = re.compile(r"(?:np|numpy|math|Math)\.")
# These spell a function and a letter, but are as likely to be names.
_ORDINARY = ("cost", "cots", "expo", "logo", "logs", "sect", "secs", "sing", "sink", "tank")


class IdentifierReader:
    """Turns the words of some lines, which share their variables, into names and functions."""

    def __init__(
        self, lines: list[list[Token]], vocabulary: Vocabulary, source: SourceText
    ) -> None:
        self.source, self.style = source, vocabulary.style
        self.is_open = vocabulary.variables is None
        self.own = set(vocabulary.functions)
        self.functions = UNARY | {name: name for name in self.own if self.style == "matrices"}
        self.variables = set(vocabulary.variables or ())
        self.alone = {
            token.text
            for line in lines
            for _, token, after in neighbours(line)
            if token.kind == "quoted" or (token.kind == "word" and after.sign != "(")
        }
        # The variables that a longer word may be made of, by their keys.
        self.parts = {name_key(name): name for name in sorted(self.variables)}
        if self.is_open:
            letters = {name for name in self.alone if _LETTER.fullmatch(name)}
            usual = {*"xyzXYZ", *GREEK} if self.style == "algebra" else set()
            self.parts = {name_key(name): name for name in sorted(letters | usual)}
            if self.style == "algebra":
                self.parts.pop("e", None)
        elif self.style == "matrices":
            self.parts = {name.swapcase(): name.swapcase() for name in self.parts} | self.parts
            del self.parts["i"]

    def read(self, line: list[Token]) -> list[Token]:
        done: list[Token] = []
        for before, token, after in neighbours(self._with_indices(line)):
            if token.kind != "word":
                done.append(token)
            else:
                done += self._times(before, token, after) or self._word(token, after)
        return done

    def _with_indices(self, line: list[Token]) -> list[Token]:
        """With x(1) and x[1] as x₁, where x alone is no variable."""
        done: list[Token] = []
        for token in line:
            done.append(token)
            word, opening, index, _ = [*[NO_TOKEN] * 3, *done[-4:]][-4:]
            if not (word.kind == "word" and len(word.text) == 1 and index.text.isdecimal()):
                continue
            name = word.text + index.text
            is_free = opening.sign == "[" or word.text not in self.alone
            is_index = is_free if self.is_open else name in self.parts
            if is_index and opening.sign + token.sign in ("()", "[]") and not opening.spaced:
                done[-4:] = [word._replace(kind="quoted", text=name, end=token.end)]
        return done

    def _times(self, before: Token, token: Token, after: Token) -> list[Token]:
        """The tokens of an x that is a multiplication sign, as in 1.5 x 10^-3; else none."""
        if not re.fullmatch(rf"[xX]|(?:[xX]{DECIMAL})+", token.text) or self.style == "columns":
            return []
        if self.is_open or any(name.lower().startswith("x") for name in self.variables):
            ten = self.source.text[token.start + 1 : token.start + 6].lstrip()
            is_indexed = any(key[1:] not in ("", "10") for key in self.parts if key[0] in "xX")
            is_times = before.kind == "number" and bool(re.match(r"10[\^⁻⁰¹²³⁴-⁹]", ten))
            is_times &= not (is_indexed and token.text[1:])
        else:
            follows = before.kind == "number" or before.sign in (")", "%", "!", "'")
            is_product = self.style == "matrices" and (follows or before.kind == "word")
            is_times = is_product or (follows and not self.variables)
            is_times &= bool(token.text[1:]) or after is not NO_TOKEN
        if not is_times:
            return []
        return [
            Token(*kind, token.start + each.start(), token.start + each.end(), token.spaced)
            for each in re.finditer(r"[xX]|[0-9.]+", token.text)
            for kind in [("sign", "*") if each[0] in "xX" else ("number", each[0])]
        ]

    def _word(self, token: Token, after: Token) -> list[Token]:
        text, is_called = token.text, after.sign == "("
        module = _MODULE.match(text)
        if module and text not in self.variables and self.style == "algebra":
            text = text[module.end() :]
            token = token._replace(text=text)
        function = self._function(text, is_called)
        if function and is_called:
            return [token._replace(kind="function", text=function)]
        if name := self._variable(text, is_called):
            return [token._replace(kind="name", text=name)]
        if self.style == "linear":
            self._refuse_product(token)
            return [token._replace(kind="name")]
        if function:
            return [token._replace(kind="function", text=function)]
        if text == "e" or text.lower() == "pi":
            return [token._replace(kind="name", text=text.lower())]
        if self.style != "columns" and (pieces := self._split(token, is_called)):
            self._check_pieces(token, pieces)
            return pieces
        if self.style == "matrices":
            self._check_lowered(token)
        if not is_called and self.is_open:
            self._check_new_name(token, after)
        return [token._replace(kind="function" if is_called else "name")]

    def _function(self, text: str, is_called: bool) -> str:
        if text in self.own and (is_called or self.style == "matrices"):
            return text
        if based := _BASED.fullmatch(text) or (is_called and _BASED.match(f"{text}(")):
            return _logarithm(based) if based.end() == len(text) else ""
        name = text.lower()
        return name if name in ("min", "max") and is_called else self.functions.get(name, "")

    def _variable(self, text: str, is_called: bool) -> str:
        if self.style == "columns":
            return text if text in self.variables and not is_called else ""
        if self.is_open:
            is_short = bool(_LETTER.fullmatch(text)) or text in GREEK
            if is_called:
                return text if text in self.alone or (is_short and text not in "fghFGH") else ""
            return text if is_short else ""
        if text in self.variables or name_key(text) in self.parts:
            return text if text in self.variables else self.parts[name_key(text)]
        alike = [name for key, name in self.parts.items() if key.lower() == name_key(text).lower()]
        is_own = text in ("e", "pi", "i") or (is_called and len(text) > 1)
        return alike[0] if len(alike) == 1 and not is_own else ""

    def _split(self, token: Token, is_called: bool) -> list[Token]:
        """The word as known pieces, trying functions and longer pieces first."""
        text = token.text

        @cache
        def rest(start: int, argument: str) -> tuple[Token, ...] | None:
            if start == len(text):
                return ()
            for kind, name, end in self._pieces(text, start, argument, is_called):
                following = name if kind == "function" else argument * (kind == "number")
                dot = text.startswith(".", end) and kind == "name"
                if (others := rest(end + dot, following)) is not None:
                    shift = token.end - len(text)
                    return Token(kind, name, shift + start, shift + end), *others
            return None

        pieces = list(rest(0, "") or ()) if len(text) <= _LONGEST_SPLIT else []
        if all(each.text in ("e", "pi") for each in pieces):
            return []
        return [pieces[0]._replace(spaced=token.spaced), *pieces[1:]]

    def _pieces(
        self, text: str, start: int, argument: str, is_called: bool
    ) -> Iterator[tuple[str, str, int]]:
        """What can begin here, with where it ends. `argument` is the function just passed."""
        if self.style == "matrices" and re.match(r"T(?![a-z])", text[start:]):
            # As in A.T or a pasted AT; at the start of a word, as in A^TA.
            yield ("sign", "'", start + 1) if start else ("name", "T", 1)
        if based := _BASED.match(text, start):
            yield "function", _logarithm(based), based.end()
        # After sin, an e is more likely to be spelling than the constant.
        constants = ("pi", "e") if argument in ("", "ln") else ("pi",)
        for end in range(len(text), start, -1):
            piece, is_whole = text[start:end], not _INDEX.match(text, end)
            function = self.style != "linear" and self.functions.get(piece.lower())
            if function and (is_whole or not piece[-1].isdigit()):
                yield "function", function, end
            if is_whole and name_key(piece) in self.parts:
                yield "name", piece if self.is_open else self.parts[name_key(piece)], end
            elif is_whole and (piece in constants or self._is_indexed(piece)):
                yield "name", piece, end
        number = _NUMBER.match(text, start)
        if argument and number and text[start - 1] not in "0123456789":
            yield "number", number[0], number.end()
        is_letter = _LETTER.fullmatch(text, start) and text[start:] != "e"
        if argument and is_letter and self.is_open and not is_called:
            yield "name", text[start:], len(text)

    def _is_indexed(self, piece: str) -> bool:
        """Whether it is a variable such as x₁, even if it stands nowhere alone."""
        is_free = self.is_open and self.style == "algebra"
        return is_free and len(piece) > 1 and bool(_LETTER.fullmatch(piece))

    def _check_pieces(self, token: Token, pieces: list[Token]) -> None:
        text = token.text
        is_new = self.is_open and pieces[-1].text not in self.alone
        if is_new and text.lower().rstrip("0123456789_") in _ORDINARY:
            function, letter = pieces[0].text, pieces[-1].text
            raise self._one_name_or(token, f"{function}({letter})")
        for _, piece, after in neighbours(pieces):
            typed = self.source.text[piece.start : piece.end].lower()
            rest = self.source.text[piece.end : token.end]
            if piece.text == "e" and after.kind == "name" and "e" not in self.variables:
                readings = f"e^({rest})" if rest[1:] else f"e^{rest}", f"e*{rest}"
            elif typed in ("log2", "log10") and after.kind == "name":
                readings = f"{piece.text}({rest})", f"ln({piece.text[3:]}{rest})"
            else:
                continue
            edits = {each: [(piece.start, token.end, each)] for each in readings}
            raise self.source.two_readings(text, edits)

    def _check_lowered(self, token: Token) -> None:
        """Copying turns A² into A2, and ᵗA into tA."""
        name = f"[{''.join(self.variables)}]"
        if re.fullmatch(rf"(?i)(?:t?{name}t?+[0-9]*+)+", token.text):
            text = re.sub(rf"(?i)({name})t|t({name})", r"\1\2'", token.text)
            text = re.sub("[0-9]+", r"^\g<0>", text)
            meant = "a power" if "^" in text else "a transpose"
            question = f"Is {quoted(token.text)} {meant}? If so, type {text}."
            raise self.source.question(question, {text: [(token.start, token.end, text)]})

    def _check_new_name(self, token: Token, after: Token) -> None:
        """A longer word is a variable only if it does not look like a product or a function."""
        text = token.text
        letters = re.sub(r"[\W\d_]", "", text)
        is_applied = after.kind in ("word", "number", "function") or after.sign in tokens.BRACKETS
        is_short = len(text) == 2 or (len(text) == 3 and set(text) & self.alone)
        if text.isalpha() and is_short and (not is_applied or after.kind == "function"):
            raise self._one_name_or(token, "*".join(text))
        is_garbled = len(letters) <= 3 and re.search(r"[0-9][^\W\d_]", text)
        if is_applied or is_garbled or re.fullmatch(r"[a-z]+[^aeiou_]x", text):
            cause = f"{quoted(text)} is not a function here"
            mend = f"Write * to multiply and ^ for a power, or `{text[:40]}` for one variable"
            raise self.source.error(f"{cause}. {mend}.")
        self.source.notices.append(f"{quoted(text)} is read as the name of one variable.")

    def _one_name_or(self, token: Token, reading: str) -> Exception:
        text = token.text
        found = re.finditer(rf"(?<![^\W\d]|`){re.escape(text)}(?![\w`])", self.source.text)
        places = [match.span() for match in found] or [(token.start, token.end)]
        spellings = {reading: reading, f"One variable, {text}": f"`{text}`"}
        return self.source.question(
            f"Is {quoted(text)} one variable? Type {reading}, or `{text}` in backticks if it is.",
            {label: [(*place, new) for place in places] for label, new in spellings.items()},
        )

    def _refuse_product(self, token: Token) -> None:
        pieces = self._split(token, False)
        if len(pieces) > 1 and all(piece.text in self.alone for piece in pieces):
            cause = f"{quoted(token.text)} multiplies variables, so it is not linear"
            raise self.source.error(f"{cause}. If it is one variable, write `{token.text}`.")


def _logarithm(based: re.Match[str]) -> str:
    base = name_key(based[1] or based[2] or based[3])
    return "ln" if base == "e" else f"log{base}" if base in ("2", "10") else f"log_{base}"


def unify_spellings(
    lines: list[list[Token]], source: SourceText, ask_powers: bool
) -> list[list[Token]]:
    """With one spelling for each variable of a text that brings its own."""
    names = [token for line in lines for token in line if token.kind == "name"]
    _check_case(names, source)
    if ask_powers:
        _check_lost_powers(lines, names, source)
    spellings: dict[str, str] = {}

    def respelt(token: Token) -> Token:
        if token.kind not in ("name", "quoted"):
            return token
        key = name_key(token.text)
        plain = key if re.search("[{₀-₉]", token.text) else token.text
        return token._replace(text=spellings.setdefault(key, plain))

    return [list(map(respelt, line)) for line in lines]


def _check_case(names: Iterable[Token], source: SourceText) -> None:
    groups: dict[str, list[Token]] = {}
    for token in names:
        groups.setdefault(name_key(token.text).lower(), []).append(token)
    odd: list[tuple[Token, str]] = []
    for group in groups.values():
        usual = max(group, key=lambda token: name_key(token.text)).text  # the lower-case one
        odd += [(token, usual) for token in group if name_key(token.text) != name_key(usual)]
    if odd:
        first, usual = odd[0][0].text, odd[0][1]
        same = [(each.start, each.end, name) for each, name in odd]
        apart = [(each.start, each.end, f"`{each.text}`") for each, _ in odd]
        raise source.question(
            f"Are {quoted(first)} and {quoted(usual)} the same variable? Spell them alike if so, "
            f"and otherwise write `{first}` in backticks.",
            {"The same variable": same, "Different variables": apart},
        )


def _check_lost_powers(lines: list[list[Token]], names: list[Token], source: SourceText) -> None:
    """Copying often turns x² into x2."""
    lost = [token for token in names if re.fullmatch(r"[^\W\d_][2-9]", token.text)]
    has_first = any(re.fullmatch(r"[^\W\d_][01]", name_key(token.text)) for token in names)
    after = (each.sign for line in lines for _, token, each in neighbours(line) if token in lost)
    if lost and not has_first and not {"^", tokens.SUPERSCRIPT}.intersection(after):
        power, variable = (sign.join(lost[0].text) for sign in "^_")
        signs = {f"A power, {power}": "^", f"A variable, {variable}": "_"}
        raise source.question(
            f"Is {quoted(lost[0].text)} a power? Type {power}, or {variable} for a variable.",
            {way: [(x.start, x.end, signs[way].join(x.text)) for x in lost] for way in signs},
        )
