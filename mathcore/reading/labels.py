"""Typed words: a list of names, the labels of a sample, or lines of a name and its list."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import AmbiguityError, InputError, counted, quoted
from mathcore.formatting.reprs import short_repr
from mathcore.reading.structure.summary_rows import is_total
from mathcore.reading.typed import notation
from mathcore.reading.typed.notation import match_all, unbracketed, unnumbered, unwrapped
from mathcore.reading.typed.splitting import QUOTED, is_symbol, join_items, split_items, split_words
from mathcore.reading.typed.table import check_length
from mathcore.reading.values.cells import MISSING_IN_TEXT, strip_cell
from mathcore.reading.values.spellings import folded, merge_spellings

MAX_LABELS = 1000
NO_LABEL = MISSING_IN_TEXT | {"?"}
_TALLY = re.compile(r"(.*?[^\s:=])[\s:=,]++\(?([0-9]{1,15})\)?")
_COUNT_FIRST = re.compile(r"\A([0-9]+)(?: (?=[^\W\d])| ?(?=[-+−]\Z))([^0-9]+)\Z")
_SHARE = re.compile(r"0?\.[0-9]{1,6}|[0-9]{1,3}/[1-9][0-9]{0,2}")
_HEADING = re.compile(
    r"(?i).*:|class(?:es)?|labels?|categor(?:y|ies)|groups?|outcomes?|targets?|results?|answers?"
    r"|responses?|types?|names?|states?|hypothes[ie]s|colou?rs?|grades?|gender|sex|species"
)
_LINK = re.compile(r":| [-–] |<?--?>|--|[→↔]")
_EDGE = re.compile(r"(\w{1,2}|\w?[0-9]+) ?[-–] ?(\w{1,2}|\w?[0-9]+)")
_OWNERS = re.compile(r"(?i)names?|person|people|student|guest|travell?er|node|vertex|from|source")


@short_repr()
@dataclass(frozen=True)
class LabelCounts:
    counts: Mapping[str, int]  # in order of first appearance
    name: str = ""  # the heading, if there was one
    notices: Sequence[str] = ()


@short_repr()
@dataclass(frozen=True)
class NamedLists:
    lists: Sequence[tuple[str, Sequence[str]]]
    notices: Sequence[str] = ()


def text_lines(text: str, field: str) -> tuple[list[str], list[str]]:
    """The lines that hold something, without bullets or numbering, and a notice about that."""
    check_length(text, field)
    lines, notices = unnumbered([line for line in text.split("\n") if strip_cell(line)])
    return [re.sub(r"\A *- +(?=\S)", "", line) for line in lines if "```" not in line], notices


def is_separated(*lines: str) -> bool:
    return any(re.search(r"[,;\t|]", line) for line in lines)


def only_symbols(text: str) -> bool:
    return all(map(is_symbol, split_words(text)))


def read_names(text: str, field: str = "names") -> list[str]:
    """The names in `text`, split by commas or lines, or else by spaces. Errors name `field`.

    >>> read_names("['New York', 'Rome']"), read_names("sun cloud rain")
    (['New York', 'Rome'], ['sun', 'cloud', 'rain'])
    """
    lines, _ = text_lines(unbracketed(unwrapped(text)), field)
    if len(lines) == 1 and not is_separated(line := lines[0]):
        return split_items(line.replace(" and ", ",")) if " and " in line else split_words(line)
    if len(lines) == 1 and "," in lines[0] and not re.match(QUOTED, lines[0]):
        return [strip_cell(name) for name in re.split(",(?: and )?", lines[0]) if strip_cell(name)]
    return [item for line in lines for item in split_items(line)]


def read_labels(text: str, field: str = "labels") -> LabelCounts:
    """How often each label occurs in `text`, or the count beside it. Errors name `field`.

    >>> read_labels("Yes, no, yes, yes").counts == read_labels("yes: 3\\nno: 1").counts
    True
    """
    lines, notices = text_lines(unbracketed(unwrapped(text)), field)
    name, lines = _heading(lines, field)
    labels, times = _tallied(lines) or (_labels(lines, field), None)
    if len(labels) > MAX_LABELS:
        raise InputError(field, f"Type at most {MAX_LABELS:,} labels, or paste a table.")
    times = times or [1] * len(labels)

    def respell(rows: list[list[str]]) -> str:
        pairs = zip(rows[0], times, strict=True)
        return ", ".join(rows[0] if set(times) == {1} else (f"{a}: {b}" for a, b in pairs))

    (labels,), noted = merge_spellings([labels], text, field, respell)
    counts: Counter[str] = Counter()
    for label, count in zip(labels, times, strict=True):
        counts[label] += count
    if absent := {label: counts.pop(label) for label in list(counts) if label in NO_LABEL}:
        what = counted(sum(absent.values()), "missing label")
        noted.append(f"Left out: {what}, written {', '.join(map(quoted, absent))}.")
    return LabelCounts(+counts, name, notices + noted)


def _heading(lines: list[str], field: str) -> tuple[str, list[str]]:
    if len(lines) == 1 and (found := re.fullmatch(r"([^:,]+):([^:]*[^:0-9\s][^:]*)", lines[0])):
        return strip_cell(found[1]), [found[2]]
    top, *rest = [strip_cell(line) for line in lines] or [""]
    values = [folded(line) for line in rest]
    if len(rest) < 2 or folded(top) in values:
        return "", lines
    if _tallied(rest) and not _tallied(lines):
        return (split_items(top) or [""])[0], rest
    if is_separated(top) or top in NO_LABEL:
        return "", lines
    are_symbols = all(only_symbols(line.replace(",", " ")) for line in rest)
    if are_symbols and only_symbols(top):
        return "", lines
    if _HEADING.fullmatch(top) or are_symbols:
        return top.rstrip(":"), rest
    if len(set(values)) < len(values) and not is_separated(*rest):
        question = f"Is {quoted(top)} a heading? If it is a label, put commas between the labels."
        texts = {"A heading": "\n".join([f"{top}:", *rest]), "A label": join_items([top, *rest])}
        raise AmbiguityError.respelling(field, question, texts)
    return "", lines


def _tallied(lines: Sequence[str]) -> tuple[list[str], list[int]] | None:
    """The labels and counts of entries such as "yes: 9", if all are like that."""
    entries = lines if len(lines) > 1 else re.split(r"[,;]", "".join(lines))
    entries = [_COUNT_FIRST.sub(r"\2 \1", strip_cell(each)) for each in entries]
    if has_colons := any(re.search(r": *[0-9]+\Z", each) for each in entries):
        entries = [each if ":" in each else f"{each}: 1" for each in entries if each]
    found = match_all(_TALLY, entries)
    labels = [split_words(m[1])[0] if m[1][0] == '"' else m[1] for m in found]
    if not found or not (has_colons or len(set(labels)) == len(labels) > 1):
        return None
    if any(re.search(r"[,\t]" if has_colons else r"[,\t]|\A[0-9 ]+\Z", each) for each in labels):
        return None
    end = len(labels) - is_total(labels[-1])
    return labels[:end], [int(each[2]) for each in found[:end]]


def with_last_pair(items: list[str], known: Collection[str]) -> list[str]:
    """Splits a closing "blue and red", if either is among the `known`, folded labels."""
    pair = "".join(items[-1:]).split(" and ")
    is_pair = len(pair) == 2 and any(folded(each) in known for each in pair)
    return [*items[:-1], *pair] if is_pair else items


def _check_shares(labels: Sequence[str], field: str) -> None:
    """Numbers that sum to 1 are likelier to be the classes' shares than their names."""
    if len(match_all(_SHARE, labels)) > 1 and sum(shares := list(map(Fraction, labels))) == 1:
        whole = math.lcm(*(share.denominator for share in shares))
        tally = ", ".join(f"class {at}: {share * whole}" for at, share in enumerate(shares, 1))
        texts = {"Shares of classes": tally, "Labels": join_items([f"p={each}" for each in labels])}
        question = "Are these the shares of the classes? If so, give each class a name and a count."
        raise AmbiguityError.respelling(field, question, texts)


