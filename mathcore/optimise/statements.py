"""Splitting a typed linear programme into its goal, its statements and their labels.

Whatever is not mathematics is blanked rather than cut, so that every statement keeps its place in
the text, and a question about one can respell the whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mathcore.errors import InputError, quoted
from mathcore.grammar.errors import check_length
from mathcore.grammar.tokens import WORD, SourceText, plain_characters

_MOST_STATEMENTS = 400
_LONGEST_LABEL = 40
_RELATION = r"[<>=≤≥⩽⩾≦≧]|\\[lg]eq?"
_NAME = rf"(?:{WORD}|`[^`]+`)"
_SENSE = r"(max|min)(?:imi[sz]e|imum)?\b"
_GOAL = re.compile(
    rf"(?:(?:objective(?: function)?|goal) ?:? ?|[a-z] )?{_SENSE}\.?"
    r"(?:[^=:+<>≤≥]*:)?(?:[^=+<>]*=|(?: +[^\W\d]{2,})+ (?=[0-9$]))?",
    re.I,
)
_GOAL_LAST = re.compile(rf"(?:[^=]*=)?(.*?)(?:→|->|=>|⟶|\\to) ?{_SENSE}!?", re.I)
_TYPESETTING = re.compile(
    r"\\(?:begin|end)\{\w{1,12}\*?\}(?:\{[lcr]{1,12}\})?|&|\\q?quad|\\(?=max|min)|\*\*(?![\w(])"
)
_SEPARATOR = re.compile(
    r"\b(?:subject(?:ed)? to(?: the)?(?: constraints?)?\b|such that\b|s\. ?t\b\.?|s/t\b"
    r"|(?:st|constraints|bounds|end)\b(?=:|[ \t]{0,9}$)):?"
    r"|\b(?:st|where|with)(?= {1,40}[\w($•])|\\\\",
    re.I | re.M,
)
_ROW = re.compile(r"(?P<code>[^\n]*?)(?:(?:#|//| -- )(?P<comment>.*)|$)", re.M)
_PIECE = re.compile(r"[(\[{]|[)\]}]|,(?! {0,40}[(\[][\w ]{1,40}[)\]] {0,9}$)|\band\b")
_FREE = re.compile(
    rf"free ({_NAME})|({_NAME}) (?:is |are )?(?:free|unrestricted(?: in sign)?|urs)", re.I
)
_SIGNED = re.compile(
    rf"(?:{_NAME} |all variables )(?:is |are )?non-? ?negative"
    r"|(?:all(?: variables)?|(?P<indexed>[a-z]_?[ijᵢⱼ])) ?(?:>=|≥) ?0(?: for all \w+)?",
    re.I,
)
_BEFORE = re.compile(
    rf"(?P<named>[^:]*(?=:.*(?:{_RELATION}))|[^:<>=≤≥⩽⩾]*):"
    r"|[•◦▪*] |(?P<counted>\w{1,4})(?:\)|\.(?= ))"
    r"|[(\[](?P<bracketed>\w[\w ]*)[)\]]|(?P<words>[^\W\d]\w+(?: [^\W\d]+)*) (?=\$?[0-9.]+[^\W\d])"
)
_AFTER = re.compile(r"(?<=[\w)%])(?P<gap>[ ,.…→>_-]*)[(\[](?P<label>[^()\[\]]+)[)\]]\Z")
_UNIT = re.compile(
    r"(?<=[=≤≥⩽⩾<>]) *+[-$£€]?[0-9][0-9.,]*+"
    r"(?P<gap> ?)(?P<label>[^\W\d][^\W\d ]*(?:[ /][^\W\d]+)*)\Z"
)


@dataclass
class Line:
    """Where some mathematics stands in the text. A `listed` name shares the next statement."""

    start: int
    end: int
    label: str = ""
    kind: str = "constraint"  # or objective, listed, free


class Statements:
    """`lines` holds the objective and then the other statements, each a stretch of `text`."""

    def __init__(self, source: SourceText) -> None:
        self.source = source
        self.text = _blanked(source.text)
        lines = [line for statement in self._statements() for line in self._listed(statement)]
        if len(lines) > _MOST_STATEMENTS:
            raise source.error(f"This has over {_MOST_STATEMENTS} statements. Use fewer.")
        self.maximise = self._take_goal(lines)
        self._check_bullets(lines[1:])
        self.count = len(lines)
        # Labels and units are told from variables by whether the rest of the text uses them.
        self.names = {name for line in lines for name in self._variables_of(line)}
        self._take_label_after(lines[0])
        self.lines = lines[:1]
        for line in lines[1:]:
            self._add(line)

    def of(self, line: Line) -> str:
        return self.text[line.start : line.end]

    def _trimmed(self, start: int, end: int, label: str = "") -> Line:
        text = self.text[start:end]
        start += len(text) - len(text.lstrip())
        return Line(start, start + len(text.lstrip().rstrip(" .")), label)

    def _statements(self) -> Iterator[Line]:
        for row in _ROW.finditer(self.text):
            parts = re.compile("[^;]+").finditer(self.text, *row.span("code"))
            lines = [self._trimmed(*part.span()) for part in parts if part[0].strip(" .")]
            if lines and row["comment"]:
                lines[-1].label = self.source.text[slice(*row.span("comment"))].strip("# \r")
            yield from lines

    def _listed(self, statement: Line) -> list[Line]:
        """A statement cut at each comma or "and" that is no part of a number or a label."""
        cuts, depth = [(statement.start, statement.start)], 0
        first = max(self.text.find(":", statement.start, statement.end), statement.start)
        if re.search(_RELATION, self.text[statement.start : first]):
            first = statement.start
        for piece in _PIECE.finditer(self.text, first, statement.end):
            if piece[0] not in (",", "and"):
                depth = depth + 1 if piece[0] in "([{" else max(depth - 1, 0)
            elif not depth and not self._is_in_number(piece.start(), cuts[-1][1], statement.end):
                cuts.append(piece.span())
        cuts.append((statement.end, statement.end))
        lines = [self._trimmed(left[1], right[0]) for left, right in pairwise(cuts)]
        lines[-1].label = statement.label
        lines = [line for line in lines if line.end > line.start]
        for left, right in pairwise(lines):
            self._check_shared_range(left, right)
        return lines

    def _is_in_number(self, comma: int, start: int, end: int) -> bool:
        """In x <= 1,5 it is; in x<=4,2y<=12 it parts two constraints."""
        before = self.text[max(start, comma - 200) : comma]
        after = self.text[comma + 1 : min(end, comma + 200)]
        if not (before[-1:].isdigit() and after[:1].isdigit() and self.text[comma] == ","):
            return False
        *left, _ = re.split(_RELATION, before.rpartition(":")[2])
        is_whole = any(map(str.isalpha, "".join(left)))
        return not (is_whole and re.match(rf"(?!0[0-9])[^,]*?(?:{_RELATION})", after))

    def _check_shared_range(self, left: Line, right: Line) -> None:
        low = re.fullmatch(rf"(-?[0-9.]+ ?(?:<=|≤) ?){_NAME}", self.of(left))
        high = re.fullmatch(rf"{_NAME}( ?(?:<=|≤) ?-?[0-9.]+)", self.of(right))
        if low and high:
            typed = quoted(self.text[left.start : right.end])
            raise self.source.question(
                f"In {typed}, do both limits hold for both variables? Give each its own line.",
                {
                    "Both limits for both": [(left.end, right.start, f"{high[1]}; {low[1]}")],
                    "One limit each": [(left.end, right.start, "; ")],
                },
            )

    def _take_goal(self, lines: list[Line]) -> bool:
        """Cuts the first line down to the objective, and says whether that is maximised."""
        for line in lines:
            check_length(self.of(line), self.source.field)
        first = self.of(lines[0]) if lines else ""
        start = lines[0].start if lines else 0
        if goal := _GOAL.match(first):
            sense, objective = goal[1], self._trimmed(start + goal.end(), lines[0].end)
            if objective.start == objective.end and lines[1:]:
                del lines[0]
                name = re.match(r"(?:[^=:]*:)?(?:[^=+<>]*=)?", self.of(lines[0]))
                start = lines[0].start + (name.end() if name else 0)
                objective = self._trimmed(start, lines[0].end)
        elif goal := _GOAL_LAST.fullmatch(first):
            sense, objective = goal[2], self._trimmed(start + goal.start(1), start + goal.end(1))
        else:
            raise self.source.error("Start with the objective, such as: maximise 3x + 5y.")
        objective.kind = "objective"
        lines[0] = objective
        return sense.lower() == "max"

    def _check_bullets(self, lines: list[Line]) -> None:
        rows = [line for line in lines if not self.text[: line.start].rpartition("\n")[2].strip()]
        if rows[1:] and all(self.of(line).startswith("- ") for line in rows):
            raise self.source.question(
                "Is the dash before each constraint a bullet? If so, take it out. If it is a minus "
                "sign, take out the space after it.",
                {
                    label: [(line.start, line.start + 2, sign) for line in rows]
                    for label, sign in (("Bullets", ""), ("Minus signs", "-"))
                },
            )

    def _variables_of(self, line: Line) -> set[str]:
        """The words of a line that cannot be a label or a unit."""
        text = _AFTER.sub("", self.of(line))
        if line.kind != "objective":
            before = _BEFORE.match(text)
            text = _UNIT.sub("", text[before.end() :] if before else text)
        return _words(text)

    def _add(self, line: Line) -> None:
        self._take_label_before(line)
        if line.start == line.end:  # a heading, such as Materials:
            return
        self._take_label_after(line)
        text = " ".join(self.of(line).split())
        signed = _SIGNED.fullmatch(text)
        if signed and (signed["indexed"] or "").lower() not in _words(self.of(self.lines[0])):
            while self.lines[-1].kind == "listed":  # variables are at least 0 anyway
                self.lines.pop()
            return
        if free := _FREE.fullmatch(text):
            line.start += self.of(line).rindex(free[1]) if free[1] else 0
            line.end, line.kind = line.start + len(free[1] or free[2]), "free"
        elif re.fullmatch(_NAME, text):
            follows_free = self.lines[-1].kind == "free" and re.search(
                r"free [^;\n]*\Z", self.text[max(line.start - 500, 0) : line.start].lower()
            )
            is_last = not re.match(r" *(?:,|and\b)", self.text[line.end : line.end + 50])
            line.kind = "free" if follows_free else "constraint" if is_last else "listed"
        line.label = " ".join(line.label.split())[:_LONGEST_LABEL]
        self.lines.append(line)

    def _take_label_before(self, line: Line) -> None:
        dotted = re.match(r"([0-9]+)\.(?=[^\W\d])(?![eE][-+]?[0-9])", self.of(line))
        if dotted and self._is_count(dotted[1]):
            raise self._label_or_factor(dotted[1], line.start, line.start + dotted.end())
        while match := _BEFORE.match(text := self.of(line)):
            rest, label = text[match.end() :], match[match.lastgroup or 0].strip(" •◦▪*")
            if match["words"] and (_words(label) & self.names or not re.search(_RELATION, rest)):
                return
            if match["bracketed"] and not self._is_label_before(line, label, rest):
                return
            line.start = self._trimmed(line.start + match.end(), line.end).start
            if label:
                line.label = f"({label})" if label.isdecimal() else label

    def _is_label_before(self, line: Line, label: str, rest: str) -> bool:
        if re.match(rf" *(?:[*/×·]|{_RELATION})", rest):
            return False
        if not label.isdecimal():
            is_new = not _words(label) & self.names and not rest.lstrip().startswith("+")
            return is_new or bool(re.match(r" +[\w(]", rest))
        if re.search(r"[-+] *\([0-9.]+\) ?[^\W\d]", rest):  # as in (2)x + (3)y
            return False
        is_touching = rest[:1].isalpha() or rest.startswith("(")
        if is_touching and self._is_count(label):
            raise self._label_or_factor(label, line.start, line.start + len(label) + 2)
        return not is_touching

    def _is_count(self, digits: str) -> bool:
        return len(digits) < 4 and 0 < int(digits) <= self.count

    def _label_or_factor(self, text: str, start: int, end: int, after: bool = False) -> InputError:
        label, factor = (f" [no. {text}]", f"*{text}") if after else (f"{text}: ", f"{text}*")
        return self.source.question(
            f"Does {text} label its constraint, or multiply? Type “{label}” or “{factor}”.",
            {"It is a label": [(start, end, label)], "It multiplies": [(start, end, factor)]},
        )

    def _take_label_after(self, line: Line) -> None:
        statement, colon, name = self.of(line).partition(":")
        if colon and not re.search(_RELATION, name):
            line.label, line.end = name, line.start + len(statement.rstrip())
        match = _AFTER.search(self.of(line))
        if match and self._is_label_after(line, match):
            label = match["label"].strip()
            line.label = f"({label})" if label.isdecimal() else label
            line.end = line.start + match.start()
        unit = _UNIT.search(self.of(line))
        if not unit or line.kind == "objective" or _words(unit["label"]) & self.names:
            return
        name, start = unit["label"], line.start + unit.start("gap")
        if len(name) == 1:
            raise self.source.question(
                f"In {quoted(self.of(line))}, is {name} a unit or a variable? Leave a unit out, or "
                f"write *{name}.",
                {"A unit": [(start, line.end, "")], "A variable": [(start, line.end, f"*{name}")]},
            )
        if name.lower() in ("thousand", "million", "billion", "lakh", "crore", "hundred", "dozen"):
            raise self.source.error(f"In {quoted(self.of(line))}: Write the number in digits.")
        self.source.notices.append(f"In {quoted(self.of(line))}, {quoted(name)} is read as a unit.")
        line.end, line.label = start, line.label or name

    def _is_label_after(self, line: Line, match: re.Match[str]) -> bool:
        label, gap, start = match["label"].strip(), match["gap"], line.start + match.start()
        if gap.strip() in ("-", ">"):
            return False
        if label.isdecimal():
            is_series = len(re.findall(r" [(\[][0-9]+[)\]] *$", self.text, re.M)) > 1
            if gap.strip() or (gap and (self._is_count(label) or is_series)):
                return True
            if self.of(line)[match.start() - 1].isdigit() and (gap or self._is_count(label)):
                raise self._label_or_factor(label, start, line.end, after=True)
            return False
        words = _words(label)
        if not re.search(r"[-+*/]|(?<![\w ])[0-9.]+ ?[^\W\d]\w?\Z", label):
            if not words or not words <= self.names or not gap:
                return bool(words - self.names)
            if len(label) > 1 or words <= self._variables_of(line):
                return True
            raise self._label_or_factor(label, start, line.end, after=True)
        return any(len(word) > 2 for word in words - self.names)


def _words(text: str) -> set[str]:
    return {word.lower() for word in re.findall(WORD, text)}


def _blanked(text: str) -> str:
    """The text with ; for "subject to", and plain spaces for what only lays it out."""
    text = re.sub(r"[^\S\n]", " ", plain_characters(text))
    text = re.sub(r"\\text\{([^{}]{1,40})\}", lambda match: f"      {match[1]} ", text)
    text = _TYPESETTING.sub(lambda match: " " * len(match[0]), text)
    return _SEPARATOR.sub(lambda match: ";".ljust(len(match[0])), text)
