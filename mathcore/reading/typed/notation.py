"""Takes off what programs and books write round data: a name, a call, brackets and bullets."""

import re
from collections.abc import Sequence
from itertools import pairwise

from mathcore.errors import InputError, quoted

_NAMED = re.compile(r"\A[A-Za-z_][\w.]* *(?:=|<-) *(?=[\[{(\\]|[\w.]+\(|[^=]*\Z)")
_CALL = re.compile(
    r"(?:\w+\.)?(?:array|asarray|matrix|mat|c|list|series|tensor)"
    r"\((?P<inside>.*?)(?:, ?dtype ?= ?[\w.'\"]+)?\)",
    re.I | re.S,
)
_LATEX = re.compile(r"\\begin\{[bpv]?matrix\}(?P<rows>.*)\\end\{[bpv]?matrix\}", re.S)
TRANSPOSED = re.compile(r"(?<=[\])])(?:\.?'|\.T|\^T|ᵀ)\Z")
_MARKUP = re.compile(
    r"\\[()\[\],;!]|\\(?:left|right|displaystyle)\b|\$\$|(?<![\w)])\*\*|\*\*(?![\w(-])"
)
_R_MARGINS = re.compile(r"\[,[0-9]+\]|\[[0-9]+,\]")
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_LOOKALIKES = str.maketrans(
    {"，": ", ", "、": ", ", "；": ";", "：": ":", "（": "(", "）": ")", "\u3000": " "}
    | {"⟨": "(", "⟩": ")"}
    | dict.fromkeys("\ufeff\u200b\u200e\u200f\u2060", "")
    # The pieces of a tall bracket, as Unicode and as the Symbol font have them.
    | dict.fromkeys([*map(chr, range(0x239B, 0x23AE)), *map(chr, range(0xF8E6, 0xF8FF))], "")
)
_BULLET = re.compile(r"\A *(?:[•◦▪‣]\s*|[*·] +|\[[0-9]+\] +)")  # the last is R's
_NUMBERED = re.compile(r" *\(?([0-9]{1,4})(?:\)\s*|[.:]\s+)(\S.*(?<![0-9]\.))")
_NEXT_LIST = re.compile(
    r"(?<=[0-9])[,.]? {1,9}(?=[^\W\d]\w{0,30} ?[:=] ?(?:-?[0-9.]++,? ){2}-?[0-9])"
)
_TUPLE = re.compile(
    r"""
    (?: \b (?P<name> [^\W\d]\w*+ ) )? \ *+ [=:]? \ *+
    [(\[] (?P<inside> \s* [-−+$.0-9] (?: [^()\[\]] | \([^()]*\) )*+ ) [)\]]
    (?:
        \ *+ (?: [:=→] | -> | ,(?= \ * [^\s,;(\[]++ \ * (?:\n|\Z)) )? \ *+
        (?P<tag> [^\s,;(\[=:]++ ) (?! \ * [=:]? \ * [(\[] )  # unless it names the next point
    )?
    """,
    re.VERBOSE,
)


def match_all(pattern: re.Pattern[str], texts: Sequence[str]) -> list[re.Match[str]]:
    """The match of each whole text, or none unless all match."""
    found = list(filter(None, map(pattern.fullmatch, texts)))
    return found if len(found) == len(texts) else []


def strip_markup(text: str) -> str:
    """With plain line ends and no markup. Two spaces say all that a longer gap does."""
    lines = text.translate(_LOOKALIKES).replace("\\\\", "\\\\ ").splitlines()
    return re.sub(" {3,}", "  ", _MARKUP.sub("", "\n".join(lines)))


def unwrapped(text: str) -> str:
    """What is inside `x = c(1, 2)` or `np.array([1, 2])`, with any brackets of its own."""
    text = strip_markup(text).strip(" \n").rstrip("; ")
    if "\\begin" in text:
        text = unbracketed(text.strip("$ "))
    text = _NAMED.sub("", re.sub(r"\A<([^<>]*)>\Z", r"(\1)", text))
    if call := _CALL.fullmatch(text):
        return call["inside"].strip(" \n")
    if latex := _LATEX.fullmatch(text):
        rows = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", latex["rows"])
        rows = re.sub(r"\(([0-9.]+)\)", r"\1", re.sub(r"\\sqrt\{([^{}]*)\}", r"√(\1)", rows))
        rows = rows.replace("\\pi", "π").replace("\n", " ").replace("\\\\", ";")
        return f"[{rows.replace('&', ', ')}]"
    return text


def unbracketed(text: str) -> str:
    """Without the pairs of brackets that hold all of it.

    >>> unbracketed("[[1, 2]]"), unbracketed("(1/2), (1/3)")
    ('1, 2', '(1/2), (1/3)')
    """
    for _ in range(3):
        if bracket_groups(text) != [text]:
            break
        text = text[1:-1].strip(" \n")
    return text


def bracket_groups(text: str) -> list[str]:
    """The outermost bracketed parts, with their brackets; none if these do not pair up."""
    found: list[str] = []
    opened: list[re.Match[str]] = []
    for bracket in re.finditer(r"[\[\]{}()]", text):
        if bracket[0] in _CLOSING:
            opened.append(bracket)
        elif not opened or _CLOSING[(start := opened.pop())[0]] != bracket[0]:
            return []
        elif not opened:
            found.append(text[start.start() : bracket.end()])
    return [] if opened else found


