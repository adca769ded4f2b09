"""Paired data as they are copied from a page: with a caption, sums, or lines that run on."""

import re
from itertools import zip_longest

from mathcore.columns.sample_lines import read_sample_lines
from mathcore.reading.points import pairs_as_table
from mathcore.reading.structure.summary_rows import are_sums

_LONGEST = 10_000
_CAPTION = re.compile(r"(?i)(?:table|exercise|example|question|problem) [0-9][0-9.]*:?(?: \D*)?")
_SENTENCE = re.compile(r"[A-Z][^\d\t,; ]*+ (?:[^\d\t,;]|, )*[.?]")
_OWN_SUM = re.compile(r"(?m)(?<=[0-9])[ ,;\t]+([Σ∑] ?\w{1,8} ?= ?[-−]?[0-9.,]+) *$")
_RUNS_ON = re.compile(r"(?m)^([^\W\d][^\n\t:=]{0,60}[:=][-−0-9., ]*+)((?:\n[-−0-9., ]++$)+)")
_WITH_FRACTIONS = re.compile(r"(?m)^([^\W\d][^\n\t:=]{0,60}[:=])([-−0-9.,/ ]++)$")
_FRACTION = re.compile(r"(?<![0-9./])([0-9]{1,6})/([1-9][0-9]{0,5})(?![0-9./])")
_LEAD = re.compile(r"\A[^\d()\t ]*+ [^\d()\t]*[ :\n](?=[A-Z]?\([-−0-9])")
_BARE_PAIRS = re.compile(r"(?:-?[0-9.]+,-?[0-9.]+(?:;? +|;|\Z)){3,}")


def as_table(text: str, *, to_store: bool = False) -> str:
    """The text as a plain table if it takes tidying, or else as it is.

    Words and sums stay above and below it, where the reader of files names them as left out.
    With `to_store`, named lists are tidied too, since a stored table keeps only cells.

    >>> as_table("Table 2 Marks\\nx 1 2 3\\ny 4 6 5").splitlines()[:3]
    ['Table 2 Marks', 'x\\ty', '1\\t4']
    """
    if len(text) > _LONGEST:
        return text
    above, body, below = _parts("\n".join(text.strip("\r\n").splitlines()))
    plain = _plain(body)
    lines = read_sample_lines(plain)
    if not lines:
        sums = (re.sub(r"[,;]\s+", " ", line) for line in below)
        return "\n".join([*above, body, *sums]) if any(map(are_sums, below)) else text
    down = len(lines.cells)
    is_across = lines.labels and down < lines.width and (down == 2 or not lines.headings)
    is_named = lines.marked or (is_across and not lines.headings and ", " in text)
    is_kept = to_store and is_named and not re.search("[0-9]:[0-9]", text)
    fits = len(lines.headings) in (0, lines.width, lines.width + bool(lines.labels))
    is_headless = above and not (lines.labels or lines.headings)  # the words may be its headings
    if is_headless or not fits or not (above or below or is_kept or plain != body):
        return text
    if is_across:
        above += [" ".join(lines.headings)] * bool(lines.headings)
        if lines.is_ragged:  # left along the rows, to be asked about
            rows = zip(lines.labels, lines.cells, strict=True)
            padded = ([f"{a}:", *b, *[""] * (lines.width - len(b))] for a, b in rows)
            return text if above or below else "\n".join(map("\t".join, padded))
        table = [lines.labels, *zip(*lines.cells, strict=True)]
    else:
        cases = zip_longest(lines.labels, lines.cells)
        table = [lines.headings, *([*filter(None, [a]), *b] for a, b in cases)]
    foot = (line for each in below for line in ("\t", f"{each}\t"))
    return "\n".join([*above, *map("\t".join, filter(None, table)), *foot])


def _parts(text: str) -> tuple[list[str], str, list[str]]:
    """The lines above the data, the data, and the lines below."""
    lines, above, below = text.split("\n"), [], list[str]()
    while lines[1:] and (_CAPTION.fullmatch(top := lines[0].strip()) or _SENTENCE.fullmatch(top)):
        above.append(lines.pop(0).strip())
    while lines[1:] and (_SENTENCE.fullmatch(last := lines[-1].strip()) or are_sums(last)):
        below.insert(0, " ".join(lines.pop().split()))
    body = "\n".join(lines)
    if sums := _OWN_SUM.findall(body):
        body, below = _OWN_SUM.sub("", body), [" ".join(sums), *below]
    if (lead := _LEAD.match(body)) and pairs_as_table(rest := body[lead.end() :]) != rest:
        body, above = rest, [*above, " ".join(lead[0].split())]
    return above, body, below


def _plain(text: str) -> str:
    if _BARE_PAIRS.fullmatch(text.strip()):
        text = re.sub(r"[^\s;]+", r"(\g<0>)", text)
    if "&" in text and "\\\\" in text:  # LaTeX
        text = re.sub(r"\\(?:begin|end)\{(?:tabular|array)\}(?:\{[^{}]*\})?|\\hline|\$", "", text)
        rows = (row.split("&") for row in text.split("\\\\") if row.strip())
        text = "\n".join("\t".join(map(str.strip, row)) for row in rows)
    text = re.sub(r"(?<=[0-9])·(?=[0-9])", ".", pairs_as_table(text))  # a table has no products
    if len(re.findall(r"(?m)^[^\W\d].*[:=]", text)) > 1:
        text = _RUNS_ON.sub(lambda found: found[0].replace("\n", " "), text)
    return _WITH_FRACTIONS.sub(_in_decimals, text)


def _in_decimals(line: re.Match[str]) -> str:
    """Fractions in a named list. With no other number beside them, they may be dates or marks."""
    is_mixed = any(
        int(a) < int(b) for a, b in re.findall(r"[0-9] ([0-9]{1,6})/([0-9]{1,6})", line[2])
    )
    if is_mixed or not re.search("[0-9]", _FRACTION.sub("", line[2])):  # 1 1/2 may be one number
        return line[0]
    return line[1] + _FRACTION.sub(lambda each: repr(int(each[1]) / int(each[2])), line[2])