def _labels(lines: Sequence[str], field: str) -> list[str]:
    as_items = [item for line in lines for item in split_items(line)]
    rows = [split_words(line) for line in lines]
    as_words = [word for row in rows for word in row]
    if is_separated(*lines):
        _check_shares(as_items, field)
        return with_last_pair(as_items, set(map(folded, as_items)))
    _check_shares(as_words, field)
    if len(as_words) == 1 and re.fullmatch("[A-Z]{3,}|[01]{3,}", as_words[0]):
        return list(as_words[0])  # tosses, as in HHTH
    if len(lines) == 1 or all(map(is_symbol, as_words)) or any(len(set(r)) < len(r) for r in rows):
        return as_words
    # A phrase keeps the order of its words, so "red blue" and "blue red" may be four labels.
    firsts, lasts = ({folded(row[at]) for row in rows if row[1:]} for at in (0, -1))
    if firsts & lasts:
        phrase = next(line for line in lines if " " in line.strip())
        question = f"Is {quoted(phrase)} one label? Put commas between the labels."
        texts = {"One label to a line": join_items(as_items), "One to a word": join_items(as_words)}
        raise AmbiguityError.respelling(field, question, texts)
    return as_items


def read_named_lists(text: str, field: str, example: str = "Ada: tea, jam") -> NamedLists:
    """A name and its list to each line of `text`. Errors name `field` and show `example`.

    >>> read_named_lists("A: B, C; B-C", "links").lists
    [('A', ['B', 'C']), ('B', ['C'])]
    """
    bare = unbracketed(notation.strip_markup(text).strip())
    pairs = [each[1:-1] for each in notation.bracket_groups(bare)] if bare.startswith("(") else []
    lines, notices = text_lines("\n".join(pairs) or bare.replace(";", "\n"), field)
    rows = [row for line in lines for row in _linked(line)]
    if len(rows) > 1 and _OWNERS.fullmatch(rows[0][0]):
        notices.append(f"Left out: the heading {quoted(' '.join(rows.pop(0)))}.")
    if short := next((row for row in rows if len(row) < 2), None):
        raise InputError(field, f"{quoted(short[0])} has only one part. Write it like {example}.")
    rows, noted = merge_spellings(rows, text, field, lambda rows: "\n".join(map(join_items, rows)))
    return NamedLists([(name, list(dict.fromkeys(rest))) for name, *rest in rows], notices + noted)


def _linked(line: str) -> list[list[str]]:
    if edges := match_all(_EDGE, split_items(line)):
        return [[edge[1], edge[2]] for edge in edges]
    items = split_items(re.sub(r"[{}\[\]]", "", _LINK.sub(",", line)))
    words = [word for item in items for word in split_words(item)]
    return [words if all(map(is_symbol, words)) else items] if items else []