def bracketed_rows(text: str, field: str) -> tuple[str, bool] | None:
    """A matrix in MATLAB's, NumPy's or LaTeX's notation as lines, and whether it is transposed."""
    text, transposed = TRANSPOSED.subn("", strip_markup(text).strip().rstrip("; "))
    text, is_from_r = _R_MARGINS.subn("", unwrapped(text))
    text = f"[{text}]" if is_from_r else text.strip("'\" \n")
    is_wrapped = bracket_groups(text) == [text]
    rows = bracket_groups(inside := unbracketed(text))
    stray = re.search(r"[^\s,;]+", _outside(inside, rows))
    are_entries = all(row[0] == "(" and not re.search(r"[\s,]", row) for row in rows)
    if rows and not stray and not are_entries:
        # Each pair of brackets is a row, however many lines NumPy printed it on.
        return "\n".join(" ".join(row[1:-1].split()) for row in rows), bool(transposed)
    if re.search(r"[\[\]{}]", inside) and not re.search(r"[^\W\d] ?\[", inside):
        cause = f"{quoted(stray[0])} is not inside one row’s brackets" if rows and stray else ""
        mend = "Write [1 2; 3 4] or [[1, 2], [3, 4]]."
        raise InputError(field, f"{cause or 'The brackets do not pair up'}. {mend}")
    if is_wrapped:
        return re.sub(r"[ \t]+", " ", inside.replace("...\n", " ")), bool(transposed)
    return None


def _outside(text: str, parts: Sequence[str]) -> str:
    kept, start = [], 0
    for part in parts:
        end = text.index(part, start)
        kept.append(text[start:end])
        start = end + len(part)
    return " ".join([*kept, text[start:]])


def point_lines(text: str) -> str:
    """Points in brackets, each on a line of its own with its name and class.

    >>> point_lines("A(1, 2) red and B(3,4)").splitlines()
    ['A, 1, 2, red', 'B, 3, 4']
    """
    text = unwrapped(text) if "\t" not in text and text.count("=") < 2 else strip_markup(text)
    text = re.sub(r"(?<=\))\.\Z|,? and(?= +\w*[(\[])", "", text)
    text = re.sub(r"(?<=[0-9]) ?\| ?(?=[-−0-9][^()|\n]*+[|)])", "; ", text) if "(" in text else text
    text = "\n".join(map(_tagged, unnumbered(text.split("\n"))[0])) if "(" in text else text
    for bare in (text, text.strip()[1:-1]):
        found = list(_TUPLE.finditer(bare))
        if found and not re.search(r"[^\s,;]", _TUPLE.sub("", bare)):
            break
    else:
        rows = re.split(r"[;\n]", bare := unbracketed(text))
        is_mixed = rows[1:] and any(_TUPLE.fullmatch(row.strip()) for row in rows)
        return "\n".join(map(point_lines, rows)) if is_mixed else bare
    if len(found) == 1 and re.search(r"\n|\A\[.*;|[0-9],? [-0-9].*;", bare.strip()):
        return found[0]["inside"]  # a matrix
    lines = []
    for each in found:
        inside = " ".join(each["inside"].split())
        cells = re.sub(" ?; ?" if ";" in inside else ",(?!0[0-9]) ?", ", ", inside)
        lines.append(", ".join(filter(None, [each["name"], cells, each["tag"]])))
    return "\n".join(lines)


def _tagged(line: str) -> str:
    """Red: (1, 1), (2, 1) as points that each have the class after them."""
    name, colon, rest = line.partition(":")
    points = bracket_groups(rest)
    if not colon or "(" in name or len(points) < 2 or re.search(r"[^\s,;]", _outside(rest, points)):
        return line
    return "\n".join(f"{point} {'_'.join(name.split())}" for point in points)


def named_lists_apart(text: str) -> str:
    """With a line to each of several named lists, as in `Boys: 1 2 3 Girls: 4 5 6`."""
    return _NEXT_LIST.sub("\n", text) if re.match(r"[^\W\d][^\n:=]{0,60}[:=]", text) else text


def without_percentages(text: str) -> str:
    """Counts without the shares that a report puts after them, as in 30 (60%)."""
    return re.sub(r"(?<=[0-9]) ?\([0-9.,]+ ?%\)", "", text)


def unnumbered(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """The lines without bullets, or numbers such as `1.` and `2)`; and a notice about those."""
    lines = [_BULLET.sub("", line) for line in lines]
    found = {at: match for at, line in enumerate(lines) if (match := _NUMBERED.fullmatch(line))}
    numbers = [int(match[1]) for match in found.values()]
    unmarked = sum(bool(line.strip()) for line in lines) - len(found)
    counts_up = numbers[:1] in ([0], [1]) and all(b == a + 1 for a, b in pairwise(numbers))
    if len(numbers) < 2 or unmarked > 2 or not counts_up:
        return lines, []
    bare = [found[at][2] if at in found else line for at, line in enumerate(lines)]
    return bare, [f"Left out: the numbers of the lines, {numbers[0]} to {numbers[-1]}."]
